//! Unknown values, and what is known about them all the same.

use std::rc::Rc;

use super::text::{graphemes, normalized};
use super::{Number, Origins, Term, Text, Type, Value};

#[derive(Clone, Debug)]
pub struct Unknown {
    pub ty: Type,
    pub not_null: bool,
    pub facts: Facts,
    pub origins: Origins,
    pub term: Option<Rc<Term>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Facts {
    None,
    Prefix(Text),
    /// Inclusive bounds. A side that is not bounded is infinite.
    Between(Number, Number),
    /// Inclusive bounds on the length of a list, set or map. No upper bound is `usize::MAX`.
    Length(usize, usize),
    /// An open object: this object holds the attributes that are known, and any other may exist.
    Attributes(Value),
}

impl Value {
    pub fn unknown(ty: Type) -> Value {
        Value::refined(ty, false, Facts::None)
    }

    /// An unknown of unknown type.
    pub fn dynamic() -> Value {
        Value::unknown(Type::Any)
    }

    /// An unknown with facts, or the known value if the facts leave only one.
    pub fn refined(ty: Type, not_null: bool, facts: Facts) -> Value {
        match (&ty, &facts) {
            _ if !not_null => {}
            (_, Facts::Between(least, most)) if least == most => return Value::Number(least.clone()),
            (Type::Map(element), Facts::Length(0, 0)) => return Value::map((**element).clone(), []),
            (Type::List(element), &Facts::Length(least, most)) if least == most => {
                return Value::list((**element).clone(), vec![Value::unknown((**element).clone()); least]);
            }
            (Type::Set(element), &Facts::Length(least, most)) if least == most && most <= 1 => {
                return Value::set((**element).clone(), vec![Value::unknown((**element).clone()); least]);
            }
            _ => {}
        }
        Value::Unknown(Rc::new(Unknown { ty, not_null, facts, origins: Origins::default(), term: None }))
    }

    /// An unknown string, not null, that will be `start` followed by some more text.
    pub fn starting_with(start: &str) -> Value {
        let start = normalized(start);
        let prefix = stable_prefix(&start);
        Value::refined(Type::String, true, if prefix.is_empty() { Facts::None } else { Facts::Prefix(prefix.into()) })
    }

    /// An object with the attributes of `known`, and others that are unknown.
    pub fn open_object(known: Value) -> Value {
        Value::refined(Type::Any, true, Facts::Attributes(known))
    }

    /// The known attributes, if this is an open object.
    pub fn open_attributes(&self) -> Option<&Value> {
        match self.facts()? {
            Facts::Attributes(known) => Some(known),
            _ => None,
        }
    }

    /// Adds the fact that an unknown is not null. An unknown of unknown type takes no facts.
    pub fn not_null(self) -> Value {
        match self.bare() {
            Value::Unknown(unknown) if !unknown.not_null && !unknown.ty.is_any() => {
                Value::refined(unknown.ty.clone(), true, unknown.facts.clone()).with_marks(&self.marks())
            }
            _ => self,
        }
    }

    fn facts(&self) -> Option<&Facts> {
        if let Value::Unknown(unknown) = self.bare() { Some(&unknown.facts) } else { None }
    }

    pub fn is_never_null(&self) -> bool {
        match self.bare() {
            Value::Unknown(unknown) => unknown.not_null,
            known => !known.is_null(),
        }
    }

    /// What a string, known or not, is sure to start with.
    pub fn known_prefix(&self) -> &str {
        match (self.bare(), self.facts()) {
            (Value::String(text), _) | (_, Some(Facts::Prefix(text))) => text,
            _ => "",
        }
    }

    /// The least and the most that a number, known or not, can be.
    pub fn number_bounds(&self) -> (Number, Number) {
        match (self.bare(), self.facts()) {
            (Value::Number(number), _) => (number.clone(), number.clone()),
            (_, Some(Facts::Between(least, most))) => (least.clone(), most.clone()),
            _ => (Number::infinity(true), Number::infinity(false)),
        }
    }

    /// The least and the most elements that a collection, tuple or object, known or not, can have.
    pub fn length_bounds(&self) -> (usize, usize) {
        let exactly = |length: usize| (length, length);
        match (self.bare(), self.facts()) {
            // Unknown elements may turn out equal to others.
            (Value::Set(set), _) if set.len() > 1 && !self.is_wholly_known() => (1, set.len()),
            (Value::List(items) | Value::Set(items) | Value::Tuple(items), _) => exactly(items.len()),
            (Value::Map(entries) | Value::Object(entries), _) => exactly(entries.len()),
            (_, Some(&Facts::Length(least, most))) => (least, most),
            _ => match self.ty() {
                ty @ (Type::Tuple(_) | Type::Object(_)) => exactly(ty.parts().count()),
                _ => (0, usize::MAX),
            },
        }
    }

    /// The bounds that carry over to an unknown made from this value. A set with unknown elements passes on none.
    pub fn inherited_length_bounds(&self) -> (usize, usize) {
        if self.is_known() && self.known_length().is_none() { (0, usize::MAX) } else { self.length_bounds() }
    }

    /// The length, if it is certain.
    pub fn known_length(&self) -> Option<usize> {
        let (least, most) = self.length_bounds();
        (least == most).then_some(least)
    }

    /// The length as a number, which is a bounded unknown if it is not certain.
    pub fn length(&self) -> Value {
        let (least, most) = self.length_bounds();
        if least == most {
            return least.into();
        }
        let most = most.min(i64::MAX as usize);
        Value::refined(Type::Number, true, Facts::Between(least.into(), most.into()))
    }
}

/// The part of `start` that no following text can change by combining with its last character.
fn stable_prefix(start: &str) -> &str {
    const NEVER_COMBINE: &str = "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'";
    match graphemes(start).last() {
        Some(last) if last.len() == 1 && NEVER_COMBINE.contains(last) => start,
        Some(last) => &start[..start.len() - last.len()],
        None => start,
    }
}
