//! Reads text by its words and layout alone, for when it does not parse.

use crate::diagnostic::{Range, Span};
use crate::value::text::continues_identifier;

/// How the names of secret attributes usually end, for when no schema says which they are.
const TELLING_ENDS: [&str; 9] = [
    "password",
    "passphrase",
    "secret",
    "secret_string",
    "token",
    "private_key",
    "private_key_pem",
    "secret_key",
    "access_key",
];

/// Each word, with what follows it past blank space and the end of a `"word"` or `["word"]`.
pub fn words(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(|c| !continues_identifier(c)).filter(|word| !word.is_empty()).map(move |word| {
        let end = word.as_ptr().addr() - text.as_ptr().addr() + word.len();
        (word, text[end..].trim_start_matches(['"', ']']).trim_start())
    })
}

/// Whether the text gives this argument anything but `false`.
pub fn switches_on(text: &str, argument: &str) -> bool {
    let is_on = |rest: &str| rest.strip_prefix(['=', ':']).is_some_and(|rest| !rest.trim_start().starts_with("false"));
    words(text).any(|(word, rest)| word == argument && is_on(rest))
}

/// Whether the text gives an attribute that is named like a secret anything but a plain reference.
pub fn sets_telling_name(text: &str) -> bool {
    let is_telling = |word: &str| TELLING_ENDS.iter().any(|end| word.to_lowercase().ends_with(end));
    let may_be_literal = |rest: &str| {
        let value = rest.trim_start().lines().next().unwrap_or_default().trim_end();
        !(value.contains('.') && value.chars().all(|c| c == '.' || continues_identifier(c)))
    };
    words(text).any(|(word, rest)| rest.strip_prefix(['=', ':']).is_some_and(may_be_literal) && is_telling(word))
}

/// The stretches between the lines that open a block in the margin. If in doubt, one is wider than its block.
pub fn blocks(file: &Span) -> Vec<Span> {
    const KINDS: [&str; 9] =
        ["variable", "output", "module", "locals", "resource", "data", "ephemeral", "provider", "terraform"];
    let text = &file.source.text;
    let line_starts = text.match_indices('\n').map(|(at, _)| at + 1);
    let headers = line_starts.filter(|&at| KINDS.iter().any(|kind| opens(&text[at..], kind)));
    let edges: Vec<usize> = [0].into_iter().chain(headers).chain([text.len()]).collect();
    edges.windows(2).map(|edge| file.source.span(Range::new(edge[0], edge[1]))).collect()
}

/// The first label of each block of this kind that the text seems to open.
pub fn labels<'a>(text: &'a str, kind: &'a str) -> impl Iterator<Item = &'a str> {
    let headers = text.lines().map(|line| line.trim_start_matches('\u{feff}').trim_start());
    let headers = headers.filter(move |line| opens(line, kind) || line.starts_with(&format!("{kind} \"")));
    headers.map(|header| words(header).nth(1).map_or("", |(label, _)| label))
}

/// Whether the text starts like the header of a block of this kind, rather than like an argument or a reference.
fn opens(text: &str, kind: &str) -> bool {
    let Some(rest) = text.strip_prefix(kind) else { return false };
    let header = rest.split(['\n', '=']).next().unwrap_or_default();
    header.starts_with([' ', '\t', '"', '{']) && header.contains('{')
}
