//! The table of subcommands.

use super::flags::{FORMATS, Flags, GENERAL, OBJECTS, VARIABLES};
use super::outcome::Outcome;
use super::output::Output;
use super::{console, diff, dump, replay, schema, test, verdict};

pub struct Subcommand {
    pub name: &'static str,
    /// As the usage has them: `OLD [NEW]`, `FILE...`. This also says how many there may be.
    pub operands: &'static str,
    pub summary: &'static str,
    /// Groups of the flags that it takes, beside the general ones.
    flags: &'static [&'static [&'static str]],
    pub run: fn(&Flags, &mut Output) -> Outcome,
}

const ENTRY_FLAGS: &[&[&str]] = &[VARIABLES, OBJECTS, FORMATS, &["e", "scope", "keep-going"]];

/// What runs when no subcommand is named.
pub const DEFAULT: Subcommand =
    subcommand("", "[SCRIPT]", "prompt, or run piped input or a script", ENTRY_FLAGS, console::run);

#[rustfmt::skip]
pub const SUBCOMMANDS: &[Subcommand] = &[
    subcommand("console", "[SCRIPT]", "as tfsh, but piped it prints only the last answer", ENTRY_FLAGS, console::run_like_terraform),
    subcommand("validate", "", "give the verdict of terraform init and validate", &[VARIABLES, &["schema", "json", "recursive", "no-tests", "test-directory"]], verdict::validate),
    subcommand("check", "", "also evaluate it as a plan, and report every error", &[VARIABLES, OBJECTS, FORMATS, &["e", "scope", "keep-going", "recursive", "no-tests", "test-directory"]], verdict::check),
    subcommand("dump", "", "print every value of the folder, one leaf a line", &[VARIABLES, OBJECTS, &["json"]], dump::run),
    subcommand("diff", "OLD [NEW]", "compare folders, git revisions or tfvars files", &[VARIABLES, OBJECTS, &["json"]], diff::run),
    subcommand("schema", "[FILE]", "keep the piped provider schemas for the locked versions", &[], schema::run),
    subcommand("test", "", "run Terraform's test files, with no provider", &[VARIABLES, FORMATS, &["schema", "filter", "test-directory", "junit-xml", "coverage", "lcov", "watch", "console", "e", "scope", "keep-going"]], test::run),
    subcommand("replay", "FILE...", "run transcripts, and show where answers differ", &[VARIABLES, OBJECTS, FORMATS, &["update", "step", "keep-going"]], replay::run),
];

const fn subcommand(
    name: &'static str,
    operands: &'static str,
    summary: &'static str,
    flags: &'static [&'static [&'static str]],
    run: fn(&Flags, &mut Output) -> Outcome,
) -> Subcommand {
    Subcommand { name, operands, summary, flags, run }
}

impl Subcommand {
    pub fn named(name: &str) -> Option<&'static Self> {
        SUBCOMMANDS.iter().find(|subcommand| subcommand.name == name)
    }

    pub fn takes(&self, flag: &str) -> bool {
        GENERAL.contains(&flag) || self.flags.iter().any(|group| group.contains(&flag))
    }

    pub fn operand_counts(&self) -> std::ops::RangeInclusive<usize> {
        let words = || self.operands.split_whitespace();
        let most = if self.operands.contains("...") { usize::MAX } else { words().count() };
        words().filter(|word| !word.starts_with('[')).count()..=most
    }

    /// The first release had it, so no script has ever been run by this name.
    pub fn is_original(&self) -> bool {
        matches!(self.name, "" | "console" | "check" | "replay")
    }

    /// Such as `tfsh replay FILE...`.
    pub fn synopsis(&self) -> String {
        ["tfsh", self.name, self.operands].join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn the_tables_and_the_manual_agree() {
    use super::flags::{FLAGS, Flag};

    let manual = include_str!("../../docs/commands.md");
    for Subcommand { name, flags, .. } in SUBCOMMANDS {
        assert!(manual.contains(&format!("| `tfsh {name}")), "{name} is not in docs/commands.md");
        flags.concat().iter().for_each(|flag| assert!(Flag::named(flag).is_some(), "{name} takes an unknown -{flag}"));
    }
    for Flag { name, .. } in FLAGS {
        assert!(manual.contains(&format!("`-{name}")), "-{name} is not in docs/commands.md");
        assert!(SUBCOMMANDS.iter().any(|subcommand| subcommand.takes(name)), "nothing takes -{name}");
    }
}
