//! What the line editor asks as keys arrive: completions, hints, colours, and whether Enter ends the entry.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use rustyline::Context;
use rustyline::completion::{Completer, longest_common_prefix};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};

use super::hints::Below;
use super::indent::Indenter;
use crate::session::{Cursor, Entries, Session};
use crate::shell::interrupt::within_patience;
use crate::shell::screen::screen_size;
use crate::shell::style::{Look, coloured_entry};

pub struct Helper<'a, 's> {
    session: &'a RefCell<&'s mut Session>,
    look: Look,
    pub indenter: Indenter,
    /// What the last Tab left to choose from. It is shown once, until the next key.
    choices: Cell<Vec<String>>,
    is_editing: Cell<bool>,
}

impl<'a, 's> Helper<'a, 's> {
    pub fn new(session: &'a RefCell<&'s mut Session>, look: Look) -> Self {
        Self { session, look, indenter: Indenter::default(), choices: Cell::default(), is_editing: Cell::new(true) }
    }
}

impl rustyline::Helper for Helper<'_, '_> {}

impl Completer for Helper<'_, '_> {
    type Candidate = String;

    /// Gives the editor at most one text. Its own list would overwrite an entry of several lines.
    fn complete(&self, line: &str, at: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        let (before, after) = line.split_at(at);
        if let Some(line_start) = self.indenter.take_line_start() {
            return Ok((before.rfind('\n').map_or(0, |end| end + 1), vec![line_start]));
        }
        // A tab that indents, as in a paste that the terminal does not bracket.
        if !before.is_empty() && before.rsplit('\n').next().is_some_and(|start| start.trim().is_empty()) {
            return Ok((at, vec!["\t".to_owned()]));
        }
        let found = within_patience(|| self.session.borrow_mut().complete(before, after));
        let (mut labels, texts): (Vec<_>, Vec<_>) =
            found.candidates.into_iter().map(|next| (next.label, next.text)).unzip();
        let Some(typed) = before.get(at.saturating_sub(found.typed)..).filter(|_| !texts.is_empty()) else {
            return Ok((at, Vec::new()));
        };
        let shared = longest_common_prefix(&texts).filter(|shared| shared.len() >= typed.len()).unwrap_or(typed);
        // Otherwise the many functions would push the few names out of sight.
        labels.sort_by_key(|label| label.ends_with('('));
        self.choices.set(if labels.len() > 1 { labels } else { Vec::new() });
        Ok((at - typed.len(), vec![shared.to_owned()]))
    }
}

impl Hinter for Helper<'_, '_> {
    type Hint = Below;

    fn hint(&self, line: &str, at: usize, _: &Context<'_>) -> Option<Below> {
        let (choices, (columns, rows)) = (self.choices.take(), screen_size());
        let free_rows = rows.checked_sub(height(line, columns)).filter(|free| *free > 0)?;
        if !choices.is_empty() {
            return Some(Below::choices(&choices, columns, free_rows));
        }
        let (function, position) = Cursor::after(&line[..at]).call()?;
        Some(Below::signature(function, position, columns, self.look))
    }
}

impl Highlighter for Helper<'_, '_> {
    fn highlight<'l>(&self, line: &'l str, at: usize) -> Cow<'l, str> {
        match self.look {
            Look::Coloured => coloured_entry(line, self.is_editing.get().then_some(at)).into(),
            _ => line.into(),
        }
    }

    /// Whether to draw the whole entry again. One that is taller than the screen would scroll at each key.
    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        let (columns, rows) = screen_size();
        self.is_editing.set(kind != CmdKind::ForcedRefresh && height(line, columns) < rows);
        self.look == Look::Coloured && self.is_editing.get()
    }
}

/// The rows that an entry takes, with one to spare for the prompt's width.
fn height(entry: &str, columns: usize) -> usize {
    1 + entry.split('\n').map(|line| line.len() / columns + 1).sum::<usize>()
}

impl Validator for Helper<'_, '_> {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_complete = Entries::is_complete(context.input());
        Ok(if is_complete { ValidationResult::Valid(None) } else { ValidationResult::Incomplete })
    }
}
