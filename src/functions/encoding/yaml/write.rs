//! A value to YAML text.
//!
//! Terraform writes a small part of YAML, and the answer must match to the byte. libyaml's emitter cannot
//! be made to: it prints the characters above U+FFFF that Terraform escapes, and so folds lines elsewhere.

use std::fmt::Write;

use super::ends_line;
use crate::eval::function::{CallError, Outcome};
use crate::limits::{self, Limit};
use crate::value::Value;

const INDENT: usize = 2;
const FOLD_AFTER_COLUMN: usize = 80;
const LONGEST_INLINE_KEY: usize = 128;

pub fn document(value: &Value) -> Outcome<String> {
    let mut writer = Writer::default();
    writer.value(value, Place::Root, 0)?;
    writer.start_line(0)?;
    if matches!(value, Value::Null(_) | Value::Bool(_) | Value::Number(_)) {
        writer.out.push_str("...\n");
    }
    Ok(writer.out)
}

/// What stands before a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Root,
    /// `-`, `?` or a lone `:`, on whose line a collection may start.
    AfterSign,
    AfterKey,
}

#[derive(Default)]
struct Writer {
    out: String,
    /// In characters.
    column: usize,
}

impl Writer {
    /// `outer` is the indent of the collection that holds the value.
    fn value(&mut self, value: &Value, place: Place, outer: usize) -> Outcome<()> {
        if value.children().next().is_some() {
            return self.collection(value, place, outer);
        }
        if place != Place::Root {
            self.ascii(" ");
        }
        match value {
            Value::String(text) => self.string(text, outer + INDENT)?,
            Value::Null(_) => self.ascii("null"),
            Value::Bool(truth) => self.ascii(if *truth { "true" } else { "false" }),
            Value::Number(number) => self.ascii(&number.to_string()),
            Value::List(_) | Value::Set(_) | Value::Tuple(_) => self.ascii("[]"),
            Value::Map(_) | Value::Object(_) => self.ascii("{}"),
            _ => return Err(CallError::argument(0, format!("holds {}, which YAML lacks", value.phrase()))),
        }
        Ok(())
    }

    fn collection(&mut self, value: &Value, place: Place, outer: usize) -> Outcome<()> {
        let is_level = place == Place::Root || (place == Place::AfterKey && value.items().is_some());
        let indent = if is_level { outer } else { outer + INDENT };
        for (position, child) in value.children().enumerate() {
            if position == 0 && place == Place::AfterSign {
                self.ascii(" ");
            } else {
                self.start_line(indent)?;
            }
            let place = match value.entries() {
                Some(entries) => self.key(&entries[position].0, indent)?,
                None => self.sign("-"),
            };
            self.value(child, place, indent)?;
        }
        Ok(())
    }

    fn key(&mut self, key: &str, indent: usize) -> Result<Place, Limit> {
        if key.len() <= LONGEST_INLINE_KEY && !key.contains(ends_line) {
            self.quoted(key, None)?;
            self.ascii(":");
            return Ok(Place::AfterKey);
        }
        self.ascii("? ");
        self.string(key, indent + INDENT)?;
        self.start_line(indent)?;
        Ok(self.sign(":"))
    }

    fn sign(&mut self, sign: &str) -> Place {
        self.ascii(sign);
        Place::AfterSign
    }

    fn string(&mut self, text: &str, indent: usize) -> Result<(), Limit> {
        let suits_block = text.contains('\n')
            && text.chars().all(is_printable)
            && !text.split(ends_line).any(|line| line.ends_with(' '));
        if suits_block { self.block(text, indent) } else { self.quoted(text, Some(indent)) }
    }

    fn block(&mut self, text: &str, indent: usize) -> Result<(), Limit> {
        self.ascii(if text.starts_with(|c| c == ' ' || ends_line(c)) { "|2" } else { "|" });
        self.ascii(match text.strip_suffix(ends_line) {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with(ends_line) => "+",
            Some(_) => "",
        });
        self.start_line(0)?;
        for line in text.split_inclusive(ends_line) {
            if !line.starts_with(ends_line) {
                self.start_line(indent)?;
            }
            self.out.push_str(line);
            self.column = if line.ends_with(ends_line) { 0 } else { indent + line.chars().count() };
        }
        Ok(())
    }

    /// With an indent for them, long lines are folded.
    fn quoted(&mut self, text: &str, fold_indent: Option<usize>) -> Result<(), Limit> {
        let escapes_all = text.starts_with('\u{feff}');
        self.ascii("\"");
        for (at, c) in text.char_indices() {
            let may_fold = || at > 0 && at + 1 < text.len() && !text[..at].ends_with(' ');
            match fold_indent {
                _ if escapes_all || matches!(c, '"' | '\\') || ends_line(c) || !is_printable(c) => self.escape(c)?,
                Some(indent) if c == ' ' && self.column > FOLD_AFTER_COLUMN && may_fold() => {
                    self.start_line(indent)?;
                    self.ascii(if text[at + 1..].starts_with(' ') { "\\" } else { "" });
                }
                _ => {
                    self.out.push(c);
                    self.column += 1;
                }
            }
        }
        self.ascii("\"");
        Ok(())
    }

    fn escape(&mut self, c: char) -> Result<(), Limit> {
        const NAMED: &str = "\0\u{7}\u{8}\t\n\u{b}\u{c}\r\u{1b}\"\\\u{85}\u{a0}\u{2028}\u{2029}";
        let name = NAMED.chars().zip("0abtnvfre\"\\N_LP".chars()).find(|(named, _)| *named == c);
        let start = self.out.len();
        let _ = match (name, u32::from(c)) {
            (Some((_, name)), _) => write!(self.out, "\\{name}"),
            (None, code @ ..0x100) => write!(self.out, "\\x{code:02X}"),
            (None, code @ ..0x1_0000) => write!(self.out, "\\u{code:04X}"),
            (None, code) => write!(self.out, "\\U{code:08X}"),
        };
        self.column += self.out.len() - start;
        limits::check_text(self.out.len())
    }

    fn ascii(&mut self, text: &str) {
        self.out.push_str(text);
        self.column += text.len();
    }

    fn start_line(&mut self, indent: usize) -> Result<(), Limit> {
        if self.column > 0 {
            self.out.push('\n');
        }
        self.out.extend(std::iter::repeat_n(' ', indent));
        self.column = indent;
        limits::check_text(self.out.len())
    }
}

fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && c != '\u{feff}'
}
