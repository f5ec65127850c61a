//! `tfsh schema`, and the folders that then use what it has kept.

#![cfg(all(unix, not(target_os = "macos")))]

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

const SCHEMAS: &str = r#"{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/hashicorp/demo": {
  "resource_schemas": {
    "demo_box": {"block": {"attributes": {"size": {"type": "string", "optional": true}}}},
    "demo_lid": {"block": {"attributes": {"colour": {"type": "string", "optional": true}}}}}}}}"#;
const QUESTION: &[&str] = &["-plan", "-e", "demo_box.a.size"];
const CONVERTED: &str = "\"3\"\n";
const AS_WRITTEN: &str = "3\n";

struct User {
    home: TempDir,
}

struct Run {
    succeeded: bool,
    printed: String,
    said: String,
}

impl User {
    fn with_cache() -> Self {
        let user = Self { home: tempfile::tempdir().unwrap() };
        let run = user.run(&folder("1.2.0"), &["schema"], SCHEMAS.as_bytes());
        assert_eq!(run.printed, "kept registry.terraform.io/hashicorp/demo 1.2.0: 2 types\n", "{}", run.said);
        user
    }

    fn cached_file(&self) -> PathBuf {
        self.home.path().join(".cache/tfsh/schemas/registry.terraform.io/hashicorp/demo/1.2.0")
    }

    fn run(&self, folder: &TempDir, arguments: &[&str], piped: &[u8]) -> Run {
        let mut input = tempfile::tempfile().unwrap();
        input.write_all(piped).and_then(|()| input.rewind()).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_tfsh"));
        command.args(arguments).current_dir(folder).env_clear().env("HOME", self.home.path()).stdin(input);
        let output = command.output().unwrap();
        let [printed, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { succeeded: output.status.success(), printed, said }
    }
}

fn folder(version: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let lock = format!("provider \"registry.terraform.io/hashicorp/demo\" {{\n  version = \"{version}\"\n}}\n");
    fs::write(folder.path().join(".terraform.lock.hcl"), lock).unwrap();
    fs::write(folder.path().join("main.tf"), "resource \"demo_box\" \"a\" { size = 3 }\n").unwrap();
    folder
}

#[test]
fn serves_every_folder_that_locks_the_version_and_no_other() {
    let user = User::with_cache();
    assert_eq!(user.run(&folder("1.2.0"), QUESTION, b"").printed, CONVERTED);
    assert_eq!(user.run(&folder("1.3.0"), QUESTION, b"").printed, AS_WRITTEN);
    assert_eq!(user.run(&folder("1.2.0"), &[QUESTION, &["-schema=none"]].concat(), b"").printed, AS_WRITTEN);
}

#[test]
fn a_type_that_the_provider_lacks_gets_the_nearest() {
    let run = User::with_cache().run(&folder("1.2.0"), &[], b"resource \"demo_bux\" \"b\" {}\ndemo_bux.b\n");
    assert!(!run.succeeded && run.said.contains("`demo_box`"), "{}", run.said);
}

#[test]
fn damage_is_ignored_with_a_warning_until_the_schema_is_given_again() {
    let (user, folder) = (User::with_cache(), folder("1.2.0"));
    let sound = fs::read_to_string(user.cached_file()).unwrap();
    let cut = |length: usize| sound[..length].to_owned();
    let changed = |from: &str, to: &str| sound.replacen(from, to, 1);
    for damaged in [cut(0), cut(40), cut(sound.len() - 1), changed("demo_box", "demo_bux"), changed("string", "number")]
    {
        fs::write(user.cached_file(), damaged).unwrap();
        let run = user.run(&folder, QUESTION, b"");
        assert!(run.succeeded && run.printed == AS_WRITTEN && run.said.contains("damaged"), "{}", run.said);
    }
    let utf16: Vec<u8> = format!("\u{feff}{SCHEMAS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(user.run(&folder, &["schema"], &utf16).succeeded);
    assert_eq!(fs::read_to_string(user.cached_file()).unwrap(), sound);
}

#[test]
fn what_is_refused_leaves_the_cache_as_it_was() {
    let (user, unlocked) = (User::with_cache(), tempfile::tempdir().unwrap());
    let sound = fs::read(user.cached_file()).unwrap();
    for (folder, input, cause) in [
        (&folder("1.2.0"), "", "empty"),
        (&folder("1.2.0"), &SCHEMAS[..90], "truncated"),
        (&folder("1.2.0"), r#"{"version": 4, "resources": []}"#, "provider_schemas"),
        (&folder("1.2.0"), &SCHEMAS.replace("hashicorp", "other"), "no schema for any provider"),
        (&folder("../../1.2.0"), SCHEMAS, "`version`"),
        (&unlocked, SCHEMAS, ".terraform.lock.hcl"),
    ] {
        let run = user.run(folder, &["schema"], input.as_bytes());
        assert!(!run.succeeded && run.said.contains(cause), "{cause}: {}", run.said);
    }
    assert_eq!(fs::read(user.cached_file()).unwrap(), sound);
}
