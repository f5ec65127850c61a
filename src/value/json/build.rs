//! Makes a value of JSON text that is known to be valid.
//!
//! This is written by hand, as the `state` benchmark spends most of its time here. It trusts the grammar, which makes
//! it much faster than a `serde` visitor. A number also keeps all its digits.

use super::shapes::{Shape, Shapes};
use super::strings::unescaped;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{self, Limit};
use crate::value::text::{ByteSet, excerpt, normalized};
use crate::value::{Number, NumberError, Text, Value};

const BETWEEN_TOKENS: ByteSet = ByteSet::of(b" \t\r\n,:");
const INDENT: &[u8] = b"       ";
const NOT_PLAIN: ByteSet = ByteSet::of(b"\"\\").and(0..=0x1f).and(0x80..=0xff);
const IN_NUMBERS: ByteSet = ByteSet::of(b"0123456789+-.eE");
/// With fewer bytes left, an object's keys are unlikely to come often enough again.
const WORTH_LEARNING: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keys {
    Composed,
    /// A key that is not in NFC is an error.
    AlreadyComposed,
}

pub enum Failure {
    Limit(Limit),
    /// What is wrong, and at which line and column.
    Invalid(String),
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Failure> for Diagnostic {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Limit(limit) => limit.into(),
            Failure::Invalid(cause) => Diagnostic::error(Code::Argument, format!("this is not valid JSON: {cause}")),
        }
    }
}

/// The value that starts the text. A text that is cut short gives an error.
pub fn build(text: &str, keys: Keys, shapes: &Shapes) -> Result<Value, Failure> {
    Builder { text, rest: text, keys, shapes, elements: 0, members: Vec::new() }.value(0)
}

struct Builder<'a> {
    text: &'a str,
    rest: &'a str,
    keys: Keys,
    shapes: &'a Shapes,
    elements: usize,
    /// The members of the objects under way, so that each object is allocated once, at its final size.
    members: Vec<(Text, Value)>,
}

