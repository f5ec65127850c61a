//! Verdicts for people. They go to standard output, and the reasons for them to standard error.

use std::collections::BTreeSet;
use std::io;

use super::coverage::Coverage;
use crate::diagnostic::plural;
use crate::shell::output::Output;
use crate::shell::style::{ADDED, FAINT, NARRATION, REMOVED};
use crate::suite::{FileReport, Summary, Verdict};

pub fn files(reports: &[FileReport], output: &mut Output) -> io::Result<()> {
    for file in reports {
        verdict_line(&file.path, file.verdict(), output)?;
        output.report(&file.diagnostics)?;
        for run in &file.runs {
            verdict_line(&format!("  run \"{}\"", run.name), run.verdict, output)?;
            output.report(&run.diagnostics)?;
        }
    }
    Ok(())
}

fn verdict_line(subject: &str, verdict: Verdict, output: &mut Output) -> io::Result<()> {
    let style = match verdict {
        Verdict::Pass => ADDED,
        Verdict::Skip => FAINT,
        Verdict::Undecided => NARRATION,
        Verdict::Fail | Verdict::Error => REMOVED,
    };
    output.line(&format!("{}... {}", output.look().prose(subject), output.look().styled(word(verdict), style)))
}

/// As in Terraform, people read an error as a failure.
pub fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Undecided => "undecided",
        Verdict::Error => "fail",
        other => other.status(),
    }
}

pub fn coverage(coverage: &Coverage, output: &mut Output) -> io::Result<()> {
    output.line(&format!("\n{}", coverage.headline()))?;
    for (span, what) in coverage.missed() {
        output.line(&output.look().prose(&format!("  {}: {what}", span.location())))?;
    }
    Ok(())
}

pub fn summary(reports: &[FileReport], output: &mut Output) -> io::Result<()> {
    output.line("")?;
    caveats(reports).iter().try_for_each(|caveat| output.line(&output.look().styled(caveat, FAINT)))?;
    output.line(&totals(&Summary::of(reports)))
}

pub fn totals(summary: &Summary) -> String {
    let heading = match summary.verdict {
        Verdict::Pass | Verdict::Skip => "Success!",
        Verdict::Undecided => "Undecided.",
        Verdict::Fail | Verdict::Error => "Failure!",
    };
    let (passed, failed) = (summary.count(Verdict::Pass), summary.count(Verdict::Fail) + summary.count(Verdict::Error));
    let others = [(summary.count(Verdict::Skip), "skipped"), (summary.count(Verdict::Undecided), "undecided")];
    let others: String =
        others.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!(", {count} {word}")).collect();
    format!("{heading} {passed} passed, {failed} failed{others}.")
}

/// What Terraform would have checked besides.
pub fn caveats(reports: &[FileReport]) -> Vec<String> {
    let names = |of: fn(&FileReport) -> &BTreeSet<String>| {
        let all: Vec<&str> =
            reports.iter().flat_map(of).map(String::as_str).collect::<BTreeSet<_>>().into_iter().collect();
        (!all.is_empty()).then(|| format!("{} ({})", plural(all.len(), "provider"), all.join(", ")))
    };
    let validators = names(|file| &file.providers)
        .map(|names| format!("The validators of {names} did not run: Terraform may refuse a value that passes here."));
    let schemas = names(|file| &file.without_schema).map(|names| {
        format!("There is no schema for {names}, so the names, types and sensitivity of attributes were not checked.")
    });
    validators.into_iter().chain(schemas).collect()
}
