//! What became of each file and run. These may pass between threads.

use std::collections::BTreeSet;
use std::time::Duration;

use super::coverage::Hits;
use super::file::TestFile;
use super::notes::Notes;
use crate::diagnostic::{Diagnostic, Errors};

/// In rising order of weight: a file or a suite has the greatest of its parts'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Something that it needs has ended in an error.
    Skip,
    Pass,
    /// The result hangs on something that tfsh lacks.
    Undecided,
    Fail,
    Error,
}

impl Verdict {
    /// Terraform's name for it.
    pub fn status(self) -> &'static str {
        match self {
            Self::Skip | Self::Undecided => "skip",
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Error => "error",
        }
    }

    pub fn stops_later_runs(self) -> bool {
        matches!(self, Self::Skip | Self::Error)
    }
}

#[derive(Clone, Debug)]
pub struct RunReport {
    pub name: String,
    pub verdict: Verdict,
    pub diagnostics: Vec<Diagnostic>,
    pub assertions: usize,
    /// The message of each assertion that is false.
    pub failures: Vec<String>,
    /// When it started, from 1970, and how long it took. `None` if it was skipped.
    pub time: Option<(Duration, Duration)>,
}

impl RunReport {
    pub(super) fn skipped(name: &str) -> Self {
        let (diagnostics, assertions, failures, time) = Default::default();
        Self { name: name.to_owned(), verdict: Verdict::Skip, diagnostics, assertions, failures, time }
    }
}

#[derive(Clone, Debug, Default)]
pub struct FileReport {
    pub path: String,
    /// Every run that it has, in the order written.
    pub run_names: Vec<String>,
    /// Those that were started or skipped, in that order.
    pub runs: Vec<RunReport>,
    /// About the file as a whole.
    pub diagnostics: Vec<Diagnostic>,
    pub is_broken: bool,
    /// The providers whose resources were planned, and whose validators did not see them.
    pub providers: BTreeSet<String>,
    /// Those of them that have no schema.
    pub without_schema: BTreeSet<String>,
    pub hits: Hits,
}

impl FileReport {
    pub(super) fn of(file: &TestFile) -> Self {
        let run_names = file.runs.iter().map(|run| run.name.to_string()).collect();
        Self { path: file.path.clone(), run_names, ..Self::default() }
    }

    /// Records errors that belong to no run.
    pub(super) fn fail(&mut self, errors: Errors) -> Verdict {
        self.is_broken = true;
        self.diagnostics.extend(errors.0);
        Verdict::Error
    }

    pub(super) fn absorb(&mut self, notes: &Notes) {
        for (provider, has_schema) in notes.providers.take() {
            self.without_schema.extend((!has_schema).then(|| provider.clone()));
            self.providers.insert(provider);
        }
        for point in notes.reached.iter().flat_map(|reached| reached.take()) {
            *self.hits.entry(point).or_default() += 1;
        }
    }

    pub fn verdict(&self) -> Verdict {
        let verdicts = self.runs.iter().map(|run| run.verdict).chain(self.is_broken.then_some(Verdict::Error));
        verdicts.max().unwrap_or(Verdict::Pass)
    }
}

pub struct Summary {
    pub verdict: Verdict,
    counts: [usize; 5],
}

impl Summary {
    pub fn of<'a>(files: impl IntoIterator<Item = &'a FileReport>) -> Self {
        let mut summary = Self { verdict: Verdict::Pass, counts: [0; 5] };
        for file in files {
            summary.verdict = summary.verdict.max(file.verdict());
            file.runs.iter().for_each(|run| summary.counts[run.verdict as usize] += 1);
        }
        summary
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.counts[verdict as usize]
    }
}
