//! A value to source text, laid out as `terraform fmt` would.

use std::cmp::Ordering;
use std::iter::repeat_n;

use crate::eval::function::{CallError, Outcome};
use crate::limits;
use crate::value::text::{graphemes, is_identifier, quote_hcl};
use crate::value::{Text, Value};

pub fn expression(value: &Value) -> Outcome<String> {
    let mut lines = Lines::default();
    lines.value(value)?;
    lines.laid_out()
}

pub fn arguments(entries: &[(Text, Value)]) -> Outcome<String> {
    let mut lines = Lines::default();
    lines.entries(entries)?;
    lines.laid_out()
}

#[derive(Default)]
struct Line {
    /// What stands before `=`, if the line starts an entry.
    key: Option<String>,
    text: String,
    /// The brackets that the line opens, less those that it closes.
    opened: isize,
}

impl Line {
    /// The width of the key, if the whole entry is on this line. Only such entries line up.
    fn aligned_width(&self) -> Option<usize> {
        self.key.as_deref().filter(|_| self.opened == 0).map(|key| graphemes(key).count())
    }
}

#[derive(Default)]
struct Lines {
    finished: Vec<Line>,
    current: Line,
}

impl Lines {
    fn value(&mut self, value: &Value) -> Outcome<()> {
        match value {
            Value::Null(_) => self.push("null", 0),
            Value::Bool(truth) => self.push(&truth.to_string(), 0),
            Value::Number(number) => self.push(&number.to_string(), 0),
            Value::String(text) => self.push(&quote_hcl(text), 0),
            Value::List(items) | Value::Set(items) | Value::Tuple(items) => {
                self.push("[", 1);
                for (position, item) in items.iter().enumerate() {
                    self.push(if position > 0 { ", " } else { "" }, 0);
                    self.value(item)?;
                }
                self.push("]", -1);
            }
            Value::Map(entries) | Value::Object(entries) => {
                self.push("{", 1);
                if !entries.is_empty() {
                    self.end_line();
                }
                self.entries(entries)?;
                self.push("}", -1);
            }
            _ => return Err(CallError::argument(0, format!("holds {}, which has no literal", value.phrase()))),
        }
        Ok(())
    }

    fn entries(&mut self, entries: &[(Text, Value)]) -> Outcome<()> {
        for (key, value) in entries {
            self.current.key = Some(if is_identifier(key) { key.into() } else { quote_hcl(key) });
            self.value(value)?;
            self.end_line();
        }
        Ok(())
    }

    fn push(&mut self, text: &str, opened: isize) {
        self.current.text.push_str(text);
        self.current.opened += opened;
    }

    fn end_line(&mut self) {
        self.finished.push(std::mem::take(&mut self.current));
    }

    fn laid_out(mut self) -> Outcome<String> {
        self.end_line();
        let (mut out, mut indents) = (String::new(), Indents::default());
        for run in self.finished.chunk_by(|a, b| [a, b].iter().all(|line| line.aligned_width().is_some())) {
            let widest = run.iter().filter_map(Line::aligned_width).max().unwrap_or_default();
            for line in run {
                out.extend(repeat_n("  ", indents.level_of(line)));
                if let Some(key) = &line.key {
                    out.push_str(key);
                    out.extend(repeat_n(' ', line.aligned_width().map_or(0, |width| widest - width)));
                    out.push_str(" = ");
                }
                out.extend([&line.text, "\n"]);
                limits::check_text(out.len())?;
            }
        }
        out.pop();
        Ok(out)
    }
}

/// A line that opens brackets, however many, adds one level, which lasts until they have all closed.
#[derive(Default)]
struct Indents {
    open_brackets: isize,
    /// For each level, the brackets that were open before it.
    levels: Vec<isize>,
}

impl Indents {
    fn level_of(&mut self, line: &Line) -> usize {
        let (before, level) = (self.open_brackets, self.levels.len());
        self.open_brackets += line.opened;
        match line.opened.cmp(&0) {
            Ordering::Greater => self.levels.push(before),
            Ordering::Less => self.levels.truncate(self.levels.partition_point(|start| *start < self.open_brackets)),
            Ordering::Equal => {}
        }
        level.min(self.levels.len())
    }
}
