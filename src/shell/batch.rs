//! Runs with nobody at a prompt: `-e`, a script or piped input.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::sync::Arc;

use memchr::{memchr, memrchr};

use super::outcome::Status;
use super::output::Output;
use crate::config::unreadable;
use crate::diagnostic::{Diagnostic, Source};
use crate::limits::{self, Limit};
use crate::session::{Answer, Entries, Reply, Request, Session};

/// Parsing some lines and then evaluating them keeps the code of each job in the cache.
const PARSED_AHEAD: usize = 32;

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

    pub fn run_texts<'t>(&mut self, texts: impl Iterator<Item = &'t str>) -> Step {
        for entry in texts.flat_map(|text| Entries::split("<-e>", text)) {
            if self.run_entry(&entry)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Holds no more than one buffer of lines, and the entry that they end in, in memory, however long the input is.
    pub fn run_stream(&mut self, name: &str, input: impl Read) -> Step {
        let (mut input, mut entries, mut lines) =
            (BufReader::with_capacity(1 << 16, input), Entries::new(name), String::new());
        loop {
            // The writer may be a program that waits for each answer, and edits files in between.
            let may_wait = input.buffer().is_empty() && entries.lines_read() > 0;
            if may_wait {
                self.output.flush()?;
            }
            lines.clear();
            match input.by_ref().take(limits::TEXT_BYTES as u64).read_line(&mut lines) {
                Ok(0) => return entries.finish().map_or(Ok(ControlFlow::Continue(())), |last| self.run_entry(&last)),
                Ok(limits::TEXT_BYTES) => return self.give_up(Limit::Text.into()),
                Ok(_) => take_buffered_lines(&mut input, &mut lines),
                Err(error) => {
                    return self.give_up(unreadable(&format!("{name}, line {}", entries.lines_read() + 1), &error));
                }
            }
            let faults = if may_wait { self.session.refresh().0 } else { Vec::new() };
            if self.note_errors(&faults)?.is_break() || self.run_lines(&lines, &mut entries)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
    }

    fn run_lines(&mut self, mut lines: &str, entries: &mut Entries) -> Step {
        let (mut reply, mut formulas) = (Reply::default(), Vec::new());
        while !lines.is_empty() {
            let mut other = None;
            while other.is_none() && formulas.len() < PARSED_AHEAD && !lines.is_empty() {
                let line;
                (line, lines) = lines.split_at(memchr(b'\n', lines.as_bytes()).map_or(lines.len(), |end| end + 1));
                match entries.take_expression(line) {
                    Some(formula) => formulas.push(formula),
                    None => other = Some(line),
                }
            }
            for formula in formulas.drain(..) {
                self.session.run_expression(formula, &mut reply);
                if self.deliver(&mut reply)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            if let Some(entry) = other.and_then(|line| entries.push(line))
                && self.run_entry(&entry)?.is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn run_entry(&mut self, entry: &Arc<Source>) -> Step {
        let mut reply = self.session.run_entry(entry);
        let quits = reply.request == Some(Request::Quit);
        if let Some(held) = &mut self.held {
            if quits {
                held.clear();
            } else if entry.text.trim().is_empty() {
                *held = blank_answer();
            }
        }
        if quits { self.output.reply(&reply).map(ControlFlow::Break) } else { self.deliver(&mut reply) }
    }

    /// Writes or holds all that is in a reply, and leaves it empty.
    #[inline(always)]
    fn deliver(&mut self, reply: &mut Reply) -> Step {
        self.output.report(&reply.warnings)?;
        match &mut self.held {
            Some(held) if !reply.answers.is_empty() => std::mem::swap(held, &mut reply.answers),
            _ => reply.answers.iter().try_for_each(|answer| self.output.answer(answer))?,
        }
        let flow = self.note_errors(reply.errors());
        reply.clear();
        flow
    }

    #[inline(always)]
    fn note_errors(&mut self, errors: &[Diagnostic]) -> Step {
        if errors.is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
        self.output.status = Status::Failed;
        self.output.report(errors)?;
        Ok(if self.keeps_going { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    }

    fn give_up(&mut self, error: Diagnostic) -> Step {
        self.keeps_going = false;
        self.note_errors(&[error])
    }

    pub fn finish(mut self) -> io::Result<Status> {
        if self.output.status == Status::Success || self.keeps_going {
            let (errors, warnings) = self.session.unclaimed_inputs();
            self.output.report(&warnings)?;
            let _ = self.note_errors(&errors.0)?;
        }
        if self.output.status == Status::Success || self.keeps_going {
            self.held.iter().flatten().try_for_each(|answer| self.output.answer(answer))?;
        }
        Ok(self.output.status)
    }
}

/// Adds the whole lines that have already arrived. If one is not text, reading line by line will find it.
fn take_buffered_lines(input: &mut BufReader<impl Read>, lines: &mut String) {
    let whole = memrchr(b'\n', input.buffer()).map_or(0, |end| end + 1);
    if let Ok(text) = str::from_utf8(&input.buffer()[..whole]) {
        lines.push_str(text);
        input.consume(whole);
    }
}

/// Terraform answers a blank last line, or no input at all, with an empty line.
fn blank_answer() -> Vec<Answer> {
    vec![Answer { text: String::new(), is_code: false }]
}
