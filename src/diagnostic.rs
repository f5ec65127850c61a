//! Source spans, and the one type that carries every error and warning.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// Colours that read on dark and light backgrounds, which the library's yellow, blue and bright ones do not.
const COLOURED: Renderer = Renderer::styled()
    .error(AnsiColor::Red.on_default().bold())
    .warning(AnsiColor::Magenta.on_default().bold())
    .context(AnsiColor::Cyan.on_default())
    .line_num(Style::new().dimmed());

use crate::limits::{self, Limit};

/// A stretch of bytes in some source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Range {
    pub start: usize,
    pub end: usize,
}

impl Range {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn to(self, last: Range) -> Self {
        Self::new(self.start, last.end)
    }
}

/// A file, an entry or a flag's text.
#[derive(Debug)]
pub struct Source {
    pub name: Rc<str>,
    pub text: String,
    first_line: usize,
    line_ends: OnceCell<Box<[usize]>>,
    /// The end of each secret stretch, by its start. They do not touch.
    secrets: RefCell<BTreeMap<usize, usize>>,
}

impl Source {
    pub fn new(name: impl Into<Rc<str>>, text: impl Into<String>) -> Rc<Self> {
        Self::from_line(name, text, 1)
    }

    /// A source that is one piece of a longer input.
    pub fn from_line(name: impl Into<Rc<str>>, text: impl Into<String>, first_line: usize) -> Rc<Self> {
        let (line_ends, secrets) = Default::default();
        Rc::new(Self { name: name.into(), text: text.into(), first_line, line_ends, secrets })
    }

    pub fn span(self: &Rc<Self>, range: Range) -> Span {
        Span { source: self.clone(), range }
    }

    pub fn whole(self: &Rc<Self>) -> Span {
        self.span(Range::new(0, self.text.len()))
    }

    pub fn has_secrets(&self) -> bool {
        !self.secrets.borrow().is_empty()
    }

    fn is_secret(&self, range: Range) -> bool {
        self.secret_touching(range).is_some()
    }

    fn secret_touching(&self, range: Range) -> Option<Range> {
        let last = self.secrets.borrow().range(..=range.end).next_back().map(|(start, end)| Range::new(*start, *end));
        last.filter(|secret| range.start <= secret.end)
    }
}

/// A range together with its source, which it keeps alive.
#[derive(Clone, Debug)]
pub struct Span {
    pub source: Rc<Source>,
    pub range: Range,
}

impl Span {
    pub fn text(&self) -> &str {
        self.source.text.get(self.range.start..self.range.end).unwrap_or_default()
    }

    /// The text, unless it may spell out a sensitive value.
    pub fn public_text(&self) -> Option<&str> {
        (!self.source.is_secret(self.range)).then(|| self.text())
    }

    /// Records that this text supplies a sensitive value, so that no message quotes its lines.
    pub fn conceal(&self) {
        let mut merged = self.range;
        while let Some(other) = self.source.secret_touching(merged) {
            self.source.secrets.borrow_mut().remove(&other.start);
            merged = Range::new(merged.start.min(other.start), merged.end.max(other.end));
        }
        self.source.secrets.borrow_mut().insert(merged.start, merged.end);
    }

    pub fn line(&self) -> usize {
        let Source { text, line_ends, first_line, .. } = &*self.source;
        let line_ends = line_ends.get_or_init(|| text.match_indices('\n').map(|(at, _)| at).collect());
        first_line + line_ends.partition_point(|end| *end < self.range.start)
    }

    /// `file:line`.
    pub fn location(&self) -> String {
        format!("{}:{}", self.source.name, self.line())
    }

    fn start(&self) -> usize {
        self.source.text.floor_char_boundary(self.range.start)
    }

    fn first_line(&self) -> Range {
        let (text, at) = (&self.source.text, self.start());
        let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let end = text[at..].find('\n').map_or(text.len(), |newline| at + newline);
        Range::new(start, start + text[start..end].trim_end_matches('\r').len())
    }

