//! Shows a transcript with live answers: all at once, or a key at a time.

use std::io;
use std::sync::Arc;

use super::respond::{open, response};
use crate::diagnostic::Source;
use crate::options::Options;
use crate::session::Session;
use crate::shell::interrupt::{INTERRUPT, catch_interrupts};
use crate::shell::outcome::Failure;
use crate::shell::output::Output;
use crate::shell::screen::is_dumb_terminal;
use crate::shell::style::{FAINT, NARRATION, STRONG};
use crate::shell::terminal::{self, Key, Keyboard};
use crate::syntax::without_mark;
use crate::transcript::{Step, Transcript};

/// In a session of its own, so that the user's declarations and the lesson's do not meet.
pub fn play_lesson(text: &str, output: &mut Output) -> io::Result<()> {
    let source = Source::new("the lesson", text);
    let mut play = || {
        let (transcript, mut session) = (
            Transcript::parse(&source)?,
            open(&Options { cancellation: Some(INTERRUPT.clone()), ..Options::without_folder() })?,
        );
        Ok(play(&transcript, &mut session, output, |text, output| narrate(text, output).map(|()| Key::Other))?)
    };
    match play() {
        Ok(_) => Ok(()),
        Err(Failure::Errors(errors)) => output.report(&errors.0),
        Err(Failure::Output(error)) => Err(error),
    }
}

/// Plays each transcript a key at a time, and leaves the last one's session at a live prompt.
pub fn step_through(sources: &[Arc<Source>], options: &Options, output: &mut Output) -> Result<(), Failure> {
    let transcripts = sources.iter().map(Transcript::parse).collect::<Result<Vec<_>, _>>()?;
    catch_interrupts()?;
    let (held, mut last) = (Keyboard::hold()?, None);
    output.remark("Any key runs the next entry. Ctrl-C goes to the prompt, and Ctrl-D leaves.", FAINT);
    for transcript in &transcripts {
        let session = last.insert(open(options)?);
        match play(transcript, session, output, |text, output| terminal::wait_for_key(|| narrate(text, output)))? {
            Key::Other => {}
            Key::Interrupt => break,
            Key::End => return Ok(()),
        }
    }
    // Such a terminal does its own editing and echoing.
    let _held = (!is_dumb_terminal()).then_some(held);
    let greeting = "The prompt is yours, with the lesson's declarations. Ctrl-D leaves.";
    Ok(last.map_or(Ok(()), |mut session| terminal::run(&mut session, output, greeting, play_lesson))?)
}

/// Gives the key that cut the lesson short, or else `Key::Other`. `introduce` shows an entry's narration and may wait
/// for a key. It does both, as a Ctrl-C that follows the narration is lost unless the wait has begun.
fn play(
    transcript: &Transcript,
    session: &mut Session,
    output: &mut Output,
    introduce: impl Fn(&str, &mut Output) -> io::Result<Key>,
) -> io::Result<Key> {
    for Step { narration, entry, .. } in &transcript.steps {
        let (key, look) = (introduce(narration, output)?, output.look());
        if key != Key::Other {
            return Ok(key);
        }
        for (position, line) in look.entry(entry).split('\n').enumerate() {
            let marker = if position == 0 { look.styled(">", STRONG) } else { look.styled(".", FAINT) };
            output.line(&format!("{marker} {line}"))?;
        }
        output.flush()?;
        response(session, entry, look).split_terminator('\n').try_for_each(|line| output.line(line))?;
    }
    narrate(transcript.ending, output).map(|()| Key::Other)
}

fn narrate(text: &str, output: &mut Output) -> io::Result<()> {
    without_mark(text).lines().try_for_each(|line| output.line(&output.look().styled(line, NARRATION)))?;
    output.flush()
}
