//! The language's `==`, and Rust's, which compares two values as data.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::{Facts, Type, Unknown, Value, set_key};

impl Value {
    /// What `==` answers for two values with no marks in them. `None` is unknown.
    pub fn equals(&self, other: &Value) -> Option<bool> {
        match (self, other) {
            (Value::Unknown(_), Value::Unknown(_)) => None,
            (Value::Unknown(unknown), known) | (known, Value::Unknown(unknown)) => {
                (!could_be(unknown, known)).then_some(false)
            }
            (Value::Null(_), _) | (_, Value::Null(_)) => Some(self.is_null() && other.is_null()),
            (Value::Set(a), Value::Set(b)) if self.is_wholly_known() && other.is_wholly_known() => {
                Some(self == other && a.iter().map(set_key).eq(b.iter().map(set_key)))
            }
            _ if self.is_wholly_known() && other.is_wholly_known() => Some(self == other),
            _ => self.equals_in_part(other),
        }
    }

    fn equals_in_part(&self, other: &Value) -> Option<bool> {
        let (own_type, other_type) = (self.ty(), other.ty());
        if self.has_undecided_type() || other.has_undecided_type() {
            return (!own_type.conforms_to(&other_type) && !other_type.conforms_to(&own_type)).then_some(false);
        }
        if own_type != other_type {
            return Some(false);
        }
        if let (Value::Set(a), Value::Set(b)) = (self, other) {
            return (!a.iter().chain(b.iter()).any(|item| !item.is_known())).then_some(false);
        }
        if self.children().count() != other.children().count() {
            return Some(false);
        }
        // The first pair that is not plainly equal decides, even if a later pair plainly differs.
        let keyed = self.entries().unwrap_or_default().iter().map(|(key, value)| (value, other.get(key)));
        let ordered = self.items().unwrap_or_default().iter().zip(other.children().map(Some));
        let mut verdicts = keyed.chain(ordered).map(|(a, b)| b.map_or(Some(false), |b| a.equals(b)));
        verdicts.find(|verdict| *verdict != Some(true)).unwrap_or(Some(true))
    }

    /// Whether some unknown in this value has a type that is itself not wholly known.
    fn has_undecided_type(&self) -> bool {
        match self {
            Value::Unknown(unknown) => unknown.ty.has_any(),
            _ => !self.is_wholly_known() && self.children().any(Value::has_undecided_type),
        }
    }
}

fn could_be(unknown: &Unknown, known: &Value) -> bool {
    if known.is_null() {
        return !unknown.not_null;
    }
    known.ty().conforms_to(&unknown.ty)
        && match (&unknown.facts, known) {
            // Once Terraform knows anything of a number, it takes it to be finite.
            (Facts::None, Value::Number(number)) => !(unknown.not_null && number.is_infinite()),
            (Facts::Prefix(prefix), Value::String(text)) => text.starts_with(prefix.as_str()),
            (Facts::Between(least, most), Value::Number(number)) => {
                (least.compare(number).is_le() || least == number) && (number.compare(most).is_le() || most == number)
            }
            (&Facts::Length(least, most), _) => {
                let (shortest, longest) = known.length_bounds();
                least <= longest && shortest <= most
            }
            _ => true,
        }
}

/// Sameness of type, content and marks. Unlike `==` in the language, it holds between two
/// unknowns that are alike, and not between nulls of different types.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        let same_element = || self.element_type() == other.element_type();
        match (self, other) {
            (Value::String(a), Value::String(b)) => a == b,
            (Value::Number(a), Value::Number(b)) => a == b,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Null(a), Value::Null(b)) | (Value::Type(a), Value::Type(b)) => Type::eq(a, b),
            (Value::Tuple(a), Value::Tuple(b)) => Rc::ptr_eq(a, b) || a[..] == b[..],
            (Value::Object(a), Value::Object(b)) => Rc::ptr_eq(a, b) || a[..] == b[..],
            (Value::List(a), Value::List(b)) | (Value::Set(a), Value::Set(b)) => same_element() && a[..] == b[..],
            (Value::Map(a), Value::Map(b)) => same_element() && a[..] == b[..],
            (Value::Unknown(a), Value::Unknown(b)) => (&a.ty, a.not_null, &a.facts) == (&b.ty, b.not_null, &b.facts),
            (Value::Marked(a), Value::Marked(b)) => {
                (a.marks.sensitive, a.marks.ephemeral, &a.value) == (b.marks.sensitive, b.marks.ephemeral, &b.value)
            }
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Value::String(text) => text.hash(state),
            Value::Number(number) => number.hash(state),
            Value::Bool(truth) => truth.hash(state),
            Value::List(items) | Value::Set(items) | Value::Tuple(items) => items[..].hash(state),
            Value::Map(entries) | Value::Object(entries) => entries[..].hash(state),
            Value::Marked(marked) => marked.value.hash(state),
            Value::Null(_) | Value::Unknown(_) | Value::Type(_) => {}
        }
    }
}
