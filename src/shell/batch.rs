//! Runs with nobody at a prompt: `-e`, a script or piped input.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::rc::Rc;

use super::output::Output;
use crate::config::unreadable;
use crate::diagnostic::{Diagnostic, Source};
use crate::limits::{self, Limit};
use crate::session::{Answer, Entries, Request, Session};

pub struct Batch<'a> {
    session: &'a mut Session,
    output: &'a mut Output,
    keeps_going: bool,
    /// For `tfsh console`, which holds each answer back in case it is not the last.
    held: Option<Vec<Answer>>,
}

/// `Break` ends the run: after an error, or `exit`.
type Step = io::Result<ControlFlow<()>>;

impl<'a> Batch<'a> {
    pub fn new(session: &'a mut Session, output: &'a mut Output, keeps_going: bool, prints_last_only: bool) -> Self {
        Self { session, output, keeps_going, held: prints_last_only.then(blank_answer) }
    }

    pub fn run_text(&mut self, name: &str, text: &str) -> Step {
        for entry in Entries::split(name, text) {
            if self.run_entry(&entry)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Holds no more than one entry in memory, however long the input is.
    pub fn run_stream(&mut self, name: &str, input: impl Read) -> Step {
        let (mut input, mut entries, mut line) =
            (BufReader::with_capacity(1 << 16, input), Entries::new(name), String::new());
        loop {
            // The writer may be a program that waits for each answer, and edits files in between.
            let may_wait = input.buffer().is_empty() && entries.lines_read() > 0;
            if may_wait {
                self.output.flush()?;
            }
            line.clear();
            let entry = match input.by_ref().take(limits::TEXT_BYTES as u64).read_line(&mut line) {
                Ok(0) => return entries.finish().map_or(Ok(ControlFlow::Continue(())), |last| self.run_entry(&last)),
                Ok(limits::TEXT_BYTES) => return self.give_up(Limit::Text.into()),
                Ok(_) => entries.push(&line),
                Err(error) => {
                    return self.give_up(unreadable(&format!("{name}, line {}", entries.lines_read() + 1), &error));
                }
            };
            let faults = if may_wait { self.session.refresh().0 } else { Vec::new() };
            if self.note_errors(&faults)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            if let Some(entry) = entry
                && self.run_entry(&entry)?.is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
        }
    }

    fn run_entry(&mut self, entry: &Rc<Source>) -> Step {
        let mut reply = self.session.run_entry(entry);
        if let Some(held) = &mut self.held {
            if reply.request == Some(Request::Quit) {
                held.clear();
            } else if entry.text.trim().is_empty() {
                *held = blank_answer();
            } else if !reply.answers.is_empty() {
                *held = std::mem::take(&mut reply.answers);
            }
        }
        let errors = std::mem::take(&mut reply.errors);
        self.output.reply(&reply)?;
        if reply.request == Some(Request::Quit) { Ok(ControlFlow::Break(())) } else { self.note_errors(&errors.0) }
    }

    fn note_errors(&mut self, errors: &[Diagnostic]) -> Step {
        self.output.report(errors)?;
        self.output.has_failed |= !errors.is_empty();
        Ok(if errors.is_empty() || self.keeps_going { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    }

    pub fn give_up(&mut self, error: Diagnostic) -> Step {
        self.keeps_going = false;
        self.note_errors(&[error])
    }

    /// Ends the run, and tells whether all went well.
    pub fn finish(mut self) -> io::Result<bool> {
        if !self.output.has_failed || self.keeps_going {
            let (errors, warnings) = self.session.unclaimed_inputs();
            self.output.report(&warnings)?;
            let _ = self.note_errors(&errors.0)?;
        }
        if !self.output.has_failed || self.keeps_going {
            self.held.iter().flatten().try_for_each(|answer| self.output.answer(answer))?;
        }
        Ok(!self.output.has_failed)
    }
}

/// Terraform answers a blank last line, or no input at all, with an empty line.
fn blank_answer() -> Vec<Answer> {
    vec![Answer { text: String::new(), is_code: false }]
}
