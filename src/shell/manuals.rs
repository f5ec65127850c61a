//! The man page and the shells' completions, which `.ci/release` makes from the tables of flags and subcommands.

use std::path::Path;
use std::{fs, io};

use clap::{Arg, ArgAction, Command, ValueHint};
use clap_complete::Shell;

use super::flags::{FLAGS, Flag};
use super::subcommands::{DEFAULT, SUBCOMMANDS, Subcommand};

const DESCRIPTION: &str = "\
tfsh answers expressions as Terraform does, in the working folder's configuration, with no init, provider or network. \
On a terminal it shows a prompt, where :help lists the commands. Otherwise it runs a script or its standard input.

Each flag takes one dash or two, and its value after = or a space. Standard output carries answers only. \
The status is 1 after an error.";

/// Writes `man/` and `completions/` in a folder.
///
/// # Errors
///
/// If they cannot be written.
pub fn write_manuals(folder: &Path) -> io::Result<()> {
    let (man, completions) = (folder.join("man"), folder.join("completions"));
    let subcommands = SUBCOMMANDS.iter().map(|subcommand| described(Command::new(subcommand.name), subcommand));
    let mut program = described(Command::new("tfsh"), &DEFAULT)
        .about("a console for Terraform's expression language")
        .long_about(DESCRIPTION)
        .version(env!("CARGO_PKG_VERSION"))
        .disable_help_subcommand(true)
        .subcommands(subcommands);
    fs::create_dir_all(&completions)?;
    for shell in [Shell::Bash, Shell::Zsh, Shell::Fish, Shell::PowerShell] {
        clap_complete::generate_to(shell, &mut program, "tfsh", &completions)?;
    }
    fs::create_dir_all(&man)?;
    clap_mangen::generate_to(program, man)
}

fn described(command: Command, subcommand: &Subcommand) -> Command {
    let flags = FLAGS.iter().filter(|flag| subcommand.takes(flag.name)).map(argument);
    let operands = subcommand.operands.split_whitespace().map(|word| {
        let action = if word.contains("...") { ArgAction::Append } else { ArgAction::Set };
        let operand = Arg::new(word.trim_matches(['[', ']', '.'])).required(!word.starts_with('['));
        operand.action(action).value_hint(ValueHint::AnyPath)
    });
    command.about(subcommand.summary).disable_help_flag(true).disable_version_flag(true).args(flags).args(operands)
}

fn argument(flag: &Flag) -> Arg {
    let argument = Arg::new(flag.name).long(flag.name).help(flag.summary);
    let Some(placeholder) = flag.placeholder() else { return argument.action(ArgAction::SetTrue) };
    argument.value_name(placeholder).action(ArgAction::Append).value_hint(match placeholder {
        "FILE" => ValueHint::FilePath,
        "FOLDER" => ValueHint::DirPath,
        _ => ValueHint::Other,
    })
}