    /// Adds the first line of this span to a report, or only its position if the line is secret.
    fn quote<'a>(&'a self, group: Group<'a>, label: &'a str, kind: AnnotationKind) -> Group<'a> {
        let line = self.first_line();
        let text = &self.source.text[line.start..line.end];
        let from = (self.start() - line.start).min(text.len());
        if self.source.is_secret(line) {
            let column = text[..from].chars().count() + 1;
            let group = group.element(Origin::path(&*self.source.name).line(self.line()).char_column(column));
            let group = if label.is_empty() { group } else { group.element(Level::NOTE.message(label)) };
            return group.element(Level::NOTE.message("the line is not shown, as it may hold a sensitive value"));
        }
        let to = text.ceil_char_boundary(self.range.end.saturating_sub(line.start)).max(from);
        let carets = kind.span(from..to).label((!label.is_empty()).then_some(label));
        group.element(Snippet::source(text).path(&*self.source.name).line_start(self.line()).annotation(carets))
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.source, &other.source) && self.range == other.range
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Severity {
    Warning,
    Error,
    Fatal,
}

#[derive(Clone, Debug, PartialEq)]
struct Parts {
    severity: Severity,
    summary: String,
    labels: Vec<(Span, String)>,
    notes: Vec<String>,
    hint: Option<String>,
}

/// An error or a warning. Its `Display` form is the full report, without colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Rc<Parts>);

impl Diagnostic {
    /// The first line of the report.
    pub fn summary(&self) -> &str {
        &self.0.summary
    }

    fn new(severity: Severity, summary: String) -> Self {
        Self(Rc::new(Parts { severity, summary: abridged(summary), labels: Vec::new(), notes: Vec::new(), hint: None }))
    }

    pub(crate) fn error(summary: impl Into<String>) -> Self {
        Self::new(Severity::Error, summary.into())
    }

    pub(crate) fn warning(summary: impl Into<String>) -> Self {
        Self::new(Severity::Warning, summary.into())
    }

    /// An error that `try` and `can` must not hide, since it says nothing of Terraform's answer.
    pub(crate) fn fatal(summary: impl Into<String>) -> Self {
        Self::new(Severity::Fatal, summary.into())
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

    fn edit(mut self, change: impl FnOnce(&mut Parts)) -> Self {
        change(Rc::make_mut(&mut self.0));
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
                Rc::make_mut(&mut self.0).notes.push(note.clone());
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

    /// A source line that passes `columns` is cut down to the part around its carets.
    pub(crate) fn render(&self, colour: bool, columns: usize) -> String {
        let Parts { severity, summary, labels, notes, hint } = &*self.0;
        let level = if *severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(summary));
        for (position, (span, label)) in labels.iter().enumerate() {
            let kind = if position == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            group = span.quote(group, label, kind);
        }
        group = group.elements(notes.iter().map(|note| Level::NOTE.message(note)));
        group = group.elements(hint.iter().map(|hint| Level::HELP.message(hint)));
        let renderer = if colour { COLOURED } else { Renderer::plain() };
        renderer.term_width(columns).render(&[group])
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

/// The errors of one failed step, each once.
#[derive(Clone, Debug, Default)]
pub struct Errors(pub Vec<Diagnostic>);

impl Errors {
    pub fn add(&mut self, more: impl Into<Errors>) {
        for error in more.into().0 {
            if self.0.len() >= limits::ERRORS {
                self.0.truncate(limits::ERRORS);
                return self.0.push(Limit::Errors.into());
            }
            let is_same =
                |earlier: &&mut Diagnostic| earlier.span() == error.span() && earlier.summary() == error.summary();
            match self.0.iter_mut().find(is_same) {
                Some(earlier) => earlier.absorb_notes(&error),
                None => self.0.push(error),
            }
        }
    }

    /// Keeps the errors of a step, so that the next step can still run.
    pub fn keep<T>(&mut self, outcome: Result<T, impl Into<Errors>>) -> Option<T> {
        outcome.map_err(|errors| self.add(errors)).ok()
    }

    pub fn or<T>(self, success: T) -> Result<T, Errors> {
        if self.0.is_empty() { Ok(success) } else { Err(self) }
    }

    pub fn is_fatal(&self) -> bool {
        self.0.iter().any(Diagnostic::is_fatal)
    }

    pub fn map(self, change: impl FnMut(Diagnostic) -> Diagnostic) -> Self {
        Self(self.0.into_iter().map(change).collect())
    }
}

impl From<Diagnostic> for Errors {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

/// The candidate that `name` most likely misspells.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 100;
    if name.len() > LONGEST_COMPARED {
        return None;
    }
    let (name, tolerance) = (name.to_lowercase(), name.len().div_ceil(3).min(3));
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance && *distance < name.len().max(1))
        .min()
        .map(|(_, candidate)| candidate)
}

/// `1 element`, `2 elements`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
