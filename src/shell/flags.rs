//! The command line, in Terraform's style: each flag takes one dash or two.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::diagnostic::{Code, Diagnostic};
use crate::session::{Format, Options};

struct Flag {
    name: &'static str,
    /// What its value is called. Empty for a switch.
    value: &'static str,
    summary: &'static str,
}

const fn flag(name: &'static str, value: &'static str, summary: &'static str) -> Flag {
    Flag { name, value, summary }
}

const FLAGS: &[Flag] = &[
    flag("e", "EXPR", "run this entry instead of reading input; repeatable"),
    flag("var", "NAME=VALUE", "set a variable; repeatable"),
    flag("var-file", "FILE", "set variables from a tfvars file; repeatable"),
    flag("chdir", "FOLDER", "work in this folder"),
    flag("plan", "", "make resources follow the configuration, not the state"),
    flag("state", "FILE", "read this state, which may be a pipe"),
    flag("schema", "FILE", "read the output of `terraform providers schema -json`"),
    flag("scope", "ADDRESS", "start inside a module or resource instance"),
    flag("json", "", "print each answer as one line of JSON"),
    flag("partial", "", "with -json, write unknown and sensitive parts as null"),
    flag("raw", "", "print a string, number or bool as bare text"),
    flag("keep-going", "", "go on after an error, and end with status 1"),
    flag("update", "", "with replay, rewrite the answers that differ"),
    flag("step", "", "with replay, wait for a key before each entry"),
    flag("no-color", "", "use no colour; so does setting NO_COLOR"),
    flag("input", "", "accepted for Terraform's sake, and ignored"),
    flag("compact-warnings", "", "accepted for Terraform's sake, and ignored"),
    flag("help", "", "print this text"),
    flag("version", "", "print the version"),
];

const USAGE: &str = "\
tfsh is a console for Terraform's expression language.

Usage:
  tfsh [FLAGS] [SCRIPT]    prompt, or run piped input or a script
  tfsh console [FLAGS]     the same, but piped it prints only the last answer
  tfsh check [FLAGS]       evaluate the whole folder, and report every error
  tfsh replay FILE...      run transcripts, and show where answers differ
";

