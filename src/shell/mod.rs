//! The program: a table of subcommands, each a small client of the library.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "the shell belongs to the process")]

mod arguments;
mod batch;
mod console;
mod diff;
mod dump;
mod flags;
mod help;
mod interrupt;
mod invocation;
#[cfg(feature = "manuals")]
pub mod manuals;
mod outcome;
mod output;
mod replay;
mod schema;
mod screen;
mod start;
mod style;
mod subcommands;
mod terminal;
mod test;
mod verdict;
mod write;

use std::io;
use std::process::ExitCode;

use invocation::{Invocation, suggest_subcommand};
use outcome::{Failure, Outcome, Status};
use output::Output;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;

/// Runs the program with the process's arguments, environment and standard streams.
pub fn main() -> ExitCode {
    interrupt::survive_file_size_limit();
    let invocation = Invocation::from_process();
    let mut output = Output::new(invocation.as_ref().is_ok_and(|invocation| !invocation.flags.no_color));
    let outcome =
        invocation.map_err(Failure::from).and_then(|invocation| limits::with_stack(|| run(&invocation, &mut output)));
    let status = match outcome.and_then(|status| Ok(output.flush().map(|()| status)?)) {
        Ok(status) => status,
        // Whoever was reading has seen enough.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => output.status,
        Err(Failure::Output(error)) => {
            output.complain(&Diagnostic::error(Code::Unwritable, format!("cannot write the output: {error}")));
            Status::Failed
        }
        Err(Failure::Errors(errors)) => {
            errors.0.iter().for_each(|error| output.complain(error));
            Status::Failed
        }
    };
    status.into()
}

fn run(Invocation { subcommand, flags, warning }: &Invocation, output: &mut Output) -> Outcome {
    if flags.help || flags.version {
        output.line(&if flags.help { help::help(subcommand) } else { help::VERSION.to_owned() })?;
        return Ok(Status::Success);
    }
    output.report(warning.as_slice())?;
    match (subcommand.run)(flags, output) {
        Err(Failure::Errors(errors)) if subcommand.name.is_empty() => {
            Err(errors.map(|error| suggest_subcommand(error, flags)).into())
        }
        outcome => outcome,
    }
}
