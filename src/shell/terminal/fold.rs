//! Keeps a long answer from pushing its own start, and its question, off the screen.

use std::io;

use unicode_width::UnicodeWidthChar;

use crate::diagnostic::plural;
use crate::session::{Answer, Reply};
use crate::shell::output::Output;
use crate::shell::screen::screen_size;
use crate::shell::style::{FAINT, Look};

/// Even on a small screen, an answer of this many rows is easier to scroll through than to unfold.
const NEVER_FOLDED_ROWS: usize = 50;
/// For the question, the note and the next prompt.
const SPARE_ROWS: usize = 4;

/// The answers to the last input that were shown only in part.
#[derive(Default)]
pub struct Folded(Vec<Answer>);

impl Folded {
    pub fn show(&mut self, reply: &mut Reply, output: &mut Output) -> io::Result<()> {
        output.report(reply.warnings())?;
        for answer in reply.answers.drain(..) {
            let Some(cut) = (output.look() != Look::Exact).then(|| fold_at(&answer.text)).flatten() else {
                output.answer(&answer)?;
                continue;
            };
            let (start, rest) = answer.text.split_at(cut);
            output.answer(&Answer { text: start.to_owned(), ..answer })?;
            let amount = match rest.matches('\n').count() {
                0 => plural(rest.chars().count(), "more character"),
                lines => plural(lines, "more line"),
            };
            output.line(&output.look().styled(&format!("… {amount}. Enter shows the whole answer."), FAINT))?;
            self.0.push(answer);
        }
        output.report(reply.errors())
    }

    pub fn unfold(&mut self, output: &mut Output) -> io::Result<()> {
        self.0.drain(..).try_for_each(|answer| output.answer(&answer))
    }
}

/// Where a screenful ends, if the text is long enough to fold.
fn fold_at(text: &str) -> Option<usize> {
    let (columns, rows) = screen_size();
    row_ends(text, columns).nth(rows.max(NEVER_FOLDED_ROWS) - 1)?;
    row_ends(text, columns).nth(rows.saturating_sub(SPARE_ROWS + 1))
}

/// The position of each line feed, and of each character that the terminal would wrap.
fn row_ends(text: &str, columns: usize) -> impl Iterator<Item = usize> {
    let mut column = 0;
    text.char_indices().filter_map(move |(at, c)| {
        let width = if c == '\n' { 0 } else { c.width().unwrap_or(1) };
        let ends_row = c == '\n' || column + width > columns;
        column = if ends_row { width } else { column + width };
        ends_row.then_some(at)
    })
}
