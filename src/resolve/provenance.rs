//! Labels unknowns and marks with their origins, in a traced world.

use std::rc::Rc;

use foldhash::HashMap;

use super::World;
use crate::diagnostic::Span;
use crate::value::{Marks, Origin, Origins, Trait, Value};

/// The reason for an unknown that Terraform's own plan would not know either.
pub(super) const SET_BY_APPLY: &str = "is decided by the provider when the resource is created or changed\n\
    apply first, or use a value from the configuration";

pub(super) fn passed_through(value: &Value, name: String, span: Span) -> Value {
    [Trait::Unknown, Trait::Marked].into_iter().fold(value.clone(), |value, which| {
        let mut made: HashMap<Vec<*const Origin>, Origins> = HashMap::default();
        value.rewrite_origins(which, &mut |from| {
            let origin = || {
                Origins::one(Origin { name: name.clone(), span: Some(span.clone()), reason: None, from: from.clone() })
            };
            // An unknown with no origin yet is about to get its source.
            if from.is_empty() {
                return from.clone();
            }
            made.entry(from.as_slice().iter().map(Rc::as_ptr).collect()).or_insert_with(origin).clone()
        })
    })
}

/// What a source is called, and a line on why it is as it is. A second line says what to do.
type Described = (String, String);

impl World {
    fn source(&self, span: &Span, describe: impl FnOnce() -> Described) -> Origins {
        let (name, reason) = describe();
        Origins::one(Origin { name, span: Some(span.clone()), reason: Some(reason), from: Origins::default() })
    }

    /// Names the source of the unknowns or marks in `value` that have none yet.
    pub(super) fn due_to(
        &self,
        value: Value,
        which: Trait,
        span: &Span,
        describe: impl FnOnce() -> Described,
    ) -> Value {
        if self.trace.is_none() || !value.has_trait(which) {
            return value;
        }
        value.adopt_origins(which, &self.source(span, describe))
    }

    /// Applies the marks that a declaration asks for.
    pub(super) fn declared_marks(
        &self,
        value: Value,
        marks: &Marks,
        span: &Span,
        name: impl FnOnce() -> String,
    ) -> Value {
        if self.trace.is_none() || marks.is_empty() {
            return value.with_marks(marks);
        }
        let remedy = if marks.sensitive { "\n`nonsensitive(…)` shows it all the same" } else { "" };
        let origins = self.source(span, || (name(), format!("is declared {}{remedy}", marks.adjective())));
        value.with_marks(&Marks { origins, ..marks.clone() })
    }
}
