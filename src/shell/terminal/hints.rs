//! What appears under the entry: a function's signature, or the choices for Tab.

use rustyline::hint::Hint;
use unicode_width::UnicodeWidthStr;

use crate::eval::function::Function;
use crate::shell::style::{FAINT, Look, STRONG, escaped};
use crate::value::shortened;

const INDENT: &str = "  ";
const MOST_ROWS: usize = 12;

pub struct Below(String);

impl Below {
    fn new(rows: impl IntoIterator<Item = String>) -> Self {
        // After an entry that fills its last row, the space makes the terminal wrap where the editor thinks it has.
        Self(rows.into_iter().fold(" ".to_owned(), |text, row| format!("{text}\n{INDENT}{row}")))
    }

    /// The signature, in which the parameter for the argument at `position` stands out.
    pub fn signature(function: &Function, position: usize, columns: usize, look: Look) -> Self {
        let text = shortened(function.signature(), room(columns));
        let current = function.parameter(position).and_then(|parameter| {
            let named = |gap: char| text.find(&format!("{gap}{}: ", parameter.name));
            let start = named('(').or_else(|| named(' '))? + 1;
            let rest = &text[start..];
            Some(start..start + rest.find(", ").or_else(|| rest.find(") ->")).unwrap_or(rest.len()))
        });
        let current = current.unwrap_or_default();
        let parts = [(&text[..current.start], FAINT), (&text[current.clone()], STRONG), (&text[current.end..], FAINT)];
        Self::new([parts.map(|(part, style)| look.styled(part, style)).concat()])
    }

    /// As many of the labels as fit, down each column in turn.
    pub fn choices(labels: &[String], columns: usize, free_rows: usize) -> Self {
        let room = room(columns);
        let cells: Vec<String> = labels.iter().map(|label| shortened(escaped(label).into_owned(), room)).collect();
        let most_rows = free_rows.min(MOST_ROWS);
        // A long label that is not reached must not widen the columns of those that are.
        let (mut width, mut across, mut shown) = (0, 1, 0);
        for cell in &cells {
            let wider = width.max(cell.width() + INDENT.len());
            let fewer = ((room + INDENT.len()) / wider).max(1);
            if shown >= fewer * most_rows {
                shown = shown.min(across * (most_rows - 1));
                break;
            }
            (width, across, shown) = (wider, fewer, shown + 1);
        }
        let down = shown.div_ceil(across);
        let row = |first: usize| {
            let padded = |cell: &String| format!("{cell}{}", " ".repeat(width - cell.width()));
            cells[first..shown].iter().step_by(down).map(padded).collect::<String>().trim_end().to_owned()
        };
        let rest = (shown < cells.len()).then(|| format!("… and {} more", cells.len() - shown));
        Self::new((0..down).map(row).chain(rest))
    }
}

/// The columns left for text. The last one stays free, so that no row wraps.
fn room(columns: usize) -> usize {
    columns.saturating_sub(INDENT.len() + 1).max(1)
}

impl Hint for Below {
    fn display(&self) -> &str {
        &self.0
    }

    /// The right arrow inserts nothing.
    fn completion(&self) -> Option<&str> {
        None
    }
}
