//! Reads what is typed up to Enter, with the line editor wherever the terminal can show one.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};

use rustyline::config::BellStyle;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{Behavior, Cmd, CompletionType, Config, Editor, Event, EventHandler, KeyCode, KeyEvent, Modifiers};

use super::helper::Helper;
use super::keyboard::Keyboard;
use crate::session::{Entries, Session};
use crate::shell::interrupt::INTERRUPT;
use crate::shell::screen::is_dumb_terminal;
use crate::shell::style::{Look, STRONG, commands_terminal};

pub enum Input {
    Text(String),
    /// Ctrl-C.
    Cleared,
    NotText,
    /// Ctrl-D.
    End,
}

pub struct Reader<'a, 's> {
    editing: Option<(Editor<Helper<'a, 's>, MemHistory>, Keyboard)>,
    look: Look,
}

impl<'a, 's> Reader<'a, 's> {
    pub fn new(session: &'a RefCell<&'s mut Session>, look: Look, history: Vec<String>) -> io::Result<Self> {
        // The editor draws on standard output, unless that is kept for answers and the terminal can be opened.
        let behavior = if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
        let cannot_open_terminal = || cfg!(unix) && std::fs::File::open("/dev/tty").is_err();
        if is_dumb_terminal() || (behavior == Behavior::PreferTerm && cannot_open_terminal()) {
            return Ok(Self { editing: None, look });
        }
        let editor = editor(behavior, Helper::new(session, look), history).map_err(io::Error::other)?;
        Ok(Self { editing: Some((editor, Keyboard::hold()?)), look })
    }

    pub fn read(&mut self, prompt: &str) -> io::Result<Input> {
        let outcome = match &mut self.editing {
            Some((editor, _)) => editor.readline(&(prompt, self.look.styled(prompt, STRONG))),
            None => read_plainly(prompt),
        };
        match outcome {
            Ok(text) => {
                // Even a secret can be recalled for as long as this console runs.
                if let Some((editor, _)) = self.editing.as_mut().filter(|_| !text.trim().is_empty()) {
                    editor.add_history_entry(recallable(text.trim_end())).map_err(io::Error::other)?;
                }
                Ok(Input::Text(text))
            }
            Err(ReadlineError::Interrupted) => Ok(Input::Cleared),
            Err(ReadlineError::Eof) => Ok(Input::End),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Ok(Input::NotText),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}

fn editor<'a, 's>(
    behavior: Behavior,
    helper: Helper<'a, 's>,
    history: Vec<String>,
) -> rustyline::Result<Editor<Helper<'a, 's>, MemHistory>> {
    let config = Config::builder().behavior(behavior).completion_type(CompletionType::List).bell_style(BellStyle::None);
    let config = config.max_history_size(usize::MAX)?.build();
    let past = MemHistory::with_config(&config);
    let mut editor = Editor::with_history(config, past)?;
    history.into_iter().try_for_each(|entry| editor.add_history_entry(recallable(&entry)).map(drop))?;
    editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(helper.indenter.clone())));
    #[cfg(unix)]
    editor.bind_sequence(KeyEvent::ctrl('Z'), EventHandler::Conditional(Box::new(Suspend)));
    editor.set_helper(Some(helper));
    editor.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::ALT), Cmd::Newline);
    Ok(editor)
}

/// The editor draws a recalled entry as it is, so control characters become the escapes that mean the same in quotes.
fn recallable(entry: &str) -> String {
    entry.chars().fold(String::new(), |mut text, c| {
        if commands_terminal(c) {
            text += &format!("\\u{:04x}", u32::from(c))
        } else {
            text.push(c)
        }
        text
    })
}

/// The editor's own Ctrl-Z would give back the terminal as the editor found it, with the keyboard held.
#[cfg(unix)]
struct Suspend;

#[cfg(unix)]
impl rustyline::ConditionalEventHandler for Suspend {
    fn handle(&self, _: &Event, _: rustyline::RepeatCount, _: bool, _: &rustyline::EventContext) -> Option<Cmd> {
        super::signals::suspend();
        Some(Cmd::Repaint)
    }
}

/// The terminal does the editing, a line at a time.
fn read_plainly(prompt: &str) -> rustyline::Result<String> {
    let mut text = String::new();
    loop {
        io::stderr().write_all(if text.is_empty() { prompt } else { ". " }.as_bytes())?;
        INTERRUPT.reset();
        let mut line = String::new();
        if io::stdin().read_line(&mut line)? == 0 {
            return Err(ReadlineError::Eof);
        }
        // After Ctrl-C the terminal has dropped its own line, and the earlier ones go too.
        text = if INTERRUPT.is_cancelled() { line } else { text + &line };
        if Entries::is_complete(&text) {
            return Ok(text);
        }
    }
}
