//! Runs Terraform or tfsh in a folder. Terraform's answers are kept on disk, so a second run costs only tfsh.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::tree::Folder;

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub succeeded: bool,
    pub output: String,
    pub errors: String,
    /// The state that an `apply` left.
    pub state: Option<serde_json::Value>,
}

pub struct Program {
    pub path: PathBuf,
    /// Where its outcomes are kept, if they are.
    pub cache: Option<PathBuf>,
    /// With one, Terraform seldom varies the order of its work.
    pub threads: u8,
}

impl Program {
    /// The same program, with none of the outcomes that other attempts have kept.
    pub fn for_attempt(&self, attempt: u32) -> Self {
        Self {
            path: self.path.clone(),
            cache: self.cache.as_ref().map(|cache| cache.join(format!("attempt-{attempt}"))),
            threads: 4,
        }
    }

    pub fn run(&self, folder: &Folder, arguments: &[&str]) -> Outcome {
        let (texts, question) = (folder.texts(), folder.question());
        let Some(cache) = &self.cache else { return self.start(&texts, arguments, &question) };
        let key = Sha256::digest(serde_json::to_vec(&(&texts, arguments, &question)).unwrap());
        let entry = cache.join(hex::encode(key));
        if let Ok(kept) = fs::read(&entry) {
            return serde_json::from_slice(&kept).unwrap();
        }
        let outcome = self.start(&texts, arguments, &question);
        fs::create_dir_all(cache).unwrap();
        let file = tempfile::NamedTempFile::new_in(cache).unwrap();
        fs::write(&file, serde_json::to_vec(&outcome).unwrap()).unwrap();
        file.persist(entry).unwrap();
        outcome
    }

    fn start(&self, texts: &BTreeMap<String, String>, arguments: &[&str], question: &str) -> Outcome {
        let (place, mut input) = (tempfile::tempdir().unwrap(), tempfile::tempfile().unwrap());
        write_files(place.path(), texts);
        writeln!(input, "{question}").unwrap();
        input.rewind().unwrap();
        let mut command = Command::new(&self.path);
        command.args(arguments).current_dir(&place).stdin(input).env_clear().env("HOME", place.path());
        // One thread and no collector halve the cost of so short a run.
        command.envs([("CHECKPOINT_DISABLE", "1"), ("GOMAXPROCS", &self.threads.to_string()), ("GOGC", "off")]);
        let run = command.output().unwrap_or_else(|error| panic!("cannot run {}: {error}", self.path.display()));
        assert!(run.status.code().is_some(), "{} was stopped: {}", self.path.display(), run.status);
        let [output, errors] = [&run.stdout, &run.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        let state = fs::read(place.path().join("terraform.tfstate")).ok().filter(|_| arguments[0] == "apply");
        let state = state.and_then(|text| serde_json::from_slice(&text).ok());
        Outcome { succeeded: run.status.success(), output, errors, state }
    }
}

pub fn write_files(place: &Path, texts: &BTreeMap<String, String>) {
    for (name, text) in texts {
        let path = place.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}
