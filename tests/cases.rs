//! Runs the binary on each case in `tests/cases` (answers recorded from Terraform 1.15.5) and
//! `tests/spec` (typed answers, for what only tfsh does). `docs/testing.md` describes the format.
//! `ONLY=text` keeps the cases whose id contains the text, and `EXCEPT=a b` drops those whose id starts with a
//! word. `TFSH=path` runs another build of the program.

mod pins;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use base64::prelude::*;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes { base64: String },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    id: String,
    input: String,
    links: BTreeMap<String, String>,
    status: Option<i32>,
    prints: Vec<String>,
    files: BTreeMap<String, Content>,
    args: Vec<String>,
    env: BTreeMap<String, String>,
    output: Option<String>,
    error: bool,
    code: Option<String>,
    mentions: Vec<String>,
    hides: Vec<String>,
    runs: Option<BTreeMap<String, String>>,
}

impl Case {
    fn run(&self, command: &[&str]) -> Output {
        let (folder, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        for (name, content) in &self.files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            match content {
                Content::Text(text) => fs::write(path, text).unwrap(),
                Content::Bytes { base64 } => fs::write(path, BASE64_STANDARD.decode(base64).unwrap()).unwrap(),
            }
        }
        #[cfg(unix)]
        for (name, target) in &self.links {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::os::unix::fs::symlink(target, path).unwrap();
        }
        let mut input = tempfile::tempfile().unwrap();
        writeln!(input, "{}", self.input).unwrap();
        std::io::Seek::rewind(&mut input).unwrap();
        Command::new(std::env::var_os("TFSH").unwrap_or(env!("CARGO_BIN_EXE_tfsh").into()))
            .args(command)
            .args(&self.args)
            .current_dir(folder.path())
            .env_clear()
            .env("HOME", home.path())
            .envs(self.code.as_ref().map(|_| ("TFSH_ERROR_CODES", "1")))
            .envs(&self.env)
            .stdin(Stdio::from(input))
            .output()
            .unwrap()
    }

    fn fault(&self, command: &[&str]) -> Option<String> {
        let run = self.run(command);
        let (stdout, stderr) = (String::from_utf8_lossy(&run.stdout), String::from_utf8_lossy(&run.stderr));
        let [printed, said] = [&stdout, &stderr].map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        assert!(self.error || self.output.is_some() || self.status.is_some(), "{} expects nothing", self.id);
        let passes = run.status.code() == Some(self.status.unwrap_or(i32::from(self.error)))
            && self.runs.as_ref().is_none_or(|runs| *runs == verdicts(&stdout))
            && self.prints.iter().all(|text| printed.contains(text))
            && self.output.as_ref().is_none_or(|output| *output == stdout)
            && self.code.as_deref().is_none_or(|code| pins::first_code(&stderr) == Some(code))
            && !(self.error && said.is_empty())
            && self.mentions.iter().all(|text| said.contains(text))
            && !self.hides.iter().any(|text| stdout.contains(text) || stderr.contains(text));
        let Self { id, input, output, mentions, prints, hides, .. } = self;
        let wanted = format!("want {output:?}, printing {prints:?}, mentioning {mentions:?} and hiding {hides:?}");
        let wanted = self.code.iter().fold(wanted, |wanted, code| format!("{wanted}, with the code {code}"));
        let wanted = self.runs.iter().fold(wanted, |_, runs| format!("want {runs:?}\n  got {:?}", verdicts(&stdout)));
        (!passes).then(|| format!("{id}: {input}\n  {wanted}\n  got {stdout:?}, {}\n{stderr}", run.status))
    }
}

/// The status of each `FILE::RUN` in the lines of `test -json`.
fn verdicts(lines: &str) -> BTreeMap<String, String> {
    let runs =
        lines.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).expect(line)["test_run"].take());
    runs.filter_map(|run| {
        Some((format!("{}::{}", run["path"].as_str()?, run["run"].as_str()?), run["status"].as_str()?.to_owned()))
    })
    .collect()
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path())
}

fn cases_in(folder: &str) -> Vec<Case> {
    let read = |text: String| text.lines().map(|line| serde_json::from_str(line).expect(line)).collect::<Vec<_>>();
    files_in(folder).flat_map(|path| read(fs::read_to_string(path).unwrap())).collect()
}

fn run_folder(name: &str, command: &[&str]) {
    let [only, except] = ["ONLY", "EXCEPT"].map(|name| std::env::var(name).unwrap_or_default());
    let mut cases = cases_in(name);
    assert!(!cases.is_empty());
    cases.retain(|case| case.id.contains(&only) && !except.split_whitespace().any(|start| case.id.starts_with(start)));
    let share = cases.len() / std::thread::available_parallelism().map_or(1, usize::from) + 1;
    let faults: Vec<String> = std::thread::scope(|threads| {
        let check = |cases: &[Case]| cases.iter().filter_map(|case| case.fault(command)).collect::<Vec<_>>();
        let workers: Vec<_> = cases.chunks(share).map(|cases| threads.spawn(move || check(cases))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "{}\n{} of {} cases failed", faults.join("\n"), faults.len(), cases.len());
}

#[test]
fn answers_recorded_from_terraform() {
    run_folder("cases", &["console"]);
}

#[test]
fn answers_specified_for_tfsh() {
    run_folder("spec", &[]);
}

#[test]
fn verdicts_of_init_and_validate() {
    run_folder("validate", &["validate"]);
}

#[test]
fn verdicts_of_a_plan() {
    run_folder("check", &["check"]);
}

#[test]
fn verdicts_of_test_files() {
    run_folder("suites", &["test", "-json"]);
}
