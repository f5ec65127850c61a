//! Cuts input into entries: a line, or as many as its brackets, heredocs and comments span.

use std::sync::Arc;

use crate::diagnostic::Source;
use crate::syntax::{Entry, Formula, Scanner, parse_entry, without_mark};

pub struct Entries {
    name: Arc<str>,
    lines_read: usize,
    first_line: usize,
    text: String,
    scanner: Scanner,
}

impl Entries {
    /// `name` is what errors call the input.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), lines_read: 0, first_line: 1, text: String::new(), scanner: Scanner::default() }
    }

    pub fn split(name: &str, text: &str) -> Vec<Arc<Source>> {
        let mut entries = Self::new(name);
        let mut all: Vec<Arc<Source>> = text.split_inclusive('\n').filter_map(|line| entries.push(line)).collect();
        all.extend(entries.finish());
        all
    }

    /// The entries in what was typed or pasted at the prompt. Each counts its lines from 1.
    pub fn typed(text: &str) -> Vec<Arc<Source>> {
        Self::split("<prompt>", text).iter().map(|entry| Source::new(entry.name.clone(), &entry.text)).collect()
    }

    /// Whether the text leaves nothing open that a further line could close.
    pub fn is_complete(text: &str) -> bool {
        let mut entries = Self::new("");
        text.split_inclusive('\n').for_each(|line| drop(entries.push(line)));
        entries.text.is_empty()
    }

    pub fn lines_read(&self) -> usize {
        self.lines_read
    }

    /// Takes the next line if it is a whole expression, as most are, which spares scanning it before it is parsed.
    pub fn take_expression(&mut self, line: &str) -> Option<Formula> {
        if !self.text.is_empty() {
            return None;
        }
        let mut text = String::with_capacity(line.len() + 1);
        push_line(&mut text, line);
        let Ok(Entry::Expression(formula)) = parse_entry(&Source::from_line(self.name.clone(), text, self.first_line))
        else {
            return None;
        };
        (self.lines_read, self.first_line) = (self.lines_read + 1, self.first_line + 1);
        Some(formula)
    }

    /// Takes the next line, and gives the entry that it completes.
    pub fn push(&mut self, line: &str) -> Option<Arc<Source>> {
        let line = if self.lines_read == 0 { without_mark(line) } else { line };
        let start = self.text.len();
        self.lines_read += 1;
        push_line(&mut self.text, line);
        if start > 0 || !takes_file_name(line) {
            self.scanner.skim_line(&self.text[start..]);
        }
        if self.scanner.wants_more() { None } else { self.finish() }
    }

    /// Gives the entry under way, complete or not.
    pub fn finish(&mut self) -> Option<Arc<Source>> {
        self.scanner.reset();
        let first_line = std::mem::replace(&mut self.first_line, self.lines_read + 1);
        (!self.text.is_empty())
            .then(|| Source::from_line(self.name.clone(), std::mem::take(&mut self.text), first_line))
    }
}

/// A script gives the same answers whichever line ends it was saved with.
fn push_line(text: &mut String, line: &str) {
    let line = line.strip_suffix('\n').unwrap_or(line);
    text.push_str(line.strip_suffix('\r').unwrap_or(line));
    text.push('\n');
}

/// A file's name or a pattern is not code, so a bracket in it opens nothing.
fn takes_file_name(line: &str) -> bool {
    let line = line.trim_start();
    [":load", ":save", ":resources"].iter().any(|command| line.starts_with(command))
}
