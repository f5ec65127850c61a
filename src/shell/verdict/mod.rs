//! `tfsh validate` and `tfsh check`.

mod recursive;
mod report;

use report::{Extent, Report};

use super::batch::Batch;
use super::flags::{Flags, usage};
use super::outcome::{Outcome, Status};
use super::output::Output;
use super::start::open_session;
use crate::diagnostic::Source;
use crate::folder::Folder;
use crate::validate::Stage;

pub fn validate(flags: &Flags, output: &mut Output) -> Outcome {
    judge(flags, Stage::Validate, output)
}

pub fn check(flags: &Flags, output: &mut Output) -> Outcome {
    if flags.entries.is_empty() && flags.scope.is_none() {
        return judge(flags, Stage::Plan, output);
    }
    if flags.recursive {
        return Err(usage("-recursive cannot be used with -e or -scope, which are about one folder").into());
    }
    let (mut session, faults) = open_session(flags, output)?;
    // The check meets the folder's faults again, among the others.
    if flags.scope.is_some() {
        faults.or(())?;
    }
    let mut batch = Batch::new(&mut session, output, flags.keep_going, false);
    if batch.run_texts(flags.entries.iter().map(String::as_str))?.is_break() {
        return Ok(batch.finish()?);
    }
    let reply = session.run_entry(&Source::new("<-e>", ":check"));
    let mut report = Report { warnings: reply.warnings, errors: reply.errors.0 };
    report.add(session.unclaimed_inputs());
    write(&report, flags, output)
}

fn judge(flags: &Flags, stage: Stage, output: &mut Output) -> Outcome {
    let extent = Extent { stage, reads_tests: !flags.no_tests };
    let report = match Folder::find(flags.options()?) {
        Ok(folder) if flags.recursive => recursive::judge(&folder, extent),
        Ok(folder) => Report::of(&folder, extent, &mut None),
        Err(error) => Report::of_errors(error),
    };
    write(&report, flags, output)
}

fn write(report: &Report, flags: &Flags, output: &mut Output) -> Outcome {
    if !report.errors.is_empty() {
        output.status = Status::Failed;
    }
    if flags.json {
        output.line(&report.to_json())?;
    } else {
        output.report(&report.warnings)?;
        output.report(&report.errors)?;
    }
    Ok(output.status)
}
