//! Makes a value of JSON text that is known to be valid.
//!
//! This is written by hand, as the `state` benchmark spends most of its time here. It trusts the grammar, which makes
//! it much faster than a `serde` visitor. A number also keeps all its digits.

use super::shapes::{Shape, Shapes};
use super::strings::{split_plain, unescaped};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{self, Limit};
use crate::value::text::{ByteSet, excerpt, normalized};
use crate::value::{Number, NumberError, Text, Value};

const BETWEEN_TOKENS: ByteSet = ByteSet::of(b" \t\r\n,:");
const INDENT: &[u8] = b"       ";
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
        self.advance(1);
        let (first, inside) = (self.members.len(), self.rest);
        self.peek();
        let opening = split_plain(self.rest).map(|(_, after)| start_of(inside, after));
        let shape = opening.and_then(|opening| self.shapes.opening_with(opening));
        self.rest = inside;
        match shape {
            Some(shape) => self.object_like(&shape, depth)?.map_or_else(|| self.other_object(first, None, depth), Ok),
            None => self.other_object(first, opening, depth),
        }
    }

    /// The rest of an object whose members start at `first`. With an opening, its shape may be learnt.
    #[inline(never)]
    fn other_object(&mut self, first: usize, opening: Option<&str>, depth: usize) -> Result<Value, Failure> {
        let opening = opening.filter(|_| self.rest.len() > WORTH_LEARNING && self.shapes.has_room());
        let (mut leads, mut before) = (Vec::new(), self.rest);
        while self.peek() != Some(b'}') {
            let key = self.key()?;
            self.peek();
            leads.extend(opening.map(|_| start_of(before, self.rest)));
            let value = self.value(depth)?;
            self.members.push((key, value));
            before = self.rest;
        }
        self.advance(1);
        let members = self.members.split_off(first);
        opening.inspect(|opening| self.shapes.learn(opening, &members, &leads));
        Value::distinct_object(members).or_else(|entries| {
            match entries.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].1.ty() != pair[1].1.ty()) {
                Some(pair) => Err(self.refuse(&format!("the key {} repeats with another type", excerpt(&pair[0].0)))),
                None => Ok(Value::object(entries)),
            }
        })
    }

    /// If the layout turns out to differ, what was read is left among the members under way.
    #[inline(always)]
    fn object_like(&mut self, shape: &Shape, depth: usize) -> Result<Option<Value>, Failure> {
        let (mut entries, mut read) = (shape.blank(), 0);
        limits::check_depth(depth)?;
        for member in &shape.members {
            let Some(rest) = self.rest.strip_prefix(&*member.lead) else { break };
            (self.rest, read) = (rest, read + 1);
            match &mut entries[member.place].1 {
                Value::String(slot) if let Some(text) = self.plain_string() => {
                    self.elements += 1;
                    // A short text is written in place, as moving it just after it is made stalls the processor.
                    if text.len() <= Text::INLINE_LIMIT { slot.push_str(text) } else { *slot = text.into() }
                }
                slot => *slot = self.value(depth)?,
            }
        }
        if read == entries.len() && self.peek() == Some(b'}') {
            self.advance(1);
            return Ok(Some(Value::sorted_object(entries)));
        }
        self.members.extend(shape.members[..read].iter().map(|member| entries[member.place].clone()));
        Ok(None)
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
        let read = start_of(self.text, self.rest);
        let (line, column) = (read.split('\n').count(), read.rsplit('\n').next().map_or(0, str::len));
        Failure::Invalid(format!("{cause} at line {line} column {column}"))
    }
}

/// What stands in the text before `rest`, which is its end.
fn start_of<'a>(text: &'a str, rest: &str) -> &'a str {
    &text[..text.len() - rest.len()]
}
