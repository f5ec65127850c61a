//! The prompt.

mod helper;
mod hints;
mod history;
mod keyboard;
mod reader;

use std::cell::RefCell;
use std::io;

use history::History;
pub use keyboard::{Key, Keyboard, wait_for_key};
use reader::{Input, Reader};

use super::output::Output;
use super::style::{FAINT, escaped};
use crate::diagnostic::{Code, Diagnostic};
use crate::session::{Entries, Request, Session};
use crate::shell::interrupt::INTERRUPT;

/// Shows a lesson's transcript. A lesson can end at a prompt, so the prompt is told how.
type PlayLesson = fn(&str, &mut Output) -> io::Result<()>;

pub fn run(session: &mut Session, output: &mut Output, greeting: &str, play_lesson: PlayLesson) -> io::Result<()> {
    catch_interrupts()?;
    let (session, mut history) = (RefCell::new(session), History::new());
    let mut reader = Reader::new(&session, output.terminal_look(), history.load())?;
    output.remark(greeting, FAINT);
    loop {
        let prompt = format!("{}> ", escaped(&session.borrow().scope().unwrap_or_default()));
        let text = match reader.read(&prompt)? {
            Input::Text(text) => text,
            Input::Cleared => continue,
            Input::NotText => {
                output.complain(&Diagnostic::error(Code::Unreadable, "the terminal sent text that is not UTF-8"));
                continue;
            }
            Input::End => return Ok(()),
        };
        if !run_text(&text, &mut session.borrow_mut(), output, &mut history, play_lesson)? {
            return Ok(());
        }
    }
}

/// From here on Ctrl-C cuts an evaluation short, rather than ending the process.
pub fn catch_interrupts() -> io::Result<()> {
    signal_hook::flag::register(signal_hook::consts::SIGINT, INTERRUPT.0.clone()).map(drop)
}

/// Runs one entry, or several that were pasted together. Tells whether the console stays open.
fn run_text(
    text: &str,
    session: &mut Session,
    output: &mut Output,
    history: &mut History,
    play_lesson: PlayLesson,
) -> io::Result<bool> {
    let (entries, mut done, mut stays_open) = (Entries::typed(text), 0, true);
    for entry in &entries {
        let mut faults = session.refresh().0;
        let reply = session.run_entry(entry);
        // An entry that needs the broken file repeats its error.
        faults.retain(|fault| !reply.errors().contains(fault));
        output.report(&faults)?;
        match reply.request {
            Some(Request::Lesson(lesson)) => play_lesson(lesson, output)?,
            _ => output.reply(&reply)?,
        }
        output.flush()?;
        stays_open = reply.request != Some(Request::Quit);
        done += usize::from(stays_open);
        if !stays_open || INTERRUPT.is_cancelled() {
            break;
        }
    }
    // Judged only now, as a later entry may declare sensitive what an earlier one set.
    let public = entries[..done].iter().filter(|entry| !session.may_hold_secret(entry));
    if let Err(warning) = history.save(public.map(|entry| entry.text.as_str()).collect::<String>().trim()) {
        output.complain(&warning);
    }
    Ok(stays_open)
}
