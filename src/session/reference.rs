//! Tests that hold the manual to the tables that it describes.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use super::commands::COMMANDS;
use crate::diagnostic::Source;
use crate::functions::{self, FAMILIES};
use crate::syntax::parse_expression;
use crate::{Options, Session};

const PREAMBLE: &str = "\
# Functions

<!-- Generated from the function table: UPDATE_DOCS=1 cargo test --lib reference -->

tfsh has every function of Terraform 1.15.5, each also as `core::NAME`, and four of its own, which are marked.
`:doc NAME` prints the same text at the prompt. Answers are shown on one line, without `tolist(…)` and the like.
The examples run in a folder that holds `hello.txt` (`Hello` and a line end) and `greeting.tftpl`
(`Hello, ${name}!`), and that lists `terraform.io/builtin/terraform` in `required_providers`.
";

fn page(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name)
}

#[test]
fn the_function_page_is_current() {
    let mut text = PREAMBLE.to_owned();
    for family in FAMILIES {
        writeln!(text, "\n## {}", family.title).unwrap();
        let mut members: Vec<_> = family.members().collect();
        members.sort_by_key(|function| function.name);
        for function in members {
            let (name, summary, signature, (example, answer)) =
                (function.name, function.summary, function.signature(), function.example);
            let remark = if function.is_extension { " **Not in Terraform.**" } else { "" };
            writeln!(text, "\n### {name}\n\n{summary}{remark}\n\n```\n{signature}\n\n{example}\n→ {answer}\n```")
                .unwrap();
        }
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(page("functions.md"), &text).unwrap();
    }
    let stored = fs::read_to_string(page("functions.md")).unwrap();
    assert!(stored == text, "docs/functions.md is out of date: run UPDATE_DOCS=1 cargo test --lib reference");
}

#[test]
fn every_example_gives_its_answer() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in functions::samples::SAMPLE_FILES {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let session = Session::open(Options::new(&folder)).unwrap();
    for function in functions::all() {
        let (example, answer) = function.example;
        assert!(example.contains(function.name) && function.summary.ends_with('.'), "{}", function.name);
        let formula = parse_expression(&Source::new("example", example).whole()).unwrap();
        assert_eq!(session.console.evaluate(&formula).expect(example).literal(), answer, "{example}");
    }
}

#[test]
fn every_command_is_in_the_manual() {
    let manual = fs::read_to_string(page("commands.md")).unwrap();
    for command in COMMANDS {
        assert!(manual.contains(&format!("| `:{}", command.name)), ":{} is not in docs/commands.md", command.name);
    }
}
