//! A value as JSON text.

use std::fmt::Write;

use crate::value::text::ByteSet;
use crate::value::{Path, Text, Value};

/// Later gaps are only counted, as their paths could dwarf the value.
pub const GAPS_WITH_PATHS: usize = 10;

/// A part of a value that JSON cannot hold.
#[derive(Debug)]
pub struct Gap {
    pub path: Path,
    /// `unknown`, `sensitive`, `ephemeral`, `infinite` or `a type`.
    pub reason: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escapes {
    /// Only what JSON demands.
    Minimal,
    /// Also `<`, `>`, `&`, U+2028 and U+2029, as `jsonencode` does.
    Html,
}

/// Compact JSON, with `null` in the place of each gap.
pub fn encode(value: &Value, escapes: Escapes) -> (String, Vec<Gap>) {
    let mut encoder = Encoder { out: String::with_capacity(value.rough_length()), gaps: Vec::new(), escapes };
    encoder.value(value);
    (encoder.out, encoder.gaps)
}

struct Encoder {
    out: String,
    gaps: Vec<Gap>,
    escapes: Escapes,
}

impl Encoder {
    #[inline(always)]
    fn value(&mut self, value: &Value) {
        match value {
            Value::Null(_) => self.out.push_str("null"),
            Value::Bool(truth) => self.out.push_str(if *truth { "true" } else { "false" }),
            Value::Number(number) if number.is_infinite() => self.gap("infinite"),
            Value::Number(number) => number.with_text(|text| self.out.push_str(text)),
            Value::String(text) => self.string(text),
            Value::List(items) | Value::Set(items) | Value::Tuple(items) => self.items(value, items),
            Value::Map(entries) | Value::Object(entries) => self.entries(value, entries),
            Value::Marked(marked) if value.is_known() => self.gap(marked.marks.adjective()),
            Value::Marked(_) | Value::Unknown(_) => self.gap("unknown"),
            Value::Type(_) => self.gap("a type"),
        }
    }

    #[cold]
    fn gap(&mut self, reason: &'static str) {
        self.out.push_str("null");
        self.gaps.push(Gap { path: Path::default(), reason });
    }

    fn items(&mut self, owner: &Value, items: &[Value]) {
        self.out.push('[');
        for (position, item) in items.iter().enumerate() {
            if position > 0 {
                self.out.push(',');
            }
            self.part(owner, position, item);
        }
        self.out.push(']');
    }

    fn entries(&mut self, owner: &Value, entries: &[(Text, Value)]) {
        self.out.push('{');
        for (position, (key, value)) in entries.iter().enumerate() {
            if position > 0 {
                self.out.push(',');
            }
            self.string(key);
            self.out.push(':');
            self.part(owner, position, value);
        }
        self.out.push('}');
    }

    #[inline(always)]
    fn part(&mut self, owner: &Value, position: usize, part: &Value) {
        let earlier_gaps = self.gaps.len();
        self.value(part);
        if self.gaps.len() > earlier_gaps {
            let gaps = self.gaps.iter_mut().take(GAPS_WITH_PATHS).skip(earlier_gaps);
            gaps.for_each(|gap| gap.path.0.insert(0, owner.step_to(position)));
        }
    }

    #[inline(always)]
    fn string(&mut self, text: &str) {
        // 0xe2 starts U+2028 and U+2029.
        const SUSPECT: ByteSet = ByteSet::of(b"\"\\<>&\xe2").and(0..=0x1f);
        self.out.push('"');
        if SUSPECT.gap_in(text) == text.len() {
            self.out.push_str(text)
        } else {
            self.escaped(text)
        }
        self.out.push('"');
    }

    #[inline(never)]
    fn escaped(&mut self, text: &str) {
        let html = self.escapes == Escapes::Html;
        let is_escaped = |c: char| match c {
            '"' | '\\' | ..' ' => true,
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => html,
            _ => false,
        };
        let mut written = 0;
        for (at, c) in text.char_indices().filter(|(_, c)| is_escaped(*c)) {
            self.out.push_str(&text[written..at]);
            written = at + c.len_utf8();
            match c {
                '"' => self.out.push_str("\\\""),
                '\\' => self.out.push_str("\\\\"),
                '\u{8}' => self.out.push_str("\\b"),
                '\u{c}' => self.out.push_str("\\f"),
                '\n' => self.out.push_str("\\n"),
                '\r' => self.out.push_str("\\r"),
                '\t' => self.out.push_str("\\t"),
                _ => write!(self.out, "\\u{:04x}", u32::from(c)).unwrap_or_default(),
            }
        }
        self.out.push_str(&text[written..]);
    }
}
