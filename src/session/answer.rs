//! The value that the library gives.

use std::fmt;

use serde::ser::{Error, Serialize, Serializer};

use crate::limits::with_stack;
use crate::value::{self, Number};

/// The answer to an expression. Nothing about it gives away a sensitive part.
///
/// `Display` writes it as the console does. `Serialize` writes it as plain JSON would have it, and refuses a value
/// with a part that is unknown or sensitive.
#[derive(Clone)]
pub struct Value(pub(super) value::Value);

impl Value {
    /// Its type, as written after `type =`: `list(string)`.
    pub fn ty(&self) -> String {
        with_stack(|| self.0.ty().to_string())
    }

    /// Whether all of it is known.
    pub fn is_known(&self) -> bool {
        self.0.is_wholly_known()
    }

    /// Whether any of it is sensitive or ephemeral.
    pub fn is_sensitive(&self) -> bool {
        let marks = with_stack(|| self.0.deep_marks());
        marks.sensitive || marks.ephemeral
    }

    /// The elements of a list, set or tuple, or the values of a map or object in the order of their keys.
    /// A value that is unknown or sensitive as a whole has none.
    pub fn elements(&self) -> impl Iterator<Item = Value> {
        self.0.children().cloned().map(Self)
    }

    /// The keys of a map or object, each with its value. One that is unknown or sensitive as a whole has none.
    pub fn entries(&self) -> impl Iterator<Item = (&str, Value)> {
        self.0.entries().unwrap_or_default().iter().map(|(key, value)| (key.as_str(), Self(value.clone())))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&with_stack(|| self.0.console_text()))
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// Freeing a nested value recurses as deeply as making it did.
impl Drop for Value {
    fn drop(&mut self) {
        if self.0.bare().children().next().is_some() {
            with_stack(|| self.0 = value::Value::NULL);
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        with_stack(|| match &self.0 {
            value::Value::Null(_) => out.serialize_unit(),
            value::Value::Bool(truth) => out.serialize_bool(*truth),
            value::Value::Number(number) => serialize_number(number, out),
            value::Value::String(text) => out.serialize_str(text),
            value::Value::List(_) | value::Value::Set(_) | value::Value::Tuple(_) => out.collect_seq(self.elements()),
            value::Value::Map(_) | value::Value::Object(_) => out.collect_map(self.entries()),
            other if let value::Value::Type(ty) = other.bare() => out.collect_str(ty),
            other if !other.is_known() => Err(S::Error::custom("the value has a part that is unknown")),
            other => Err(S::Error::custom(format!("the value has a part that is {}", other.marks().adjective()))),
        })
    }
}

/// As a machine number where that loses no digit, and else in `serde_json`'s form for a number of any length.
fn serialize_number<S: Serializer>(number: &Number, out: S) -> Result<S::Ok, S::Error> {
    let text = value::Value::Number(number.clone()).console_text();
    match (number.to_i64(), text.parse::<f64>()) {
        (Some(whole), _) => out.serialize_i64(whole),
        (_, Ok(float)) if !number.is_whole() && float.to_string() == text => out.serialize_f64(float),
        _ => text
            .parse::<serde_json::Number>()
            .map_err(|_| S::Error::custom("the value has a part that is infinite"))?
            .serialize(out),
    }
}
