//! The way from a value to one of its elements.

use std::fmt;

use super::text::{excerpt, is_identifier};
use super::{Text, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Index(usize),
    Key(Text),
    Attribute(Text),
}

/// Displays as `["edge"].ports[1]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub Vec<Step>);

impl Path {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|step| match step {
            Step::Index(index) => write!(out, "[{index}]"),
            Step::Attribute(name) if is_identifier(name) => write!(out, ".{name}"),
            Step::Key(key) | Step::Attribute(key) => write!(out, "[{}]", excerpt(key)),
        })
    }
}

impl Value {
    /// What a loop calls the key of the child at this position: a name, an index or, in a set, the child.
    pub fn key_at(&self, position: usize) -> Value {
        match self {
            Value::Map(entries) | Value::Object(entries) => Value::String(entries[position].0.clone()),
            Value::Set(items) => items[position].clone(),
            _ => position.into(),
        }
    }

    /// The step to the child at this position among [`Value::children`].
    pub fn step_to(&self, position: usize) -> Step {
        match self {
            Value::Map(entries) => Step::Key(entries[position].0.clone()),
            Value::Object(entries) => Step::Attribute(entries[position].0.clone()),
            _ => Step::Index(position),
        }
    }
}
