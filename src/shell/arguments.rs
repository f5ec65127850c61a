//! Reads arguments in Terraform's style: each flag takes one dash or two.

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::flags::{FLAGS, Flag, FlagKind, Flags, usage};
use crate::diagnostic::Diagnostic;

#[derive(Default)]
pub struct Arguments {
    pub flags: Flags,
    /// The names of the flags that were given, but for switches that were turned off.
    pub given: Vec<&'static str>,
}

impl Arguments {
    pub fn parse(words: Vec<String>) -> Result<Self, Diagnostic> {
        let mut arguments = Self::default();
        if words.is_empty() {
            return Ok(arguments);
        }
        let matches = parser().try_get_matches_from(with_two_dashes(words)).map_err(|error| usage_error(&error))?;
        arguments.flags.operands = matches.get_many("operands").into_iter().flatten().cloned().collect();
        arguments.read_flags(&matches);
        Ok(arguments)
    }

    fn read_flags(&mut self, matches: &ArgMatches) {
        let mut values = Vec::new();
        for Flag { name, kind, .. } in FLAGS {
            match *kind {
                FlagKind::Switch(set) if let Some(&is_on) = matches.get_one::<bool>(name) => {
                    set(&mut self.flags, is_on);
                    // One that is switched off asks nothing of the subcommand.
                    if !is_on {
                        continue;
                    }
                }
                FlagKind::Valued { set, .. } if let Some(given) = matches.get_many::<String>(name) => {
                    let positions = matches.indices_of(name).into_iter().flatten();
                    values.extend(positions.zip(given).map(|(position, value)| (position, set, value)));
                }
                _ => continue,
            }
            self.given.push(name);
        }
        // Between `-var` and `-var-file`, the later one wins.
        values.sort_by_key(|(position, ..)| *position);
        values.into_iter().for_each(|(_, set, value)| set(&mut self.flags, value.clone()));
    }
}

fn parser() -> Command {
    let arguments = FLAGS.iter().map(|flag| {
        let argument = Arg::new(flag.name).long(flag.name);
        match flag.placeholder() {
            Some(placeholder) => argument.value_name(placeholder).action(ArgAction::Append).allow_hyphen_values(true),
            None => argument
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("true")
                .value_parser(value_parser!(bool)),
        }
    });
    let command = Command::new("tfsh").no_binary_name(true).disable_help_flag(true).args_override_self(true);
    command.args(arguments).arg(Arg::new("operands").action(ArgAction::Append))
}

/// Rewrites `-flag` as `--flag`, but not where it is the value of the flag before it.
fn with_two_dashes(mut words: Vec<String>) -> Vec<String> {
    let mut is_value = false;
    for word in &mut words {
        if std::mem::take(&mut is_value) || !word.starts_with('-') || word == "-" {
            continue;
        }
        let name = match word.strip_prefix("--").unwrap_or(&word[1..]) {
            "" => break,
            "h" => "help",
            "v" => "version",
            name => name,
        };
        is_value = Flag::named(name).and_then(Flag::placeholder).is_some();
        *word = format!("--{name}");
    }
    words
}

fn usage_error(error: &clap::Error) -> Diagnostic {
    let argument = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let name = argument.trim_start_matches('-').split([' ', '=', '[']).next().unwrap_or_default();
    match Flag::named(name).filter(|_| error.kind() != ErrorKind::UnknownArgument).map(Flag::placeholder) {
        Some(None) => usage(format!("-{name} takes no value but `=true` or `=false`")),
        Some(Some(placeholder)) => usage(format!("-{name} needs a value: `-{name} {placeholder}`")),
        None => {
            let error = usage(format!("there is no flag -{name}")).hint("`tfsh -help` lists the flags");
            error.suggest("-", name, FLAGS.iter().map(|flag| flag.name))
        }
    }
}
