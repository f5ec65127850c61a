//! Takes one file's variables, providers and runs in their order, and skips those whose needs have failed.

mod faults;
mod series;

use std::time::Duration;

use foldhash::HashMap;
pub use series::Series;

use super::attempt::Attempt;
use super::file::Run;
use super::order::{Task, tasks};
use super::report::{FileReport, RunReport, Verdict};
use crate::diagnostic::{Code, Errors};

/// Gives the time since 1970.
pub type Clock<'a> = &'a dyn Fn() -> Duration;

/// `is_required` says whether any module of the suite needs the provider of this name.
pub fn run_file(series: &mut Series, is_required: &dyn Fn(&str) -> bool, clock: Clock) -> FileReport {
    let (file, mut report) = (series.file.clone(), FileReport::of(&series.file));
    if let Some((run, error)) = faults::malformed_run(&file) {
        // Terraform reports no other run of such a file.
        report.runs.push(reported(run, &Attempt::stopped(error.into()), clock(), Duration::ZERO));
    } else if let Some(error) = faults::unrequired_provider(&file, is_required) {
        report.fail(error.into());
    } else {
        report = run_before(series, file.runs.len(), clock);
        report.diagnostics.extend(faults::missing_targets(&file, &series.subjects));
    }
    report
}

/// Leaves out the run at this position and those after it.
pub fn run_before(series: &mut Series, end: usize, clock: Clock) -> FileReport {
    let (file, mut report) = (series.file.clone(), FileReport::of(&series.file));
    let tasks = tasks(&file, &series.subjects).map_err(|cycle| report.fail(cycle.into())).unwrap_or_default();
    let mut verdicts = HashMap::<Task, Verdict>::default();
    for (task, needs) in tasks {
        let is_skipped = needs.iter().any(|need| verdicts[need].stops_later_runs());
        let mut prepare =
            |outcome: Result<(), Errors>| outcome.map_or_else(|errors| report.fail(errors), |()| Verdict::Pass);
        let verdict = match &task {
            Task::Run(position) if is_skipped || *position >= end => {
                report.runs.push(RunReport::skipped(&file.runs[*position].name));
                Verdict::Skip
            }
            Task::Run(position) => {
                let (started, (attempt, notes)) = (clock(), series.run(*position));
                report.runs.push(reported(&file.runs[*position], &attempt, started, clock().saturating_sub(started)));
                report.absorb(&notes);
                report.is_broken |= attempt.doubts.0.iter().any(|doubt| doubt.is(Code::Schema));
                attempt.verdict()
            }
            _ if is_skipped => Verdict::Skip,
            Task::Variable(name) => prepare(series.scope.define(name, &file.variables[name])),
            Task::Provider(name) => prepare(series.configure(name)),
        };
        verdicts.insert(task, verdict);
    }
    report
}

fn reported(run: &Run, attempt: &Attempt, started: Duration, elapsed: Duration) -> RunReport {
    RunReport {
        name: run.name.to_string(),
        verdict: attempt.verdict(),
        diagnostics: attempt.diagnostics(),
        assertions: run.assertions.len(),
        failures: attempt.failures.iter().map(|(message, _)| message.clone()).collect(),
        time: Some((started, elapsed)),
    }
}
