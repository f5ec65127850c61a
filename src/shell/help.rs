//! What `-help` and `-version` print.

use super::flags::{FLAGS, Flag};
use super::subcommands::{DEFAULT, SUBCOMMANDS, Subcommand};

pub const VERSION: &str = concat!("tfsh ", env!("CARGO_PKG_VERSION"), " (answers as Terraform 1.15.5)");

/// About one subcommand, or about them all if none was named.
pub fn help(named: &Subcommand) -> String {
    let is_shown = |subcommand: &&Subcommand| named.name.is_empty() || subcommand.name == named.name;
    let shown: Vec<&Subcommand> = [&DEFAULT].into_iter().chain(SUBCOMMANDS).filter(is_shown).collect();
    let usage = shown.iter().map(|subcommand| format!("  {:22} {}\n", subcommand.synopsis(), subcommand.summary));
    let flags = FLAGS.iter().filter(|flag| shown.iter().any(|subcommand| subcommand.takes(flag.name)));
    format!(
        "tfsh is a console for Terraform's expression language.\n\nUsage:\n{}\nFlags, with one dash or two:\n{}\n\
         At the prompt, `:help` lists the commands.",
        usage.collect::<String>(),
        flags.map(flag_line).collect::<String>()
    )
}

fn flag_line(flag: &Flag) -> String {
    format!("  {:22} {}\n", format!("-{} {}", flag.name, flag.placeholder().unwrap_or_default()), flag.summary)
}
