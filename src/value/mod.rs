//! Values and types, and all that can be done with them alone: conversion, comparison and printing.

mod collection;
mod contents;
pub mod convert;
mod defaults;
mod equality;
pub mod json;
mod marks;
mod number;
mod origin;
mod parting;
mod path;
mod print;
mod reason;
mod set_order;
mod term;
pub mod text;
mod types;
pub mod unify;
mod unknown;
mod walk;

use std::rc::Rc;

pub use collection::{Builder, Mapping, Sequence, same_key};
use contents::Contents;
pub use contents::Tally;
pub use marks::{Marked, Marks};
pub use number::{Number, NumberError};
pub use origin::{Origin, Origins, Trait};
pub use parting::Parting;
pub use path::{Path, Step};
pub use print::shortened;
pub use reason::Reason;
pub use set_order::set_key;
pub use term::{Binder, Operation, Term};
pub use text::Text;
pub use types::{Attribute, Presence, Type};
pub use unknown::{Facts, Unknown};
pub use walk::Visit;

use crate::limits::Limit;

/// An immutable value. Cloning one copies a few words.
///
/// A marked value matches only `Marked`, so no code reads a secret without deciding what becomes
/// of its mark. The `is_…` questions and [`Value::ty`] look through marks; the accessors do not.
#[derive(Clone, Debug)]
// With a tag of one byte, each move would copy the padding after it piece by piece.
#[repr(u64)]
pub enum Value {
    Null(Type),
    Unknown(Rc<Unknown>),
    Bool(bool),
    Number(Number),
    /// In NFC: build one with [`Value::string`].
    String(Text),
    List(Rc<Sequence>),
    Set(Rc<Sequence>),
    Tuple(Rc<Sequence>),
    Map(Rc<Mapping>),
    Object(Rc<Mapping>),
    Marked(Rc<Marked>),
    /// What `type()` returns.
    Type(Type),
}

impl Value {
    pub const NULL: Value = Value::Null(Type::Any);

    #[inline]
    pub fn string(text: impl AsRef<str> + Into<Text>) -> Value {
        Value::String(text::normalized(text))
    }

    pub fn ty(&self) -> Type {
        match self {
            Value::Null(ty) => ty.clone(),
            Value::Unknown(unknown) => unknown.ty.clone(),
            Value::Bool(_) => Type::Bool,
            Value::Number(_) => Type::Number,
            Value::String(_) => Type::String,
            Value::List(items) | Value::Set(items) | Value::Tuple(items) => {
                items.ty.get_or_init(|| Type::tuple(items.iter().map(Value::ty))).clone()
            }
            Value::Map(entries) | Value::Object(entries) => {
                let attributes = entries.iter().map(|(name, value)| (name.clone(), value.ty()));
                entries.ty.get_or_init(|| Type::object(attributes)).clone()
            }
            Value::Marked(marked) => marked.value.ty(),
            Value::Type(_) => Type::Meta,
        }
    }

    /// The element type of a list, set or map, and `any` for all else.
    pub fn element_type(&self) -> Type {
        match self.bare() {
            Value::Tuple(_) | Value::Object(_) => Type::Any,
            other => other.ty().element().cloned().unwrap_or(Type::Any),
        }
    }

    /// Whether this is a null or an unknown with no type. Cheaper than asking [`Value::ty`].
    pub fn is_untyped(&self) -> bool {
        match self.bare() {
            Value::Null(ty) => ty.is_any(),
            Value::Unknown(unknown) => unknown.ty.is_any(),
            _ => false,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.bare(), Value::Null(_))
    }

    /// True even if some elements are unknown.
    pub fn is_known(&self) -> bool {
        !matches!(self.bare(), Value::Unknown(_))
    }

    #[inline]
    pub fn is_wholly_known(&self) -> bool {
        !Contents::of(self).unknowns
    }

    /// Whether this value or anything in it is marked.
    #[inline]
    pub fn contains_marks(&self) -> bool {
        Contents::of(self).marks
    }

    /// A guess at the bytes that the value takes as compact text, to size a buffer by.
    pub fn rough_length(&self) -> usize {
        Contents::of(self).rough_length()
    }

    /// How many elements and how many bytes of text the value holds, at any depth.
    #[inline]
    pub fn size(&self) -> (usize, usize) {
        Contents::of(self).size()
    }

    #[inline(always)]
    pub fn check_limits(&self) -> Result<(), Limit> {
        Contents::of(self).check_limits()
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Value::Number(number) = self { Some(number) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(truth) = self { Some(*truth) } else { None }
    }

    /// The elements of a list, set or tuple.
    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Value::List(items) | Value::Set(items) | Value::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// The entries of a map or object, sorted by key.
    pub fn entries(&self) -> Option<&[(Text, Value)]> {
        match self {
            Value::Map(entries) | Value::Object(entries) => Some(entries),
            _ => None,
        }
    }

    /// The value under a key of a map or object.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Value> {
        match self {
            Value::Map(entries) | Value::Object(entries) => entries.lookup(key),
            _ => None,
        }
    }

    /// The values directly inside this one.
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        let values = self.entries().unwrap_or_default().iter().map(|(_, value)| value);
        self.items().unwrap_or_default().iter().chain(values)
    }

    /// What this is, for a message: `null`, `a bool`, `a list of strings`. It shows no content.
    pub fn phrase(&self) -> String {
        match self.bare() {
            Value::Null(Type::Any) => "null".to_owned(),
            Value::Null(ty) => format!("a null {}", ty.keyword()),
            Value::Tuple(_) => "a tuple".to_owned(),
            Value::Object(_) => "an object".to_owned(),
            other => other.ty().phrase(),
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Value::Bool(truth)
    }
}

/// `None` is an unknown bool that is not null.
impl From<Option<bool>> for Value {
    fn from(verdict: Option<bool>) -> Self {
        verdict.map_or_else(|| Value::unknown(Type::Bool).not_null(), Value::Bool)
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Value::Number(number)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Value::Number(count.into())
    }
}

impl From<i64> for Value {
    fn from(whole: i64) -> Self {
        Value::Number(whole.into())
    }
}
