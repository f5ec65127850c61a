//! `tfsh` and `tfsh console`: the prompt, or entries from `-e`, a script or a pipe.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;

use super::batch::Batch;
use super::flags::Flags;
use super::outcome::{Outcome, Status};
use super::output::Output;
use super::start::open_session;
use super::{replay, terminal};
use crate::config::unreadable;
use crate::diagnostic::Diagnostic;
use crate::secrecy::refuse_values_as_script;

const GREETING: &str =
    concat!("tfsh ", env!("CARGO_PKG_VERSION"), ". Tab completes, :help and :lessons explain, Ctrl-D leaves.");

pub fn run(flags: &Flags, output: &mut Output) -> Outcome {
    run_entries(flags, output, false)
}

pub fn run_like_terraform(flags: &Flags, output: &mut Output) -> Outcome {
    run_entries(flags, output, true)
}

fn run_entries(flags: &Flags, output: &mut Output, prints_last_only: bool) -> Outcome {
    let reads_stdin = flags.operands.is_empty() && flags.entries.is_empty();
    let (mut session, faults) = open_session(flags, output)?;
    if reads_stdin && io::stdin().is_terminal() {
        let (errors, warnings) = session.unclaimed_inputs();
        output.report(&[faults.0, errors.map(Diagnostic::into_warning).0, warnings].concat())?;
        terminal::run(&mut session, output, GREETING, replay::play_lesson)?;
        return Ok(Status::Success);
    }
    faults.or(())?;
    let mut batch = Batch::new(&mut session, output, flags.keep_going, reads_stdin && prints_last_only);
    if batch.run_texts(flags.entries.iter().map(String::as_str))?.is_continue() {
        match flags.operands.first().map(String::as_str).or(reads_stdin.then_some("-")) {
            None => {}
            Some("-") => batch.run_stream("<stdin>", io::stdin().lock()).map(drop)?,
            Some(name) => {
                refuse_values_as_script(name, Path::new(name).exists())?;
                let file = File::open(name).map_err(|error| unreadable(name, &error))?;
                batch.run_stream(name, file).map(drop)?;
            }
        }
    }
    Ok(batch.finish()?)
}
