//! JSON text as a value.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::de::StrRead;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{self, Limit};
use crate::value::text::{excerpt, normalized};
use crate::value::{Number, NumberError, Text, Value};

/// Reads JSON into tuples, objects and primitives. An error's summary gives the line and column.
pub fn decode(text: &str) -> Result<Value, Diagnostic> {
    Ok(read(text, &Reading::default())?)
}

/// Like [`decode`], for the value at the start of a text that is [`without_lone_surrogates`].
pub fn decode_first(text: &str) -> Result<Value, Diagnostic> {
    Ok(Reading::default().value(&mut serde_json::Deserializer::from_str(text))?)
}

/// Like [`decode`], with the quirks of `jsondecode`: a stray closing bracket after the value ends the text,
/// and a key must be in NFC.
pub fn decode_argument(text: &str) -> Result<Value, Failure> {
    read(text, &Reading { has_quirks: true, ..Reading::default() })
}

pub enum Failure {
    Limit(Limit),
    Syntax(serde_json::Error),
}

impl From<Failure> for Diagnostic {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Limit(limit) => limit.into(),
            Failure::Syntax(error) => Diagnostic::error(Code::Argument, format!("this is not valid JSON: {error}")),
        }
    }
}

fn read(text: &str, reading: &Reading) -> Result<Value, Failure> {
    let text = without_lone_surrogates(text);
    let mut reader = serde_json::Deserializer::from_str(&text);
    let value = reading.value(&mut reader)?;
    match reader.end() {
        Err(error) if reading.has_quirks && matches!(byte_at(&text, &error), Some(b']' | b'}')) => Ok(value),
        end => end.map(|()| value).map_err(Failure::Syntax),
    }
}

fn byte_at(text: &str, error: &serde_json::Error) -> Option<u8> {
    text.split('\n').nth(error.line().checked_sub(1)?)?.as_bytes().get(error.column().checked_sub(1)?).copied()
}

/// Terraform reads half a surrogate pair as U+FFFD, where `serde_json` refuses it.
pub fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut next) = (Cow::Borrowed(text), 0);
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit_at(at) {
            Some(0xd800..0xdc00) if matches!(unit_at(at + 6), Some(0xdc00..0xe000)) => next = at + 12,
            Some(0xd800..0xe000) => mended.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    mended
}

#[derive(Default)]
struct Reading {
    has_quirks: bool,
    elements: Cell<usize>,
    /// The members of the objects under way, so that each object is allocated once, at its final size.
    members: RefCell<Vec<(Text, Value)>>,
    passed: Cell<Option<Limit>>,
}

impl Reading {
    fn value(&self, reader: &mut serde_json::Deserializer<StrRead>) -> Result<Value, Failure> {
        reader.disable_recursion_limit();
        let value = Decoder { depth: 0, reading: self }.deserialize(reader);
        value.map_err(|error| self.passed.get().map_or(Failure::Syntax(error), Failure::Limit))
    }
}

#[derive(Clone, Copy)]
struct Decoder<'a> {
    depth: usize,
    reading: &'a Reading,
}

impl Decoder<'_> {
    fn stop<E: de::Error>(self, limit: Limit) -> E {
        self.reading.passed.set(Some(limit));
        E::custom("over a limit")
    }

    fn inner(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    fn name<E: de::Error>(self, key: Text) -> Result<Text, E> {
        if key.is_ascii() {
            return Ok(key);
        }
        match normalized(key.clone()) {
            name if self.reading.has_quirks && name != key => {
                Err(E::custom(format!("the key {} is not in Unicode's composed form", excerpt(&key))))
            }
            name => Ok(name),
        }
    }

    fn number<E: de::Error>(self, parsed: Result<Number, NumberError>) -> Result<Value, E> {
        parsed.map(Value::Number).map_err(|error| match error {
            NumberError::OutOfRange => self.stop(Limit::Exponent),
            _ => E::custom("an exponent has too many digits"),
        })
    }
}

impl<'de> DeserializeSeed<'de> for Decoder<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<Value, D::Error> {
        let elements = self.reading.elements.replace(self.reading.elements.get() + 1);
        limits::check_depth(self.depth).and(limits::check_elements(elements)).map_err(|limit| self.stop(limit))?;
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Decoder<'_> {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::NULL)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Value, E> {
        Ok(truth.into())
    }

    fn visit_u64<E>(self, whole: u64) -> Result<Value, E> {
        Ok(Number::literal(whole.into()).into())
    }

    fn visit_i64<E>(self, whole: i64) -> Result<Value, E> {
        Ok(Number::literal(whole.into()).into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::string(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut reader: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = reader.next_element_seed(self.inner())? {
            items.push(item);
        }
        Ok(Value::tuple(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut reader: A) -> Result<Value, A::Error> {
        let first = self.reading.members.borrow().len();
        while let Some(key) = reader.next_key_seed(KeyReader)? {
            match key {
                Key::Name(name) => {
                    let member = (self.name(name)?, reader.next_value_seed(self.inner())?);
                    self.reading.members.borrow_mut().push(member);
                }
                Key::NumberFollows => return self.number(Number::parse(&reader.next_value::<String>()?)),
            }
        }
        let entries = self.reading.members.borrow_mut().drain(first..).collect();
        Value::distinct_object(entries).or_else(|entries| {
            match entries.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].1.ty() != pair[1].1.ty()) {
                Some(pair) => {
                    Err(de::Error::custom(format!("the key {} repeats with another type", excerpt(&pair[0].0))))
                }
                None => Ok(Value::object(entries)),
            }
        })
    }
}

enum Key {
    Name(Text),
    NumberFollows,
}

/// `serde_json` hands over the digits of a number as a map with one private key. Only a key from
/// the text honours a request for an option, so no document can pose as a number.
struct KeyReader;

impl<'de> DeserializeSeed<'de> for KeyReader {
    type Value = Key;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<Key, D::Error> {
        reader.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for KeyReader {
    type Value = Key;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a key")
    }

    fn visit_some<D: de::Deserializer<'de>>(self, reader: D) -> Result<Key, D::Error> {
        de::Deserialize::deserialize(reader).map(Key::Name)
    }

    fn visit_str<E>(self, _private_key: &str) -> Result<Key, E> {
        Ok(Key::NumberFollows)
    }
}
