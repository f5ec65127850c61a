//! The one pass over the JSON of a state, a plan or schemas.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::typed_json::range_of;

/// The library's own message is not used, as it may quote the text.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str, kind: &str) -> Result<T, String> {
    if text.starts_with('\u{feff}') {
        return Err("it starts with a byte order mark, which Terraform refuses".to_owned());
    }
    serde_json::from_str(text).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        match error.classify() {
            Category::Eof => format!("it is truncated: the JSON stops short at line {line}"),
            Category::Data => format!("line {line}, column {column} is not as {kind} has it"),
            _ => format!("it is not valid JSON at line {line}, column {column}"),
        }
    })
}

/// An object that is passed over, but for its first key. As a `RawValue`, the library would scan it twice.
#[derive(Default)]
pub struct Skimmed<'a> {
    first_key: Option<&'a RawValue>,
}

impl<'de: 'a, 'a> Deserialize<'de> for Skimmed<'a> {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_map(Self::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Skimmed<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut reader: A) -> Result<Self, A::Error> {
        while let Some((key, IgnoredAny)) = reader.next_entry()? {
            self.first_key.get_or_insert(key);
        }
        Ok(self)
    }
}

impl Skimmed<'_> {
    /// `None` if the object is empty.
    pub fn start_in(&self, text: &str) -> Option<usize> {
        self.first_key.and_then(|key| text[..range_of(key, text).start].rfind('{'))
    }
}
