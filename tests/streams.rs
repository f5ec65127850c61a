//! What the program does when its input, its output or a file lets it down.
#![cfg(unix)]

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

fn folder_with(name: &str, content: &[u8]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("my földer ").tempdir().unwrap();
    fs::write(folder.path().join(name), content).unwrap();
    folder
}

fn tfsh(folder: &TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfsh"));
    command.current_dir(folder).env_clear().env("HOME", folder.path());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn piped(input: &[u8]) -> Output {
    let folder = folder_with("main.tf", b"");
    let mut child = tfsh(&folder).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[track_caller]
fn assert_fails(run: &Output, mentions: &[&str]) {
    let said = String::from_utf8_lossy(&run.stderr);
    assert_eq!(run.status.code(), Some(1), "{said}");
    assert!(mentions.iter().all(|text| said.contains(text)), "{said}");
}

#[test]
fn piped_input_may_have_a_byte_order_mark_crlf_and_no_final_newline() {
    let run = piped("\u{feff}var.x\t= <<E\r\n界\r\nE\r\n:type var.x\r\nvar.x == \"界\\n\"".as_bytes());
    assert_eq!((run.status.code(), run.stdout.as_slice()), (Some(0), &b"string\ntrue\n"[..]));
}

#[test]
fn piped_input_that_is_not_utf8_is_refused_at_its_line() {
    let run = piped(b"1\n\"caf\xe9\"\n2\n");
    assert_fails(&run, &["<stdin>, line 2", "UTF-8"]);
    assert_eq!(run.stdout, b"1\n");
}

#[test]
fn an_argument_that_is_not_utf8_is_refused() {
    let run = tfsh(&folder_with("main.tf", b"")).arg("-e").arg(OsStr::from_bytes(b"\"caf\xe9\"")).output().unwrap();
    assert_fails(&run, &["UTF-8"]);
}

#[test]
fn a_closed_output_pipe_ends_the_run_quietly() {
    for script in ["range(1000)\n".repeat(1_000), "1\n".repeat(200_000), "format(\"%1000000s\", \"\")\n".repeat(2)] {
        let folder = folder_with("script", format!("1\n{script}an_error\n").as_bytes());
        let mut child = tfsh(&folder).arg("script").spawn().unwrap();
        let first_line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let run = child.wait_with_output().unwrap();
        assert_eq!((first_line.as_str(), run.status.code(), run.stderr.as_slice()), ("1", Some(0), &b""[..]));
    }
}

#[test]
fn a_closed_output_pipe_does_not_hide_an_earlier_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = folder_with("script", b"1 + true\n2\n");
    assert_fails(&tfsh(&folder).args(["-keep-going", "script"]).stdout(writer).output().unwrap(), &["bool"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = || File::options().write(true).open("/dev/full").unwrap();
    let folder = folder_with("script", "1\n".repeat(1_000).as_bytes());
    for arguments in [&["-e", "1"][..], &["script"], &["console"], &["-help"]] {
        assert_fails(&tfsh(&folder).args(arguments).stdout(full()).output().unwrap(), &["cannot write", "No space"]);
    }
    assert_fails(&tfsh(&folder).args(["-e", "1 + true"]).stderr(full()).output().unwrap(), &[]);
}

/// A link to itself is unreadable even for the superuser, who ignores permissions.
#[test]
fn an_unreadable_file_is_an_error_that_names_it() {
    let uses: [(&str, &[&str]); 8] = [
        ("other.tf", &["-e", "1"]),
        ("terraform.tfvars", &["-e", "1"]),
        ("terraform.tfstate", &["-e", "terraform_data.a"]),
        ("my values", &["-var-file", "my values", "-e", "1"]),
        ("my state", &["-state", "my state", "-e", "terraform_data.a"]),
        ("my schema", &["-schema", "my schema", "-e", "1"]),
        ("my script", &["my script"]),
        ("my script", &["-e", ":load my script"]),
    ];
    for (name, arguments) in uses {
        let folder = folder_with("main.tf", b"resource \"terraform_data\" \"a\" {}");
        std::os::unix::fs::symlink(name, folder.path().join(name)).unwrap();
        assert_fails(&tfsh(&folder).args(arguments).output().unwrap(), &["cannot read", name, "symbolic links"]);
    }
}

#[test]
fn a_folder_in_place_of_the_input_is_an_error() {
    let folder = folder_with("main.tf", b"");
    assert_fails(&tfsh(&folder).stdin(File::open(&folder).unwrap()).output().unwrap(), &["<stdin>", "directory"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_whose_name_is_not_utf8_is_read() {
    let folder = folder_with("main.tf", b"");
    fs::write(folder.path().join(OsStr::from_bytes(b"caf\xe9.tf")), "locals { a = 1 }").unwrap();
    assert_eq!(tfsh(&folder).args(["-e", "local.a"]).output().unwrap().stdout, b"1\n");
}

#[test]
fn keep_going_ends_when_both_outputs_are_closed() {
    let folder = folder_with("main.tf", b"");
    let mut child = tfsh(&folder).arg("-keep-going").spawn().unwrap();
    drop((child.stdout.take(), child.stderr.take()));
    let mut input = child.stdin.take().unwrap();
    assert!((0..100_000).any(|_| input.write_all(b"nope\n").is_err()), "it read all its input");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_write_that_fails_leaves_the_folder_as_it_was() {
    let transcript = "> range(1000)\nold\n";
    let folder = folder_with("t.txt", transcript.as_bytes());
    for arguments in [&["replay", "-update", "t.txt"][..], &["-e", "var.x = range(1000)", "-e", ":save x.tf"]] {
        let mut limited = Command::new("/bin/sh");
        limited.args(["-c", "ulimit -f 2; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_tfsh")]).args(arguments);
        assert_fails(&limited.current_dir(&folder).output().unwrap(), &["cannot write", "too large"]);
        assert_eq!(fs::read_to_string(folder.path().join("t.txt")).unwrap(), transcript);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_report_that_cannot_be_written_leaves_the_earlier_one() {
    let runs: String = (0..100).map(|number| format!("run \"r{number}\" {{}}\n")).collect();
    let folder = folder_with("a.tftest.hcl", runs.as_bytes());
    let report = folder.path().join("report.xml");
    fs::write(&report, "earlier").unwrap();
    let mut limited = Command::new("/bin/sh");
    limited.args(["-c", "ulimit -f 2; exec \"$0\" test -junit-xml=report.xml", env!("CARGO_BIN_EXE_tfsh")]);
    assert_fails(&limited.current_dir(&folder).output().unwrap(), &["cannot write", "too large"]);
    assert_eq!(fs::read_to_string(&report).unwrap(), "earlier");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn an_updated_transcript_keeps_its_mode_and_its_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = folder_with("t.txt", b"> 1\n2\n");
    let (file, link) = (folder.path().join("t.txt"), folder.path().join("link.txt"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
    symlink("t.txt", &link).unwrap();
    assert!(tfsh(&folder).args(["replay", "-update", "link.txt"]).output().unwrap().status.success());
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&file).unwrap(), "> 1\n1\n");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
}
