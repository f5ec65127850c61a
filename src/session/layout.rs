//! What the commands' answers have in common.

use crate::diagnostic::Span;

/// The width that prose is wrapped to, and that listings are cut to on a terminal.
pub(super) const COLUMNS: usize = 78;

/// The words of `text` in lines that each start with `indent`.
pub(super) fn wrapped(text: &str, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + 1 + word.chars().count() <= COLUMNS => line.extend([" ", word]),
            _ => lines.push(format!("{indent}{word}")),
        }
    }
    lines.join("\n")
}

/// `main.tf:6`, or `session` for what was entered.
pub(super) fn place(span: &Span) -> String {
    if span.source.name.starts_with('<') { "session".to_owned() } else { span.location() }
}
