//! Hides what may be a secret in text that does not parse, and so cannot say which of its lines are.

use crate::diagnostic::{Range, Span};

/// One word is enough: one that marks a value, or a module call, whose arguments may feed sensitive variables.
pub fn conceal_if_suspect(span: Span) {
    let text = span.text();
    let is_marking = ["sensitive", "ephemeral"].iter().any(|word| text.contains(word));
    let is_call = text.contains("\"module\"") || text.lines().any(|line| opens(line.trim_start(), "module"));
    if is_marking || is_call {
        span.conceal();
    }
}

/// Going by the layout alone: between the nearest lines that open a block in the margin. If in doubt, it is wider.
pub fn enclosing_block(span: &Span) -> Span {
    const KINDS: [&str; 8] = ["variable", "output", "module", "locals", "resource", "data", "provider", "terraform"];
    let text = &span.source.text;
    let line_starts = text.match_indices('\n').map(|(at, _)| at + 1);
    let headers = line_starts.filter(|&at| KINDS.iter().any(|kind| opens(&text[at..], kind)));
    let (before, after): (Vec<usize>, Vec<usize>) = headers.partition(|&at| at <= span.range.start);
    span.source.span(Range::new(before.last().map_or(0, |&at| at), after.first().map_or(text.len(), |&at| at)))
}

/// Whether the text starts like the header of a block of this kind, rather than like an argument or a reference.
fn opens(text: &str, kind: &str) -> bool {
    let Some(rest) = text.trim_start_matches('\u{feff}').strip_prefix(kind) else { return false };
    let header = rest.split(['\n', '=']).next().unwrap_or_default();
    header.starts_with([' ', '\t', '"', '{']) && header.contains('{')
}
