//! Indents an entry's further lines as they are typed, as `terraform fmt` would.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustyline::{Cmd, ConditionalEventHandler, Event, EventContext, KeyCode, KeyEvent, Modifiers, RepeatCount};

use crate::session::Entries;
use crate::syntax::{Token, pieces};

const STEP: usize = 2;

/// Sees every key before the editor does.
#[derive(Clone, Default)]
pub struct Indenter(Arc<Mutex<LastKey>>);

#[derive(Default)]
enum LastKey {
    #[default]
    Other,
    /// This much fresh indentation may be typed over, so that text which brings its own is not indented twice.
    Indented(usize),
    /// A closing bracket, with the indentation that it is to get.
    Closer(String),
}

impl Indenter {
    /// The new start of the cursor's line. It reaches the editor as a completion, which is the only edit that both
    /// replaces text and moves the cursor past it.
    pub fn take_line_start(&self) -> Option<String> {
        match std::mem::take(&mut *self.last_key()) {
            LastKey::Closer(text) => Some(text),
            _ => None,
        }
    }

    fn last_key(&self) -> MutexGuard<'_, LastKey> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConditionalEventHandler for Indenter {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        let (before, earlier) = (&context.line()[..context.pos()], std::mem::take(&mut *self.last_key()));
        let (last_key, command) = match (*event.get(0)?, earlier) {
            (KeyEvent(KeyCode::Enter, Modifiers::NONE) | KeyEvent(KeyCode::Char('J'), Modifiers::CTRL), _)
                if !Entries::is_complete(context.line()) =>
            {
                let width = STEP * open_lines(&format!("{before}\n"))?.len();
                (LastKey::Indented(width), Cmd::Insert(1, format!("\n{:width$}", "")))
            }
            (KeyEvent(KeyCode::Char(' '), Modifiers::NONE), LastKey::Indented(left @ 1..)) => {
                (LastKey::Indented(left - 1), Cmd::Noop)
            }
            (KeyEvent(KeyCode::Tab, Modifiers::NONE), LastKey::Indented(left @ STEP..)) => {
                (LastKey::Indented(left - STEP), Cmd::Noop)
            }
            (KeyEvent(KeyCode::Char(closer @ (')' | ']' | '}')), Modifiers::NONE), _) => {
                let (above, _) = before.rsplit_once('\n').filter(|(_, start)| start.trim().is_empty())?;
                let width = STEP * open_lines(&format!("{above}\n"))?.len().checked_sub(1)?;
                (LastKey::Closer(format!("{:width$}{closer}", "")), Cmd::Complete)
            }
            _ => return None,
        };
        *self.last_key() = last_key;
        Some(command)
    }
}

/// The numbers of the lines that have left a bracket open. `None` within a heredoc or a comment, where a space is text.
fn open_lines(lines: &str) -> Option<Vec<usize>> {
    let text = format!("{lines} ");
    let (pieces, mut line, mut open) = (pieces(&text), 0, Vec::new());
    for piece in &pieces {
        match piece.token {
            Token::Open => open.push(line),
            Token::Close => drop(open.pop()),
            _ => line += usize::from(text[piece.range()].ends_with('\n')),
        }
    }
    open.dedup();
    pieces.last().is_some_and(|last| last.token == Token::Other).then_some(open)
}
