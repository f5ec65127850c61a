//! Keeps a missing schema from causing false errors.

use crate::diagnostic::Errors;
use crate::objects::{Objects, Request};
use crate::value::{Trait, Value};

/// With no schema, what is written as a tuple may be a set or a single block, which other operations suit.
/// So it counts as unknown.
pub struct Cautious;

impl Objects for Cautious {
    fn complete(&self, _: &Request, object: Value) -> Result<Value, Errors> {
        let (Value::Unknown(unknown), Some(known)) = (object.bare(), object.open_attributes()) else {
            return Ok(object);
        };
        let sure = known.entries().unwrap_or_default().iter().filter(|(_, value)| !value.ty().is_sequence());
        let open = Value::open_object(Value::object(sure.cloned()));
        Ok(open.adopt_origins(Trait::Unknown, &unknown.origins).with_marks(&object.marks()))
    }
}
