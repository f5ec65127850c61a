//! Source texts, and stretches of them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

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
pub struct Source {
    pub name: Arc<str>,
    pub text: String,
    first_line: usize,
    line_ends: OnceLock<Box<[usize]>>,
    /// The end of each secret stretch, by its start. They do not touch. Most sources have none, and need no lock.
    secrets: OnceLock<Mutex<BTreeMap<usize, usize>>>,
    is_in_doubt: AtomicBool,
}

impl Source {
    pub fn new(name: impl Into<Arc<str>>, text: impl Into<String>) -> Arc<Self> {
        Self::from_line(name, text, 1)
    }

    /// A source that is one piece of a longer input.
    pub fn from_line(name: impl Into<Arc<str>>, text: impl Into<String>, first_line: usize) -> Arc<Self> {
        let (line_ends, secrets, is_in_doubt) = Default::default();
        Arc::new(Self { name: name.into(), text: text.into(), first_line, line_ends, secrets, is_in_doubt })
    }

    pub fn span(self: &Arc<Self>, range: Range) -> Span {
        Span { source: self.clone(), range }
    }

    pub fn whole(self: &Arc<Self>) -> Span {
        self.span(Range::new(0, self.text.len()))
    }

    fn secrets(&self) -> MutexGuard<'_, BTreeMap<usize, usize>> {
        self.secrets.get_or_init(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_secrets(&self) -> bool {
        self.secrets.get().is_some()
    }

    /// Keeps all of the text from being quoted, for as long as it cannot be told whether it holds a secret.
    pub fn doubt(&self, is_in_doubt: bool) {
        self.is_in_doubt.store(is_in_doubt, Ordering::Relaxed);
    }

    pub(super) fn is_secret(&self, range: Range) -> bool {
        self.is_in_doubt.load(Ordering::Relaxed) || self.secret_touching(range).is_some()
    }

    /// Whether all of a stretch is concealed, and not only some part.
    #[inline]
    pub fn conceals(&self, range: Range) -> bool {
        self.has_secrets()
            && self.secret_touching(Range::new(range.start, range.start)).is_some_and(|secret| range.end <= secret.end)
    }

    fn secret_touching(&self, range: Range) -> Option<Range> {
        self.secrets.get()?;
        let last = self.secrets().range(..=range.end).next_back().map(|(start, end)| Range::new(*start, *end));
        last.filter(|secret| range.start <= secret.end)
    }
}

/// Without the text, which may hold secrets.
impl fmt::Debug for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A range together with its source, which it keeps alive.
#[derive(Clone, Debug)]
pub struct Span {
    pub source: Arc<Source>,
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

    pub fn is_concealed(&self) -> bool {
        self.source.conceals(self.range)
    }

    /// Records that this text supplies a sensitive value, so that no message quotes its lines.
    pub fn conceal(&self) {
        let mut merged = self.range;
        while let Some(other) = self.source.secret_touching(merged) {
            self.source.secrets().remove(&other.start);
            merged = Range::new(merged.start.min(other.start), merged.end.max(other.end));
        }
        self.source.secrets().insert(merged.start, merged.end);
    }

    pub fn line(&self) -> usize {
        let Source { text, line_ends, first_line, .. } = &*self.source;
        let line_ends = line_ends.get_or_init(|| text.match_indices('\n').map(|(at, _)| at).collect());
        first_line + line_ends.partition_point(|end| *end < self.range.start)
    }

    /// In characters, from 1.
    pub fn column(&self) -> usize {
        self.source.text[self.first_line().start..self.start()].chars().count() + 1
    }

    /// `file:line`.
    pub fn location(&self) -> String {
        format!("{}:{}", self.source.name, self.line())
    }

    pub(super) fn start(&self) -> usize {
        self.source.text.floor_char_boundary(self.range.start)
    }

    pub(super) fn first_line(&self) -> Range {
        let (text, at) = (&self.source.text, self.start());
        let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let end = text[at..].find('\n').map_or(text.len(), |newline| at + newline);
        Range::new(start, start + text[start..end].trim_end_matches('\r').len())
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.range == other.range
    }
}