pub fn help() -> String {
    let line = |flag: &Flag| format!("\n  {:18} {}", format!("-{} {}", flag.name, flag.value), flag.summary);
    format!(
        "{USAGE}\nFlags, with one dash or two:{}\n\nAt the prompt, `:help` lists the commands.",
        FLAGS.iter().map(line).collect::<String>()
    )
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subcommand {
    Shell,
    Console,
    Check,
    Replay,
}

pub struct Invocation {
    pub subcommand: Subcommand,
    /// The arguments that are not flags, after the subcommand.
    pub files: Vec<String>,
    /// `None` if there are no arguments, which spares building the parser.
    matches: Option<ArgMatches>,
}

impl Invocation {
    pub fn from_process() -> Result<Self, Diagnostic> {
        let not_text = |_: OsString| Diagnostic::error(Code::Usage, "an argument is not UTF-8 text");
        let mut arguments = Vec::new();
        for name in ["TF_CLI_ARGS_console", "TF_CLI_ARGS"] {
            let words = std::env::var(name).map_or(Ok(Vec::new()), |text| shell_words::split(&text));
            arguments.extend(words.map_err(|error| {
                Diagnostic::error(Code::Usage, format!("cannot split {name} into arguments: {error}"))
            })?);
        }
        for argument in std::env::args_os().skip(1) {
            arguments.push(argument.into_string().map_err(not_text)?);
        }
        if arguments.is_empty() {
            return Ok(Self { subcommand: Subcommand::Shell, files: Vec::new(), matches: None });
        }
        let matches = parser().try_get_matches_from(with_two_dashes(arguments)).map_err(|error| usage_error(&error))?;
        let mut files: Vec<String> = matches.get_many("files").into_iter().flatten().cloned().collect();
        let subcommand = match files.first().map(String::as_str) {
            Some("console") => Subcommand::Console,
            Some("check") => Subcommand::Check,
            Some("replay") => Subcommand::Replay,
            _ => Subcommand::Shell,
        };
        files.drain(..usize::from(subcommand != Subcommand::Shell));
        Ok(Self { subcommand, files, matches: Some(matches) })
    }

    pub fn is_set(&self, switch: &str) -> bool {
        self.matches.as_ref().and_then(|matches| matches.get_one(switch)).copied().unwrap_or(false)
    }

    pub fn values(&self, flag: &str) -> impl Iterator<Item = &String> {
        self.matches.as_ref().and_then(|matches| matches.get_many(flag)).into_iter().flatten()
    }

    pub fn value(&self, flag: &str) -> Option<&String> {
        self.values(flag).last()
    }

    pub fn options(&self) -> Result<Options, Diagnostic> {
        let mut options = Options::new(self.value("chdir").map_or(".", String::as_str)).plan(self.is_set("plan"));
        for (name, value) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"TF_")) {
            let name = name.to_string_lossy();
            options = options.env(
                &*name,
                value.into_string().map_err(|_| Diagnostic::error(Code::Usage, format!("{name} is not UTF-8 text")))?,
            );
        }
        let positioned = |flag: &'static str| {
            let positions = self.matches.as_ref().and_then(|matches| matches.indices_of(flag));
            positions.into_iter().flatten().zip(self.values(flag)).map(move |(at, value)| (at, flag, value))
        };
        let mut given: Vec<_> = positioned("var").chain(positioned("var-file")).collect();
        given.sort();
        for (_, flag, value) in given {
            options = match (flag, value.split_once('=')) {
                ("var-file", _) => options.var_file(value),
                (_, Some((name, text))) if name.trim() == name => options.var(name, text),
                // The text is not repeated, as it may be a secret.
                _ => return Err(Diagnostic::error(Code::Usage, "-var takes NAME=VALUE, with no space before the `=`")),
            };
        }
        options.cancellation = Some(super::interrupt::INTERRUPT.clone());
        options.surroundings.state = self.value("state").cloned();
        options.surroundings.schema = self.value("schema").cloned();
        options.format = match (self.is_set("json"), self.is_set("raw"), self.is_set("partial")) {
            (true, true, _) => return Err(Diagnostic::error(Code::Usage, "-json and -raw cannot be used together")),
            (true, _, is_partial) => Format::Json { is_partial },
            (_, _, true) => return Err(Diagnostic::error(Code::Usage, "-partial works only with -json")),
            (_, true, _) => Format::Raw,
            _ => Format::Console,
        };
        Ok(options)
    }
}

fn parser() -> Command {
    let arguments = FLAGS.iter().map(|Flag { name, value, .. }| {
        let argument = Arg::new(name).long(name);
        if value.is_empty() {
            argument
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("true")
                .value_parser(value_parser!(bool))
        } else {
            argument.value_name(value).action(ArgAction::Append).allow_hyphen_values(true)
        }
    });
    let command = Command::new("tfsh").no_binary_name(true).disable_help_flag(true).args_override_self(true);
    command.args(arguments).arg(Arg::new("files").action(ArgAction::Append))
}

/// Rewrites `-flag` as `--flag`, but not where it is the value of the flag before it.
fn with_two_dashes(mut arguments: Vec<String>) -> Vec<String> {
    let mut is_value = false;
    for argument in &mut arguments {
        if std::mem::take(&mut is_value) || !argument.starts_with('-') || argument == "-" {
            continue;
        }
        let name = match argument.strip_prefix("--").unwrap_or(&argument[1..]) {
            "" => break,
            "h" => "help",
            "v" => "version",
            name => name,
        };
        is_value = FLAGS.iter().any(|flag| flag.name == name && !flag.value.is_empty());
        *argument = format!("--{name}");
    }
    arguments
}

fn usage_error(error: &clap::Error) -> Diagnostic {
    let argument = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let name = argument.trim_start_matches('-').split([' ', '=', '[']).next().unwrap_or_default();
    match FLAGS.iter().find(|flag| flag.name == name).filter(|_| error.kind() != ErrorKind::UnknownArgument) {
        Some(Flag { value: "", .. }) => {
            Diagnostic::error(Code::Usage, format!("-{name} takes no value but `=true` or `=false`"))
        }
        Some(Flag { value, .. }) => Diagnostic::error(Code::Usage, format!("-{name} needs a value: `-{name} {value}`")),
        None => {
            let error = Diagnostic::error(Code::Usage, format!("there is no flag -{name}"))
                .hint("`tfsh -help` lists the flags");
            error.suggest("-", name, FLAGS.iter().map(|flag| flag.name))
        }
    }
}
