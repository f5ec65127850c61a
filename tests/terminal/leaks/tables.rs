//! The product's own tables of commands, subcommands and flags, as its help prints them.

use std::process::Command;

/// A name, and the words that stand for what it takes.
pub struct Row {
    pub name: String,
    pub takes: String,
}

pub struct Subcommand {
    /// Empty for the program by itself.
    pub name: String,
    pub operands: String,
    pub flags: Vec<Row>,
}

pub fn commands() -> Vec<Row> {
    rows(&printed(&["-e", ":help"]), ":")
}

pub fn subcommands() -> Vec<Subcommand> {
    let described = |Row { name, takes }: Row| {
        let (name, operands) = if name.starts_with('[') { (String::new(), name) } else { (name, takes) };
        let like = if name.is_empty() { "console" } else { &name };
        Subcommand { flags: rows(&printed(&[like, "-help"]), "-"), name, operands }
    };
    rows(&printed(&["-help"]), "tfsh ").into_iter().map(described).collect()
}

fn printed(arguments: &[&str]) -> String {
    let empty = tempfile::tempdir().unwrap();
    let run = Command::new(env!("CARGO_BIN_EXE_tfsh")).args(arguments).current_dir(&empty).env_clear().output();
    String::from_utf8(run.unwrap().stdout).unwrap()
}

fn rows(help: &str, prefix: &str) -> Vec<Row> {
    let lines = help.lines().filter_map(|line| line.strip_prefix("  ")?.strip_prefix(prefix));
    let row = |line: &str| {
        let synopsis = line.split("  ").next().unwrap();
        let (name, takes) = synopsis.split_once(' ').unwrap_or((synopsis, ""));
        Row { name: name.to_owned(), takes: takes.to_owned() }
    };
    let rows: Vec<Row> = lines.map(row).collect();
    assert!(rows.len() > 3, "no table of {prefix:?} in\n{help}");
    rows
}
