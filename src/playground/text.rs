//! What can be said of a text without evaluating it.

use serde_json::{Value as Json, json};

use crate::diagnostic::Source;
use crate::highlight::{Role, answer_pieces, roles};
use crate::session::{Cursor, Entries};
use crate::syntax::{pieces, without_mark};
use crate::transcript::Transcript;

pub fn utf16_length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

pub fn colour(text: &str, is_answer: bool) -> Json {
    let pieces = if is_answer { answer_pieces(text) } else { pieces(text) };
    let (mut bytes, mut units) = (0, 0);
    let mut advance = |to: usize| {
        units += utf16_length(&text[std::mem::replace(&mut bytes, to)..to]);
        units
    };
    let stretches = roles(text, &pieces).filter_map(|(_, range, role)| {
        let name = match role? {
            Role::Text => "text",
            Role::Constant => "constant",
            Role::Comment => "comment",
            Role::Called => "called",
            Role::Keyword => "keyword",
            Role::Placeholder => "placeholder",
        };
        Some(json!([name, advance(range.start), advance(range.end)]))
    });
    stretches.collect()
}

pub fn split(text: &str) -> Json {
    let entries: Vec<String> = Entries::split("", text).iter().map(|entry| entry.text.clone()).collect();
    json!({ "entries": entries, "isComplete": Entries::is_complete(text) })
}

pub fn signature(before: &str) -> Json {
    json!(Cursor::after(before).call().map(|(function, _)| function.signature()))
}

/// A transcript's entries, with each stretch of narration between them as an entry that is only comments.
pub fn read_transcript(name: &str, text: &str) -> Result<Vec<String>, String> {
    let source = Source::new(name, text);
    let transcript = Transcript::parse(&source).map_err(|error| {
        let place = error.position().map(|position| format!("line {}: ", position.line)).unwrap_or_default();
        [place + error.summary()].into_iter().chain(error.details().map(str::to_owned)).collect::<Vec<_>>().join("; ")
    })?;
    let comments = |narration: &str| {
        let lines = without_mark(narration).trim().lines();
        lines.map(|line| if line.trim().is_empty() { "#" } else { line }).collect::<Vec<_>>().join("\n")
    };
    let mut entries = Vec::new();
    for step in &transcript.steps {
        entries.push(comments(step.narration));
        entries.extend(Entries::typed(&step.entry).iter().map(|entry| entry.text.trim_end().to_owned()));
    }
    entries.push(comments(transcript.ending));
    entries.retain(|entry| !entry.is_empty());
    Ok(entries)
}
