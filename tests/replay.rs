//! `tfsh replay`, the lessons, and the transcripts in the README and the docs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

fn tfsh(folder: impl AsRef<Path>, arguments: &[&str]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfsh"));
    let run = command.args(arguments).current_dir(folder).env_clear().stdin(Stdio::null()).output().unwrap();
    let [stdout, stderr] = [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: run.status.code(), stdout, stderr }
}

/// Runs `replay` on a transcript, beside a configuration, and gives the transcript's text afterwards.
fn replay(transcript: &str, flags: &[&str]) -> (Run, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.txt"), transcript).unwrap();
    fs::write(folder.path().join("main.tf"), "locals { here = 1 }").unwrap();
    let run = tfsh(&folder, &[&["replay", "t.txt"], flags].concat());
    (run, fs::read_to_string(folder.path().join("t.txt")).unwrap())
}

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|end| end == extension)).collect();
    paths.sort();
    paths
}

#[test]
fn every_lesson_is_true_and_built_in() {
    let (lessons, list) = (files_in("history", "txt"), tfsh(ROOT, &["-e", ":lessons"]).stdout);
    assert!(lessons.len() >= 8);
    for (path, number) in lessons.iter().zip(1..) {
        let run = tfsh(ROOT, &["replay", path.to_str().unwrap()]);
        assert_eq!(run.status, Some(0), "{}{}", run.stdout, run.stderr);
        let text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        assert!(list.contains(&format!(" {number}  {}\n", &text.lines().next().unwrap()[2..])), "{list}");
        assert_eq!(tfsh(ROOT, &["-e", &format!(":lesson {number}")]).stdout, text);
    }
    assert_eq!(tfsh(ROOT, &["replay", "1"]).status, Some(0));
    for wrong in ["0", "x", &(lessons.len() + 1).to_string()] {
        assert!(tfsh(ROOT, &["-e", &format!(":lesson {wrong}")]).stderr.contains("numbered from 1"));
    }
}

#[test]
fn every_transcript_in_the_docs_is_true() {
    let (mut count, mut faults) = (0, String::new());
    for path in [files_in("", "md"), files_in("docs", "md")].concat() {
        let page = fs::read_to_string(&path).unwrap();
        let mut lines = page.lines();
        while let Some(opening) = lines.find(|line| line.trim() == "```tfsh") {
            let indent = &opening[..opening.find('`').unwrap()];
            let block = lines.by_ref().take_while(|line| line.trim() != "```");
            let (run, _) = replay(
                &block.flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]).collect::<String>(),
                &[],
            );
            if run.status != Some(0) {
                faults += &format!("{}:\n{}{}", path.display(), run.stdout, run.stderr);
            }
            count += 1;
        }
    }
    assert!(count > 0 && faults.is_empty(), "{faults}");
}

#[test]
fn a_wrong_answer_gives_a_diff_and_status_1() {
    let transcript = "# Sums\n> 1 + 1\n3\n> 2\n2\n";
    let (run, after) = replay(transcript, &[]);
    assert_eq!((run.status, after.as_str()), (Some(1), transcript));
    assert_eq!(run.stdout, "--- t.txt\n+++ t.txt (replayed)\n@@ -1,5 +1,5 @@\n # Sums\n > 1 + 1\n-3\n+2\n > 2\n 2\n");
}

#[test]
fn update_changes_only_the_answers() {
    let before = "# A\n#\n> 1\nold\nlines\n\n\n# B\n> var.x = [\n.\n. ]\nstale\n> 2";
    let after = "# A\n#\n> 1\n1\n\n\n# B\n> var.x = [\n.\n. ]\n> 2\n2\n";
    for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let saved = |text: &str| format!("{mark}{}", text.replace('\n', line_end));
        let (run, updated) = replay(&saved(before), &["-update"]);
        assert_eq!((run.status, &updated), (Some(0), &saved(after)));
        assert_eq!(replay(&updated, &[]).0.status, Some(0));
    }
}

/// The first release wrote these forms, and every later one must read them.
#[test]
fn answers_that_look_like_the_transcript_survive() {
    let entry = "> \"# a\\n\\n> b\\r\\n. c\\n\\\\d\\n\"\n";
    for (flags, answer) in
        [(&[][..], "<<EOT\n# a\n\n> b\\r\n. c\n\\d\n\nEOT\n"), (&["-raw"], "\\# a\n\n\\> b\\r\n\\. c\n\\\\d\n\\\n")]
    {
        let whole = format!("{entry}{answer}\n# Next\n> 1\n1\n");
        assert_eq!(replay(&format!("{entry}\n# Next\n> 1\n"), &[flags, &["-update"]].concat()).1, whole);
        assert_eq!(replay(&whole, flags).0.status, Some(0));
    }
}

#[test]
fn each_file_has_a_fresh_session_and_no_folder_unless_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a"), "> var.x = 1\n").unwrap();
    fs::write(folder.path().join("b"), "> var.x\n1\n").unwrap();
    let run = tfsh(&folder, &["replay", "missing", "a", "b"]);
    assert!(run.stdout.contains("+error: var.x is not declared") && run.stderr.contains("cannot read missing"));
    assert_eq!(replay("> local.here\n1\n", &[]).0.status, Some(1));
    assert_eq!(replay("> local.here\n1\n", &["-chdir", "."]).0.status, Some(0));
}

#[test]
fn what_is_not_a_transcript_is_refused_and_left_alone() {
    for (text, flags, message) in [
        ("# Title\nstray\n> 1\n", &["-update"][..], "t.txt:2:1"),
        ("# Only narration\n", &["-update"], "has no entries"),
        ("> 1\n1\n", &["-step"], "needs a terminal"),
        ("> 1\n1\n", &["-var", "a=1"], "needs a folder"),
    ] {
        let (run, after) = replay(text, flags);
        assert!(run.status == Some(1) && run.stderr.contains(message) && after == text, "{}", run.stderr);
    }
}
