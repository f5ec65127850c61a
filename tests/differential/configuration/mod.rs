//! Compares tfsh with Terraform on generated folders. See `docs/differential.md`.

mod author;
mod constraint;
mod design;
mod edit;
mod listed;
mod program;
mod question;
mod shrink;
mod tree;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use author::Author;
use program::{Program, write_files};
use question::{Answer, Question};
use tree::Folder;

/// How many folders are edited from one that Terraform applied.
const EDITIONS: u64 = 8;
/// One folder in so many also gets a real `plan`, as a check on taking that verdict from the console.
const REAL_PLANS: u64 = 50;
/// How often Terraform is asked again after a disagreement, as it plans some things in no fixed order.
const RETRIES: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// Only asks Terraform, to fill the cache.
    Record,
    Compare,
    Shrink,
}

pub struct Run {
    terraform: Program,
    tfsh: Program,
    seed: u64,
    task: Task,
}

impl Run {
    pub fn new(terraform: PathBuf, tfsh: PathBuf, seed: u64, task: Task) -> Self {
        let terraform = Program { path: terraform, cache: Some(scratch("terraform-answers")), threads: 1 };
        Self { terraform, tfsh: Program { path: tfsh, cache: None, threads: 1 }, seed, task }
    }

    /// Prints each mismatch and then the counts. Tells whether there was no mismatch.
    pub fn folders(&self, numbers: std::ops::Range<u64>) -> bool {
        let mut counts = BTreeMap::<String, usize>::new();
        for number in numbers {
            *counts.entry(self.judge(number)).or_default() += 1;
        }
        counts.iter().for_each(|(verdict, count)| println!("{count:>7}  {verdict}"));
        !counts.keys().any(|verdict| verdict.starts_with("MISMATCH"))
    }

    fn folder(&self, number: u64) -> Folder {
        let mut drafts = Rng::with_seed((self.seed << 32) + number / EDITIONS);
        let (design, state) = loop {
            let design = Author::first_draft(drafts.fork()).design;
            let applied = self.terraform.run(&design.folder(), &["apply", "-auto-approve", "-no-color"]);
            if applied.succeeded {
                break (design, applied.state);
            }
        };
        let mut author = Author { rng: Rng::with_seed(drafts.u64(..) ^ number), design };
        edit::edit(&mut author);
        let mut folder = Folder { state, ..author.design.folder() };
        match author.rng.u8(..20) {
            0 => folder.state = None,
            1..4 => folder.state.iter_mut().for_each(|state| edit::damage(state, &mut author.rng)),
            _ => {}
        }
        folder
    }

    fn judge(&self, number: u64) -> String {
        let folder = self.folder(number);
        let accepts =
            |question: Question| matches!(question.ask_terraform(&self.terraform, &folder), Answer::Accepts(_));
        let can_be_planned = accepts(Question::CanBePlanned);
        let (verdict, questions): (_, &[_]) = match () {
            () if can_be_planned => (
                "planned by both, with the same values",
                &[Question::PlannedValues, Question::StoredValues, Question::CanBePlanned, Question::IsValid],
            ),
            () if accepts(Question::IsValid) => {
                ("valid, but planned by neither", &[Question::StoredValues, Question::CanBePlanned, Question::IsValid])
            }
            () => ("invalid in both", &[Question::CanBePlanned, Question::IsValid]),
        };
        if number.is_multiple_of(REAL_PLANS)
            && self.terraform.run(&folder, &["plan", "-no-color"]).succeeded != can_be_planned
        {
            println!("MISMATCH {number}: Terraform's plan and its console disagree");
            return "MISMATCH".to_owned();
        }
        let differences = questions.iter().filter_map(|question| self.difference(number, &folder, *question));
        differences.min().unwrap_or_else(|| verdict.to_owned())
    }

    fn difference(&self, number: u64, folder: &Folder, question: Question) -> Option<String> {
        let theirs = question.ask_terraform(&self.terraform, folder);
        let ours = (self.task != Task::Record).then(|| question.ask_tfsh(&self.tfsh, folder))?;
        if theirs.agrees_with(&ours) {
            return None;
        }
        if let Some(name) = listed::difference(question, &theirs) {
            return Some(format!("a listed difference: {name}"));
        }
        if question.is_answered_all_the_same(&self.terraform, folder, &ours) {
            return Some("a listed difference: an error in what the question does not need".to_owned());
        }
        if question.keeps_ignored_secret(&self.terraform, folder, [&theirs, &ours]) {
            return Some("a listed difference: a replaced resource keeps an ignored argument masked".to_owned());
        }
        let again = |attempt: u32| question.ask_terraform(&self.terraform.for_attempt(attempt), folder);
        if (1..=RETRIES).any(|attempt| again(attempt).agrees_with(&ours)) {
            return Some("Terraform's answer varies from run to run, and tfsh gives one of them".to_owned());
        }
        let shows_fault = |smaller: &Folder| {
            // tfsh goes first, as it is the cheaper.
            let now_ours = question.ask_tfsh(&self.tfsh, smaller);
            now_ours.gist() == ours.gist() && {
                let now_theirs = question.ask_terraform(&self.terraform, smaller);
                now_theirs.gist() == theirs.gist() && !now_theirs.agrees_with(&now_ours)
            }
        };
        let folder = if self.task == Task::Shrink { &shrink::shrink(folder.clone(), &shows_fault) } else { folder };
        let place = self.keep(number, folder, question);
        println!(
            "MISMATCH {number} {question:?}: terraform {}; tfsh {}\n  {}",
            theirs.gist(),
            ours.gist(),
            place.display()
        );
        Some("MISMATCH".to_owned())
    }

    /// Writes out a folder, with the question and both answers.
    fn keep(&self, number: u64, folder: &Folder, question: Question) -> PathBuf {
        let place = scratch(&format!("mismatches/{}-{number}-{question:?}", self.seed));
        let mut texts = folder.texts();
        texts.insert("question.txt".to_owned(), folder.question() + "\n");
        texts.insert("terraform.txt".to_owned(), question.ask_terraform(&self.terraform, folder).text().to_owned());
        texts.insert("tfsh.txt".to_owned(), question.ask_tfsh(&self.tfsh, folder).text().to_owned());
        write_files(&place, &texts);
        place
    }
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}
