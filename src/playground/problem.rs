//! Errors and warnings, with their places as an editor counts them.

use std::path::Path;

use serde::Serialize;

use super::setup::TOP;
use super::text::utf16_length;
use crate::diagnostic::{Diagnostic, Span};
use crate::host::{cleaned, with_slashes};

#[derive(Serialize)]
pub struct Problem {
    severity: &'static str,
    code: &'static str,
    summary: String,
    details: Vec<String>,
    report: String,
    place: Option<Place>,
}

#[derive(Serialize)]
struct Place {
    path: String,
    from: (usize, usize),
    to: (usize, usize),
}

/// `root` is the root module's folder, which files are named from.
pub fn problems(diagnostics: &[Diagnostic], root: &Path) -> Vec<Problem> {
    let place = |span: &Span| Place {
        path: page_path(root, &span.source.name),
        from: position(span, span.range.start),
        to: position(span, span.range.end),
    };
    let problem = |diagnostic: &Diagnostic| Problem {
        severity: if diagnostic.is_warning() { "warning" } else { "error" },
        code: diagnostic.code(),
        summary: diagnostic.summary().to_owned(),
        details: diagnostic.details().map(str::to_owned).collect(),
        report: diagnostic.to_string(),
        place: diagnostic.span().filter(|span| !span.source.name.starts_with('<')).map(place),
    };
    diagnostics.iter().map(problem).collect()
}

/// What the page calls a file or a folder: its path from the top.
pub fn page_path(root: &Path, name: &str) -> String {
    let path = cleaned(&with_slashes(&root.join(name)));
    path.strip_prefix(TOP).unwrap_or(&path).trim_start_matches('/').to_owned()
}

/// The line from 1, and the column in UTF-16 units from 0.
fn position(span: &Span, at: usize) -> (usize, usize) {
    let before = &span.source.text[..span.source.text.floor_char_boundary(at)];
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    (1 + memchr::memchr_iter(b'\n', before.as_bytes()).count(), utf16_length(&before[line_start..]))
}
