//! What `tfsh test` writes to files, and what it does over time. Its verdicts are in `tests/suites`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use tempfile::TempDir;

const MODULE: &str = "variable \"n\" { default = 1 }\noutput \"size\" { value = var.n > 1 ? \"many\" : \"one\" }\n";

fn run_block(name: &str, condition: &str, message: &str) -> String {
    format!(
        "run \"{name}\" {{\n  assert {{\n    condition = {condition}\n    error_message = \"{message}\"\n  }}\n}}\n"
    )
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| save(folder.path(), name, text));
    folder
}

/// By renaming, as editors do, so that no watcher sees half a file.
fn save(folder: &Path, name: &str, text: &str) {
    let (path, draft) = (folder.join(name), folder.join(name).with_extension("draft"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&draft, text).unwrap();
    fs::rename(draft, path).unwrap();
}

fn tfsh_test(folder: &TempDir, flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfsh"));
    command.arg("test").args(flags).current_dir(folder).env_clear().env("HOME", folder.path());
    command
}

#[test]
fn junit_has_each_verdict_and_keeps_text_as_text() {
    let runs = [
        run_block("good", "var.n == 1", "no"),
        run_block("bad", "var.n == 2", r#"<b> & \" ]]> \u0001"#),
        run_block("broken", "var.m == 1", "no"),
        run_block("last", "var.n == 1", "no"),
    ];
    let folder = folder(&[("main.tf", MODULE), ("a.tftest.hcl", &runs.concat())]);
    assert_eq!(tfsh_test(&folder, &["-junit-xml=report.xml"]).output().unwrap().status.code(), Some(1));
    let xml = fs::read_to_string(folder.path().join("report.xml")).unwrap();
    for wanted in [
        r#"<testsuite name="a.tftest.hcl" tests="4" skipped="1" failures="1" errors="1">"#,
        r#"<testcase name="good" classname="a.tftest.hcl" time=""#,
        r#"<failure message="1 of 1 assertions failed: &lt;b&gt; &amp; &quot; ]]&gt; "#,
        "]]]]><![CDATA[>",
        r#"<error message="Encountered an error">"#,
        r#"<testcase name="last" classname="a.tftest.hcl">"#,
    ] {
        assert!(xml.contains(wanted), "{wanted} is not in {xml}");
    }
    assert!(!xml.contains('\u{1}'));
}

#[test]
fn lcov_adds_up_the_runs_of_all_files() {
    let run = run_block("r", "var.n == 1", "no");
    let folder = folder(&[("main.tf", MODULE), ("a.tftest.hcl", &run), ("tests/b.tftest.hcl", &run)]);
    assert!(tfsh_test(&folder, &["-coverage"]).output().unwrap().status.success());
    assert_eq!(
        fs::read_to_string(folder.path().join("lcov.info")).unwrap(),
        "TN:\nSF:main.tf\nBRDA:2,0,0,2\nBRDA:2,0,1,0\nBRF:2\nBRH:1\nDA:2,2\nLF:1\nLH:1\nend_of_record\n"
    );
}

#[test]
fn an_apply_leaves_nothing_and_its_values_repeat() {
    let module = "resource \"random_uuid\" \"a\" {}\nresource \"local_file\" \"b\" {\n  filename = \"made\"\n  content = \"x\"\n  \
                  provisioner \"local-exec\" { command = \"echo > started\" }\n}\n";
    let folder = folder(&[("main.tf", module), ("a.tftest.hcl", "run \"r\" {}\n")]);
    let ask = || tfsh_test(&folder, &["-console=r", "-raw", "-e", "random_uuid.a.result"]).output().unwrap().stdout;
    let first = ask();
    assert_eq!((first.trim_ascii().len(), &first), (36, &ask()));
    assert_eq!(tfsh_test(&folder, &[]).output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn watching_runs_only_what_a_save_affects() {
    let helped = "run \"r\" {\n  module { source = \"./seed\" }\n}\n";
    let own = run_block("r", "output.size == trimspace(file(\"data/size.txt\"))", "no");
    let files = [
        ("main.tf", MODULE),
        ("seed/main.tf", ""),
        ("data/size.txt", "one"),
        ("a.tftest.hcl", &own),
        ("b.tftest.hcl", helped),
    ];
    let folder = folder(&files);
    let mut watcher =
        Watcher(tfsh_test(&folder, &["-watch"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let ((sender, lines), stdout) = (mpsc::channel(), watcher.0.stdout.take().unwrap());
    std::thread::spawn(move || {
        BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let round = || -> Vec<String> {
        let lines = std::iter::repeat_with(|| lines.recv_timeout(Duration::from_secs(120)).unwrap());
        lines.take_while(|line| !line.contains(" passed, ")).filter(|line| line.contains(".tftest")).collect()
    };
    assert_eq!(round(), ["a.tftest.hcl... pass", "b.tftest.hcl... pass"]);
    save(folder.path(), "seed/main.tf", "output \"x\" { value = [1][2] }\n");
    assert_eq!(round(), ["b.tftest.hcl... fail"]);
    save(folder.path(), "main.tf", &MODULE.replace("default = 1", "default = 20"));
    assert_eq!(round(), ["a.tftest.hcl... fail"]);
    save(folder.path(), "data/size.txt", "many");
    assert_eq!(round(), ["a.tftest.hcl... pass", "b.tftest.hcl... fail"]);
}
