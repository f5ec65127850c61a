//! The four things that both programs are asked of a folder.

use std::sync::LazyLock;

use regex_automata::meta::Regex;

use super::program::{Outcome, Program};
use super::tree::Folder;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    IsValid,
    CanBePlanned,
    PlannedValues,
    StoredValues,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// With the values, if they were asked for.
    Accepts(String),
    /// With the errors.
    Refuses(String),
}

impl Answer {
    pub fn agrees_with(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Refuses(_), Self::Refuses(_))) || self == other
    }

    /// What kind of answer it is, which shrinking must not change: for a refusal, its first error without the names.
    pub fn gist(&self) -> String {
        let Self::Refuses(errors) = self else { return "accepts".to_owned() };
        let first = errors.lines().find(|line| line.to_lowercase().starts_with("error")).unwrap_or("crashes");
        first.split(' ').filter(|word| !word.contains(['.', '"'])).collect::<Vec<_>>().join(" ")
    }

    pub fn text(&self) -> &str {
        let (Self::Accepts(text) | Self::Refuses(text)) = self;
        text
    }
}

impl Question {
    pub fn ask_terraform(self, terraform: &Program, folder: &Folder) -> Answer {
        // A console under `-plan` reports all that a plan would after validating, so one process answers two questions.
        let arguments: &[&str] = match self {
            Self::IsValid => &["validate", "-no-color"],
            Self::CanBePlanned | Self::PlannedValues => match Self::IsValid.ask_terraform(terraform, folder) {
                Answer::Accepts(_) => &["console", "-no-color", "-plan"],
                refusal => return refusal,
            },
            Self::StoredValues => &["console", "-no-color"],
        };
        let outcome = terraform.run(folder, arguments);
        self.answer(Outcome { succeeded: outcome.succeeded && !outcome.errors.contains("Error: "), ..outcome })
    }

    /// Whether Terraform's console gives this answer after printing its errors, or once a broken local or
    /// module argument is mended.
    pub fn is_answered_all_the_same(self, terraform: &Program, folder: &Folder, answer: &Answer) -> bool {
        let gives_it = |folder: &Folder| self.answer(terraform.run(folder, &["console", "-no-color"])) == *answer;
        let mut mended = [folder.with_local_mended()].into_iter().chain(folder.without_one("given"));
        self == Self::StoredValues && (gives_it(folder) || mended.any(|folder| gives_it(&folder)))
    }

    /// Whether tfsh masks more, and just as Terraform does once one `ignore_changes` is gone.
    pub fn keeps_ignored_secret(self, terraform: &Program, folder: &Folder, [theirs, ours]: [&Answer; 2]) -> bool {
        let masks = |answer: &Answer| answer.text().matches("(sensitive value)").count();
        self == Self::PlannedValues
            && masks(ours) > masks(theirs)
            && folder.without_one("ignore_changes").any(|folder| self.ask_terraform(terraform, &folder) == *ours)
    }

    pub fn ask_tfsh(self, tfsh: &Program, folder: &Folder) -> Answer {
        let arguments: &[&str] = match self {
            Self::IsValid => &["validate"],
            Self::CanBePlanned => &["check"],
            Self::PlannedValues => &["console", "-plan"],
            Self::StoredValues => &["console"],
        };
        let outcome = tfsh.run(folder, arguments);
        if outcome.errors.contains("panicked") { Answer::Accepts(outcome.errors) } else { self.answer(outcome) }
    }

    fn answer(self, Outcome { succeeded, output, errors, .. }: Outcome) -> Answer {
        match self {
            _ if !succeeded => Answer::Refuses(errors),
            Self::IsValid | Self::CanBePlanned => Answer::Accepts(String::new()),
            // Terraform's warnings come before the value.
            _ => Answer::Accepts(without_times(
                output.rsplit_once("\n{\n").map_or(output.strip_prefix("{\n").unwrap_or(""), |(_, value)| value),
            )),
        }
    }
}

/// `timestamp()` differs from run to run.
fn without_times(text: &str) -> String {
    static TIME: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]{4}-[0-9-]{5}T[0-9:]{8}Z").unwrap());
    TIME.split(text).map(|between| &text[between]).collect::<Vec<_>>().join("TIME")
}
