//! Sends the results wherever the flags say.

use super::coverage::Coverage;
use super::{json, junit, text};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::shell::flags::Flags;
use crate::shell::outcome::{Outcome, Status};
use crate::shell::output::Output;
use crate::shell::write::write_file;
use crate::suite::{FileReport, Suite, Summary, Verdict};

/// For a suite that cannot be loaded.
pub fn refuse(errors: &Errors, flags: &Flags, output: &mut Output) -> Outcome {
    if flags.json {
        json::refusal(errors, output)?
    } else {
        output.report(&errors.0)?
    }
    Ok(Status::Failed)
}

pub fn show(reports: &[FileReport], flags: &Flags, output: &mut Output) -> std::io::Result<()> {
    output.status = status(reports);
    if flags.json { json::files(reports, output) } else { text::files(reports, output) }
}

/// Writes the coverage, the summary and the files that flags ask for.
pub fn conclude(suite: &Suite, reports: &[FileReport], flags: &Flags, output: &mut Output) -> Outcome {
    let mut written = Vec::new();
    if flags.coverage || flags.lcov.is_some() {
        let coverage = Coverage::of(suite.places(), reports);
        if flags.json {
            json::coverage(&coverage, output)?
        } else {
            text::coverage(&coverage, output)?
        }
        written.push((flags.lcov.as_deref().unwrap_or("lcov.info"), coverage.lcov().into_bytes()));
    }
    if let Some(name) = &flags.junit_xml {
        written.push((name, junit::document(reports)?));
    }
    let mut errors = Errors::default();
    for (name, text) in written {
        let refuse = |error| Diagnostic::error(Code::Unwritable, format!("cannot write {name}: {error}"));
        errors.keep(write_file(&suite.files().base.join(name), &text).map_err(refuse));
    }
    if flags.json {
        json::summary(reports, output)?
    } else {
        text::summary(reports, output)?
    }
    Ok(errors.or(status(reports))?)
}

fn status(reports: &[FileReport]) -> Status {
    match Summary::of(reports).verdict {
        Verdict::Pass | Verdict::Skip => Status::Success,
        Verdict::Undecided => Status::Changes,
        Verdict::Fail | Verdict::Error => Status::Failed,
    }
}
