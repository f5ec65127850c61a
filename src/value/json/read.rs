//! JSON text as a value: `serde_json` checks the text, and [`build`] makes the value.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::build::{Failure, Keys, build};
use super::shapes::Shapes;
use crate::diagnostic::Diagnostic;
use crate::value::Value;

/// Reads JSON into tuples, objects and primitives. An error's summary gives the line and column.
pub fn decode(text: &str) -> Result<Value, Diagnostic> {
    serde_json::from_str::<IgnoredAny>(text).map_err(|error| explain(text, &error))?;
    decode_checked(text, &Shapes::default())
}

/// Like [`decode`], for the value at the start of a text that `serde_json` has already accepted.
pub fn decode_checked(text: &str, shapes: &Shapes) -> Result<Value, Diagnostic> {
    Ok(build(text, Keys::Composed, shapes)?)
}

/// Like [`decode`], with the quirks of `jsondecode`: a stray closing bracket after the value ends the text,
/// and a key must be in NFC.
pub fn decode_argument(text: &str) -> Result<Value, Failure> {
    let mut reader = serde_json::Deserializer::from_str(text);
    IgnoredAny::deserialize(&mut reader).map_err(|error| explain(text, &error))?;
    match reader.end() {
        Err(error) if !is_at_closing_bracket(text, &error) => Err(explain(text, &error)),
        _ => build(text, Keys::AlreadyComposed, &Shapes::default()),
    }
}

/// The first thing that is wrong, which may be a limit that the text passes before its mistake.
fn explain(text: &str, error: &serde_json::Error) -> Failure {
    let before = &text[..text.floor_char_boundary(position(text, error))];
    if let Err(limit @ Failure::Limit(_)) = build(before, Keys::Composed, &Shapes::default()) {
        return limit;
    }
    // In passing over a text, the library does not tell a trailing comma from other mistakes.
    let follows_comma = before.trim_ascii_end().ends_with(',');
    Failure::Invalid(match follows_comma && is_at_closing_bracket(text, error) {
        true => format!("trailing comma at line {} column {}", error.line(), error.column()),
        false => error.to_string(),
    })
}

fn is_at_closing_bracket(text: &str, error: &serde_json::Error) -> bool {
    error.is_syntax() && matches!(text.as_bytes().get(position(text, error)), Some(b']' | b'}'))
}

fn position(text: &str, error: &serde_json::Error) -> usize {
    let earlier_lines: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    earlier_lines + error.column().saturating_sub(1)
}
