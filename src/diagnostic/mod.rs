//! Source spans, and the one type that carries every error and warning.

mod code;
mod errors;
mod json;
mod render;
mod source;
mod warnings;
mod wording;

use std::fmt;
use std::sync::Arc;

pub use code::Code;
pub use errors::Errors;
pub use json::JsonDiagnostic;
pub use source::{Range, Source, Span};
pub use warnings::Warnings;
pub use wording::{nearest, plural};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Severity {
    Warning,
    Error,
    Fatal,
}

#[derive(Clone, Debug, PartialEq)]
struct Parts {
    severity: Severity,
    code: Code,
    summary: String,
    labels: Vec<(Span, String)>,
    notes: Vec<String>,
    hint: Option<String>,
}

/// A place in a file or an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position<'a> {
    /// The path from the root module's folder, or a name such as `<input>`.
    pub file: &'a str,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
}

/// An error or a warning. Its `Display` form is the full report, without colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Arc<Parts>);

impl Diagnostic {
    /// The first line of the report.
    pub fn summary(&self) -> &str {
        &self.0.summary
    }

    /// What kind of mistake this is, such as `undeclared`. Unlike the wording, it stays the same in later releases.
    pub fn code(&self) -> &'static str {
        self.0.code.name()
    }

    /// Where the mistake is, if it is in some text.
    pub fn position(&self) -> Option<Position<'_>> {
        self.span().map(|span| Position { file: &span.source.name, line: span.line(), column: span.column() })
    }

    pub(crate) fn is(&self, code: Code) -> bool {
        self.0.code == code
    }

    fn new(severity: Severity, code: Code, summary: String) -> Self {
        Self(Arc::new(Parts {
            severity,
            code,
            summary: abridged(summary),
            labels: Vec::new(),
            notes: Vec::new(),
            hint: None,
        }))
    }

    pub(crate) fn error(code: Code, summary: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, summary.into())
    }

    pub(crate) fn warning(code: Code, summary: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, summary.into())
    }

    /// An error that `try` and `can` must not hide, since it says nothing of Terraform's answer.
    pub(crate) fn fatal(code: Code, summary: impl Into<String>) -> Self {
        Self::new(Severity::Fatal, code, summary.into())
    }

    #[cfg(feature = "playground")]
    pub(crate) fn is_warning(&self) -> bool {
        self.0.severity == Severity::Warning
    }

    /// The notes, and then the hint.
    #[cfg(feature = "playground")]
    pub(crate) fn details(&self) -> impl Iterator<Item = &str> {
        self.0.notes.iter().chain(&self.0.hint).map(String::as_str)
    }

    pub(crate) fn is_fatal(&self) -> bool {
        self.0.severity == Severity::Fatal
    }

    pub(crate) fn into_error(self) -> Self {
        self.edit(|parts| parts.severity = Severity::Error)
    }

    pub(crate) fn into_warning(self) -> Self {
        self.edit(|parts| parts.severity = Severity::Warning)
    }

    /// Only the summary, without what points at source text.
    pub(crate) fn bare(&self) -> Self {
        Self::new(self.0.severity, self.0.code, self.0.summary.clone())
    }

    fn edit(mut self, change: impl FnOnce(&mut Parts)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Points at some source. The first label is the main one.
    pub(crate) fn label(self, span: Span, text: impl Into<String>) -> Self {
        self.edit(|parts| parts.labels.push((span, text.into())))
    }

    pub(crate) fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    pub(crate) fn or_at(self, span: Span) -> Self {
        if self.0.labels.is_empty() { self.at(span) } else { self }
    }

    pub(crate) fn span(&self) -> Option<&Span> {
        self.0.labels.first().map(|(span, _)| span)
    }

    pub(crate) fn note(self, text: impl Into<String>) -> Self {
        self.edit(|parts| parts.notes.push(abridged(text.into())))
    }

    /// The same mistake may come up in several module instances, which the notes name.
    fn absorb_notes(&mut self, other: &Self) {
        const MOST_NOTES: usize = 6;
        for note in &other.0.notes {
            if self.0.notes.len() < MOST_NOTES && !self.0.notes.contains(note) {
                Arc::make_mut(&mut self.0).notes.push(note.clone());
            }
        }
    }

    pub(crate) fn hint(self, text: impl Into<String>) -> Self {
        self.edit(|parts| parts.hint = Some(abridged(text.into())))
    }

    /// Hints at the candidate that `name` most likely misspells, if there is one.
    pub(crate) fn suggest<'a>(self, prefix: &str, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, candidates) {
            Some(candidate) => self.hint(format!("did you mean `{prefix}{candidate}`?")),
            None => self,
        }
    }

    /// Changes the summary, the notes and the hint.
    pub(crate) fn reworded(self, change: impl Fn(&str) -> String) -> Self {
        self.edit(|Parts { summary, notes, hint, .. }| {
            notes.iter_mut().chain(hint).chain([summary]).for_each(|text| *text = change(text))
        })
    }
}

/// A message may repeat a name or a text of any length. Its start and its end say the most.
fn abridged(mut text: String) -> String {
    const KEPT: usize = 1_000;
    if text.len() > 3 * KEPT {
        text.replace_range(text.floor_char_boundary(KEPT)..text.ceil_char_boundary(text.len() - KEPT), " … ");
    }
    text
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(false, annotate_snippets::renderer::DEFAULT_TERM_WIDTH))
    }
}

impl std::error::Error for Diagnostic {}