impl<'a> Builder<'a> {
    /// Moves to the next token, and gives its first byte.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        let mut rest = self.rest.as_bytes();
        while let [byte, after @ ..] = rest
            && BETWEEN_TOKENS.has(*byte)
        {
            rest = after.strip_prefix(INDENT).unwrap_or(after);
        }
        self.advance(self.rest.len() - rest.len());
        rest.first().copied()
    }

    #[inline(always)]
    fn advance(&mut self, bytes: usize) {
        self.rest = self.rest.get(bytes..).unwrap_or_default();
    }

    #[inline(always)]
    fn value(&mut self, depth: usize) -> Result<Value, Failure> {
        limits::check_depth(depth).and(limits::check_elements(self.elements))?;
        self.elements += 1;
        match self.peek() {
            Some(b'"') if let Some(text) = self.plain_string() => Ok(Value::String(text.into())),
            Some(b'"') => self.other_string().map(Value::string),
            Some(b'{') => self.object(depth + 1),
            Some(b'[') => self.tuple(depth + 1),
            Some(b't') => Ok(self.word("true", true.into())),
            Some(b'f') => Ok(self.word("false", false.into())),
            Some(b'n') => Ok(self.word("null", Value::NULL)),
            _ => self.number(),
        }
    }

    fn word(&mut self, word: &str, value: Value) -> Value {
        self.advance(word.len());
        value
    }

    fn number(&mut self) -> Result<Value, Failure> {
        let digits;
        (digits, self.rest) = self.rest.split_at(IN_NUMBERS.run_in(self.rest));
        Number::parse(digits).map(Value::Number).map_err(|error| match error {
            NumberError::OutOfRange => Limit::Exponent.into(),
            _ => self.refuse("an exponent has too many digits"),
        })
    }

    #[inline(always)]
    fn plain_string(&mut self) -> Option<&'a str> {
        let text;
        (text, self.rest) = split_plain(self.rest)?;
        Some(text)
    }

    fn other_string(&mut self) -> Result<String, Failure> {
        let (text, length) = unescaped(self.rest).map_err(|_| self.refuse("a string is malformed"))?;
        self.advance(length);
        Ok(text)
    }

    #[inline(never)]
    fn tuple(&mut self, depth: usize) -> Result<Value, Failure> {
        let mut items = Vec::new();
        self.advance(1);
        while self.peek() != Some(b']') {
            items.push(self.value(depth)?);
        }
        self.advance(1);
        Ok(Value::tuple(items))
    }

    #[inline(never)]
    fn object(&mut self, depth: usize) -> Result<Value, Failure> {
        let first = self.members.len();
        self.advance(1);
        self.peek();
        let shape = split_plain(self.rest).and_then(|(key, _)| self.shapes.starting_with(key));
        if let Some(shape) = &shape
            && let Some(object) = self.object_like(shape, depth)?
        {
            return Ok(object);
        }
        while self.peek() != Some(b'}') {
            let member = (self.key()?, self.value(depth)?);
            self.members.push(member);
        }
        self.advance(1);
        let members = self.members.split_off(first);
        let is_plain = |(key, _): &(Text, Value)| NOT_PLAIN.gap_in(key) == key.len();
        if shape.is_none() && self.rest.len() > WORTH_LEARNING && members.iter().all(is_plain) {
            self.shapes.learn(&members);
        }
        Value::distinct_object(members).or_else(|entries| {
            match entries.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].1.ty() != pair[1].1.ty()) {
                Some(pair) => Err(self.refuse(&format!("the key {} repeats with another type", excerpt(&pair[0].0)))),
                None => Ok(Value::object(entries)),
            }
        })
    }

    /// If the keys turn out to differ, what was read is left among the members under way.
    #[inline(always)]
    fn object_like(&mut self, shape: &Shape, depth: usize) -> Result<Option<Value>, Failure> {
        let (mut entries, mut read) = (shape.blank(), 0);
        while let Some((key, value)) = shape.places.get(read).map(|place| &mut entries[*place])
            && self.takes_key(key)
        {
            (*value, read) = (self.value(depth)?, read + 1);
        }
        if read == entries.len() && self.peek() == Some(b'}') {
            self.advance(1);
            return Ok(Some(Value::sorted_object(entries)));
        }
        self.members.extend(shape.places[..read].iter().map(|place| entries[*place].clone()));
        Ok(None)
    }

    #[inline(always)]
    fn takes_key(&mut self, key: &str) -> bool {
        self.peek();
        let Some((quoted, after)) = self.rest.split_at_checked(key.len() + 2) else { return false };
        let is_next = matches!(quoted.as_bytes(), [b'"', name @ .., b'"'] if name.iter().copied().eq(key.bytes()));
        if is_next {
            self.rest = after;
        }
        is_next
    }

    #[inline(always)]
    fn key(&mut self) -> Result<Text, Failure> {
        self.plain_string().map_or_else(|| self.other_key(), |key| Ok(key.into()))
    }

    fn other_key(&mut self) -> Result<Text, Failure> {
        let written = self.other_string()?;
        let key = normalized(written.as_str());
        if self.keys == Keys::AlreadyComposed && key != written {
            return Err(self.refuse(&format!("the key {} is not in Unicode's composed form", excerpt(&written))));
        }
        Ok(key)
    }

    #[cold]
    fn refuse(&self, cause: &str) -> Failure {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let (line, column) = (read.split('\n').count(), read.rsplit('\n').next().map_or(0, str::len));
        Failure::Invalid(format!("{cause} at line {line} column {column}"))
    }
}

/// The string that starts the text, if it is ASCII with no escape, and what follows it.
#[inline(always)]
fn split_plain(text: &str) -> Option<(&str, &str)> {
    let opened = text.strip_prefix('"')?;
    let (plain, rest) = opened.split_at(NOT_PLAIN.gap_in(opened));
    Some((plain, rest.strip_prefix('"')?))
}
