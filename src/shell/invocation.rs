//! Finds the subcommand and its flags in the process's arguments and environment.

use std::path::Path;

use super::arguments::Arguments;
use super::flags::{Flags, usage};
use super::subcommands::{DEFAULT, SUBCOMMANDS, Subcommand};
use crate::diagnostic::Diagnostic;

pub struct Invocation {
    pub subcommand: &'static Subcommand,
    pub flags: Flags,
    pub warning: Option<Diagnostic>,
}

impl Invocation {
    pub fn from_process() -> Result<Self, Diagnostic> {
        let words: Result<Vec<_>, _> = std::env::args_os().skip(1).map(|word| word.into_string()).collect();
        let words = words.map_err(|_| usage("an argument is not UTF-8 text"))?;
        let mut arguments = Arguments::parse(words.clone())?;
        let (subcommand, warning) = match arguments.flags.operands.first().and_then(|word| Subcommand::named(word)) {
            Some(named) if is_script(named, &arguments) => (&DEFAULT, Some(hidden_by_script(named.name))),
            named => (named.unwrap_or(&DEFAULT), None),
        };
        let preset = words_from_environment(subcommand)?;
        if !preset.is_empty() {
            arguments = Arguments::parse([preset, words].concat())?;
        }
        let Arguments { mut flags, given } = arguments;
        if !subcommand.name.is_empty() {
            flags.operands.remove(0);
        }
        if !flags.help && !flags.version {
            given.into_iter().try_for_each(|flag| check_flag(subcommand, flag))?;
            check_operands(subcommand, &flags.operands)?;
        }
        Ok(Self { subcommand, flags, warning })
    }
}

/// A command line that has run a script goes on doing so when a later release takes the script's name.
fn is_script(named: &Subcommand, Arguments { flags, given }: &Arguments) -> bool {
    let fits_script = flags.operands.len() == 1 && given.iter().all(|flag| DEFAULT.takes(flag));
    fits_script && !named.is_original() && !flags.subcommand && Path::new(named.name).is_file()
}

fn hidden_by_script(name: &str) -> Diagnostic {
    usage(format!("`{name}` is a file here, so it runs as a script"))
        .hint(format!("write `tfsh -subcommand {name}` for the subcommand, or `tfsh ./{name}` for the script"))
        .into_warning()
}

fn words_from_environment(subcommand: &Subcommand) -> Result<Vec<String>, Diagnostic> {
    let own = format!("TF_CLI_ARGS_{}", if subcommand.is_original() { "console" } else { subcommand.name });
    let mut words = Vec::new();
    for name in [&own, "TF_CLI_ARGS"] {
        let split = shell_words::split(&std::env::var(name).unwrap_or_default());
        words.extend(split.map_err(|error| usage(format!("cannot split {name} into arguments: {error}")))?);
    }
    Ok(words)
}

fn check_flag(subcommand: &Subcommand, flag: &str) -> Result<(), Diagnostic> {
    if subcommand.takes(flag) {
        return Ok(());
    }
    if DEFAULT.takes(flag) {
        let name = subcommand.name;
        return Err(usage(format!("`{name}` takes no -{flag}")).hint(format!("`tfsh {name} -help` lists its flags")));
    }
    let takers = SUBCOMMANDS.iter().filter(|other| other.takes(flag)).map(|other| format!("`tfsh {}`", other.name));
    Err(usage(format!("-{flag} works only with {}", takers.collect::<Vec<_>>().join(" and "))))
}

fn check_operands(subcommand: &Subcommand, operands: &[String]) -> Result<(), Diagnostic> {
    let (name, counts) = (subcommand.name, subcommand.operand_counts());
    let elsewhere = "to work in another folder, use -chdir";
    Err(match subcommand.operands {
        _ if counts.contains(&operands.len()) => return Ok(()),
        "" => usage(format!("`{name}` takes no file")).hint(elsewhere),
        "[SCRIPT]" => {
            let error =
                usage("tfsh runs one script at a time").hint(format!("{elsewhere}; to evaluate an expression, -e"));
            error.suggest("tfsh ", &operands[0], SUBCOMMANDS.iter().map(|other| other.name))
        }
        _ if operands.len() < *counts.start() => usage(format!("`{name}` needs more: `{}`", subcommand.synopsis())),
        _ => usage(format!("`{name}` has too many arguments: `{}`", subcommand.synopsis())),
    })
}

/// Adds to the error of a script that is missing, whose name may be a misspelt subcommand.
pub fn suggest_subcommand(error: Diagnostic, flags: &Flags) -> Diagnostic {
    match flags.operands.first() {
        Some(word) if error.is(crate::diagnostic::Code::Unreadable) && !Path::new(word).exists() => {
            error.suggest("tfsh ", word, SUBCOMMANDS.iter().map(|subcommand| subcommand.name))
        }
        _ => error,
    }
}
