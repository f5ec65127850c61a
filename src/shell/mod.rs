//! The program: flags, and a small loop over one session for each way in.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "the shell belongs to the process")]

mod batch;
mod flags;
mod interrupt;
mod output;
mod replay;
mod style;
mod terminal;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use batch::Batch;
use flags::{Invocation, Subcommand};
use output::Output;

use crate::config::unreadable;
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::limits;
use crate::session::Session;

/// Why a run ended before its entries did.
enum Failure {
    Errors(Errors),
    Output(io::Error),
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Errors(error.into())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Runs the program with the process's arguments, environment and standard streams.
pub fn main() -> ExitCode {
    let invocation = Invocation::from_process();
    let mut output = Output::new(invocation.as_ref().is_ok_and(|invocation| !invocation.is_set("no-color")));
    let outcome =
        invocation.map_err(Failure::from).and_then(|invocation| limits::with_stack(|| run(&invocation, &mut output)));
    let succeeded = match outcome.and_then(|succeeded| Ok(output.flush().map(|()| succeeded)?)) {
        Ok(succeeded) => succeeded,
        // Whoever was reading has seen enough.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => !output.has_failed,
        Err(Failure::Output(error)) => {
            output.complain(&Diagnostic::error(Code::Unwritable, format!("cannot write the output: {error}")));
            false
        }
        Err(Failure::Errors(errors)) => {
            errors.0.iter().for_each(|error| output.complain(error));
            false
        }
    };
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(invocation: &Invocation, output: &mut Output) -> Result<bool, Failure> {
    if invocation.is_set("help") || invocation.is_set("version") {
        let version = || format!("tfsh {} (answers as Terraform 1.15.5)", env!("CARGO_PKG_VERSION"));
        output.line(&if invocation.is_set("help") { flags::help() } else { version() })?;
        return Ok(true);
    }
    if invocation.subcommand == Subcommand::Replay {
        return replay::run(invocation, output);
    }
    if let Some(flag) = ["update", "step"].into_iter().find(|flag| invocation.is_set(flag)) {
        return Err(Diagnostic::error(Code::Usage, format!("-{flag} works only with `tfsh replay`")).into());
    }
    let is_check = invocation.subcommand == Subcommand::Check;
    if invocation.files.len() > usize::from(!is_check) {
        let error = Diagnostic::error(
            Code::Usage,
            if is_check { "`check` takes no file" } else { "tfsh runs one script at a time" },
        );
        return Err(error.hint("to work in another folder, use -chdir; to evaluate an expression, -e").into());
    }
    let reads_stdin = !is_check && invocation.files.is_empty() && invocation.value("e").is_none();
    let is_interactive = reads_stdin && io::stdin().is_terminal();

    let (session, mut faults) = Session::open_anyway(invocation.options()?)?;
    // The process is about to end, and freeing a large configuration piece by piece takes time.
    let mut session = ManuallyDrop::new(session);
    output.report(&session.take_warnings())?;
    if let Some(address) = invocation.value("scope").filter(|_| faults.0.is_empty()) {
        let reply = session.run_entry(&crate::diagnostic::Source::new("-scope", format!(":scope {address}")));
        output.report(reply.warnings())?;
        faults = reply.errors;
    }
    if is_interactive {
        let (errors, warnings) = session.unclaimed_inputs();
        output.report(&[faults.0, errors.map(Diagnostic::into_warning).0, warnings].concat())?;
        terminal::run(&mut session, output, terminal::GREETING)?;
        return Ok(true);
    }
    // `check` meets the same faults again, among the others.
    if !is_check || invocation.value("scope").is_some() {
        faults.or(()).map_err(Failure::Errors)?;
    }
    let prints_last_only = reads_stdin && invocation.subcommand == Subcommand::Console;
    let mut batch = Batch::new(&mut session, output, invocation.is_set("keep-going"), prints_last_only);
    run_batch(invocation, &mut batch, reads_stdin)?;
    Ok(batch.finish()?)
}

fn run_batch(invocation: &Invocation, batch: &mut Batch, reads_stdin: bool) -> io::Result<()> {
    let check = (invocation.subcommand == Subcommand::Check).then_some(":check");
    for text in invocation.values("e").map(String::as_str).chain(check) {
        if batch.run_text("<-e>", text)?.is_break() {
            return Ok(());
        }
    }
    match invocation.files.first().map(String::as_str).or(reads_stdin.then_some("-")) {
        None => Ok(()),
        Some("-") => batch.run_stream("<stdin>", io::stdin().lock()).map(drop),
        Some(name) => match std::fs::File::open(name) {
            Ok(file) => batch.run_stream(name, file).map(drop),
            Err(error) => {
                batch.give_up(unreadable(name, &error).suggest("tfsh ", name, ["console", "check", "replay"])).map(drop)
            }
        },
    }
}
