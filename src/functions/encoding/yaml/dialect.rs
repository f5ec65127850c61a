//! The few places where Terraform's YAML syntax is not libyaml's.

use std::borrow::Cow;

use super::fault;
use super::libyaml::{Event, Kind, Parser, Style};
use crate::eval::function::Outcome;

/// A text that is ready for libyaml.
///
/// Terraform takes `\'` as an escape and `[a:, b]` as two strings, which libyaml refuses, and it keeps a byte order
/// mark at the start of a later line. So `_` and a marker go after the backslash or colon, or before the mark.
/// That is valid in any kind of scalar, and comes out of the result.
pub struct Padded<'a> {
    text: Cow<'a, str>,
    marker: Option<char>,
}

impl<'a> Padded<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = crate::syntax::without_mark(text);
        let mut places = text
            .match_indices([',', '[', ']', '{', '}', '\'', '\u{feff}'])
            .map(|(at, _)| at)
            .filter(|at| needs_pad(text, *at))
            .peekable();
        let Some(marker) = places.peek().and_then(|_| unused_character(text)) else {
            return Self { text: text.into(), marker: None };
        };
        let (mut padded, mut copied) = (String::new(), 0);
        for at in places {
            padded.push_str(&text[copied..at]);
            padded.extend(['_', marker]);
            copied = at;
        }
        Self { text: (padded + &text[copied..]).into(), marker: Some(marker) }
    }

    pub fn events(&self) -> Events<'_> {
        Events { parser: Parser::new(&self.text), padded: self, flow_depth: 0 }
    }
}

fn needs_pad(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    match after.chars().next() {
        Some('\'') => before.ends_with('\\'),
        Some('\u{feff}') => before.ends_with(super::ends_line),
        // After a quote or a bracket, the colon is the one between a key and its value.
        _ => before
            .strip_suffix(':')
            .is_some_and(|key| !key.trim_end().ends_with(['"', '\'', ']', '}', '[', '{', ',', '?'])),
    }
}

/// One of Unicode's non-characters that the text neither holds nor spells as an escape.
fn unused_character(text: &str) -> Option<char> {
    let lower = text.to_ascii_lowercase();
    ('\u{fdd0}'..='\u{fdef}').find(|c| !text.contains(*c) && !lower.contains(&format!("{:x}", u32::from(*c))))
}

pub struct Events<'a> {
    parser: Parser<'a>,
    padded: &'a Padded<'a>,
    flow_depth: usize,
}

impl Events<'_> {
    pub fn next_event(&mut self) -> Outcome<Event> {
        let mut event = self.parser.next_event()?;
        if let Some(cause) = self.objection(&event) {
            return Err(fault(event.line, cause));
        }
        match (&mut event.kind, self.padded.marker) {
            (Kind::SequenceStart { is_flow: true } | Kind::MappingStart { is_flow: true }, _) => self.flow_depth += 1,
            (Kind::End, _) => self.flow_depth = self.flow_depth.saturating_sub(1),
            (Kind::Scalar(text, _), Some(marker)) => *text = without_pads(text, marker),
            _ => {}
        }
        Ok(event)
    }

    /// Why Terraform refuses what libyaml has accepted.
    fn objection(&self, event: &Event) -> Option<&'static str> {
        let written = self.padded.text.get(event.bytes.clone()).unwrap_or_default();
        match &event.kind {
            Kind::DocumentStart { minor_version: Some(2..) } => Some("`%YAML` may only name version 1.1"),
            Kind::Scalar(_, Style::DoubleQuoted) if escapes_slash(written) => Some(r"`\/` is not an escape; write `/`"),
            Kind::Scalar(text, Style::Plain) if self.flow_depth > 0 => {
                let is_bare_tag = text.is_empty() && written.rsplit(char::is_whitespace).next()?.starts_with('!');
                if is_bare_tag && self.padded.text.get(event.bytes.end..)?.starts_with(',') {
                    return Some("a tag needs a space after it");
                }
                text.contains('?').then_some("a string with `?` needs quotes inside `[ ]` or `{ }`")
            }
            _ => None,
        }
    }
}

fn escapes_slash(written: &str) -> bool {
    written.contains("\\/") && written.split("\\\\").any(|piece| piece.contains("\\/"))
}

/// The character before each marker is the pad's `_`, or what `\_` stands for.
fn without_pads(text: &str, marker: char) -> String {
    let mut clean = String::with_capacity(text.len());
    for c in text.chars() {
        if c == marker {
            clean.pop();
        } else {
            clean.push(c);
        }
    }
    clean
}
