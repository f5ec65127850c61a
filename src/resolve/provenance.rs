//! Tells a traced evaluation where unknowns and marks come from, and what declared types convert.

use std::rc::Rc;

use foldhash::HashMap;

use super::Evaluation;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::trace::{Cause, Event};
use crate::value::convert::apply_constraint;
use crate::value::{Marks, Origin, Origins, Reason, Trait, Type, Value};

pub fn passed_through(value: &Value, name: String, span: Span) -> Value {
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

fn source(span: &Span, (name, reason): (String, Reason)) -> Origins {
    Origins::one(Origin { name, span: Some(span.clone()), reason: Some(reason), from: Origins::default() })
}

/// Names the source of the unknowns or marks in `value` that have none yet.
pub fn due_to(
    evaluation: &Evaluation,
    value: Value,
    which: Trait,
    span: &Span,
    describe: impl FnOnce() -> (String, Reason),
) -> Value {
    if evaluation.trace().is_none() || !value.has_trait(which) {
        return value;
    }
    value.adopt_origins(which, &source(span, describe()))
}

/// Applies the marks that a declaration asks for.
pub fn declared_marks(
    evaluation: &Evaluation,
    value: Value,
    marks: &Marks,
    span: &Span,
    name: impl FnOnce() -> String,
) -> Value {
    if evaluation.trace().is_none() || marks.is_empty() {
        return value.with_marks(marks);
    }
    let reason = if marks.sensitive { Reason::DeclaredSensitive } else { Reason::DeclaredEphemeral };
    value.with_marks(&Marks { origins: source(span, (name(), reason)), ..marks.clone() })
}

/// Converts the value written at `span` to the declared type of a variable, output or argument.
pub fn convert_declared(
    evaluation: &Evaluation,
    value: &Value,
    to: &Type,
    span: &Span,
    subject: &dyn Fn() -> String,
) -> Result<Value, Diagnostic> {
    let mut changes = evaluation.trace().map(|_| Vec::new());
    let converted = apply_constraint(value, to, changes.as_mut());
    let converted = converted.map_err(|mismatch| mismatch.report(&subject(), Some(span.clone())))?;
    if evaluation.inputs.records_terms && converted.lacks_terms() {
        return Ok(converted.defined_as(&value.converted_term(to)));
    }
    let (Some(trace), Some(changes)) = (evaluation.trace(), changes) else { return Ok(converted) };
    trace.record(Event::Converted {
        span: Some(span.clone()),
        cause: Cause::Declared(subject()),
        to: to.clone(),
        changes,
    });
    Ok(converted.adopt_origins(Trait::Unknown, &value.origins(Trait::Unknown)))
}

/// For `dump` and `diff`: the unknowns in `value` that have no term are parts of what is at this address.
pub fn sourced(evaluation: &Evaluation, value: Value, address: impl FnOnce() -> String) -> Value {
    if evaluation.inputs.records_terms && value.lacks_terms() {
        value.defined_as(&Value::source(address()))
    } else {
        value
    }
}
