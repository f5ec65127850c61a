//! The prompt.

mod fold;
mod helper;
mod hints;
mod history;
mod indent;
mod keyboard;
mod reader;
#[cfg(unix)]
mod signals;

use std::cell::RefCell;
use std::io;

use fold::Folded;
use history::History;
pub use keyboard::{Key, Keyboard, wait_for_key};
use reader::{Input, Reader};

use super::output::Output;
use super::style::{FAINT, escaped};
use crate::diagnostic::{Code, Diagnostic};
use crate::session::{Entries, Request, Session};
use crate::shell::interrupt::{INTERRUPT, catch_interrupts, within_patience};

/// Shows a lesson's transcript. A lesson can end at a prompt, so the prompt is told how.
type PlayLesson = fn(&str, &mut Output) -> io::Result<()>;

/// What lasts from one input to the next, beside the session.
struct Prompt<'a> {
    output: &'a mut Output,
    history: History,
    folded: Folded,
    play_lesson: PlayLesson,
}

pub fn run(session: &mut Session, output: &mut Output, greeting: &str, play_lesson: PlayLesson) -> io::Result<()> {
    catch_interrupts()?;
    let (session, history) = (RefCell::new(session), History::new());
    let mut reader = Reader::new(&session, output.terminal_look(), history.load())?;
    output.remark(greeting, FAINT);
    let mut prompt = Prompt { output, history, folded: Folded::default(), play_lesson };
    loop {
        let marker = format!("{}> ", escaped(&session.borrow().scope().unwrap_or_default()));
        match reader.read(&marker)? {
            Input::Text(text) if prompt.run_text(&text, &mut session.borrow_mut())? => {}
            Input::Text(_) | Input::End => return Ok(()),
            Input::Cleared => {}
            Input::NotText => {
                prompt.output.complain(&Diagnostic::error(Code::Unreadable, "the terminal sent text that is not UTF-8"))
            }
        }
    }
}

impl Prompt<'_> {
    /// Runs one entry, or several that were pasted together. Tells whether the console stays open.
    fn run_text(&mut self, text: &str, session: &mut Session) -> io::Result<bool> {
        let folded = &mut std::mem::take(&mut self.folded);
        if text.trim().is_empty() {
            INTERRUPT.reset();
            folded.unfold(self.output)?;
        }
        let (entries, mut done, mut stays_open) = (Entries::typed(text), 0, true);
        for entry in &entries {
            let mut faults = session.refresh().0;
            let mut reply = session.run_entry(entry);
            // An entry that needs the broken file repeats its error.
            faults.retain(|fault| !reply.errors().contains(fault));
            self.output.report(&faults)?;
            match reply.request {
                Some(Request::Lesson(lesson)) => (self.play_lesson)(lesson, self.output)?,
                _ => self.folded.show(&mut reply, self.output)?,
            }
            self.output.flush()?;
            stays_open = reply.request != Some(Request::Quit);
            done += usize::from(stays_open);
            if !stays_open || INTERRUPT.is_cancelled() {
                break;
            }
        }
        // Judged only now, as a later entry may declare sensitive what an earlier one set.
        let public = entries[..done].iter().filter(|entry| !session.may_hold_secret(entry));
        let public: String = within_patience(|| public.map(|entry| entry.text.as_str()).collect());
        if let Err(warning) = self.history.save(public.trim()) {
            self.output.complain(&warning);
        }
        Ok(stays_open)
    }
}
