//! A diagnostic in the shape that Terraform's `-json` flags give one.

use serde::Serialize;

use super::{Diagnostic, Range, Severity, Span};

/// A snippet is left out if its lines are longer than this, as those of a minified file are.
const LONGEST_SNIPPET: usize = 10_000;

#[derive(Serialize)]
pub struct JsonDiagnostic<'a> {
    severity: &'static str,
    code: &'static str,
    summary: &'a str,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<JsonRange<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    snippet: Option<Snippet<'a>>,
}

#[derive(Serialize)]
struct JsonRange<'a> {
    filename: &'a str,
    start: Point,
    end: Point,
}

#[derive(Serialize)]
struct Point {
    line: usize,
    column: usize,
    byte: usize,
}

#[derive(Serialize)]
struct Snippet<'a> {
    context: Option<&'a str>,
    code: &'a str,
    start_line: usize,
    highlight_start_offset: usize,
    highlight_end_offset: usize,
    values: [(); 0],
}

impl<'a> JsonDiagnostic<'a> {
    pub fn of(diagnostic: &'a Diagnostic) -> Self {
        let parts = &*diagnostic.0;
        let labels = parts.labels.iter().filter(|(_, text)| !text.is_empty());
        let labels = labels.map(|(span, text)| format!("{}: {text}", span.location()));
        let detail: Vec<String> = labels.chain(parts.notes.iter().chain(&parts.hint).cloned()).collect();
        Self {
            severity: if parts.severity == Severity::Warning { "warning" } else { "error" },
            code: diagnostic.code(),
            summary: &parts.summary,
            detail: detail.join("\n"),
            range: diagnostic.span().map(|span| JsonRange {
                filename: &span.source.name,
                start: point(span),
                end: point(&end_of(span)),
            }),
            snippet: diagnostic.span().and_then(snippet),
        }
    }
}

fn end_of(span: &Span) -> Span {
    span.source.span(Range::new(span.range.end, span.range.end))
}

fn point(span: &Span) -> Point {
    Point { line: span.line(), column: span.column(), byte: span.start() }
}

/// The whole lines of a span, unless any of them may hold a secret.
fn snippet(span: &Span) -> Option<Snippet<'_>> {
    let end = end_of(span);
    let lines = span.first_line().to(end.first_line());
    let code = span.source.text.get(lines.start..lines.end)?;
    (!span.source.is_secret(lines) && code.len() <= LONGEST_SNIPPET).then(|| Snippet {
        context: None,
        code,
        start_line: span.line(),
        highlight_start_offset: (span.start() - lines.start).min(code.len()),
        highlight_end_offset: (end.start() - lines.start).min(code.len()),
        values: [],
    })
}
