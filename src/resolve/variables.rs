//! A variable's value: found, converted, marked and validated.

use std::rc::Rc;

use super::conditions::enforce;
use super::frame::Frame;
use super::instance::Instance;
use super::provenance::{convert_declared, declared_marks, due_to};
use super::{Evaluation, shared};
use crate::config::{Address, Category, Input, Variable};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::value::convert::with_defaults;
use crate::value::{Reason, Trait, Value};

/// Where a variable's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supply {
    Session,
    Flag,
    Environment,
    File,
    /// An argument of the `module` block.
    Caller,
    Default,
}

/// Where the variable's value is written, if anywhere.
pub fn supply(evaluation: &Evaluation, instance: &Instance, variable: &Variable) -> Option<(Supply, Span)> {
    let given = match (&instance.caller, evaluation.inputs.assigned.get(&variable.name)) {
        (Some(caller), _) => caller.call.argument(&variable.name).map(|given| (Supply::Caller, given.span())),
        (None, Some((_, span))) => Some((Supply::Session, span.clone())),
        (None, None) => evaluation.inputs.given.winner(&variable.name).map(|input| match input {
            Input::Flag(_) => (Supply::Flag, input.span()),
            Input::Environment(_) => (Supply::Environment, input.span()),
            Input::File(_) => (Supply::File, input.span()),
        }),
    };
    given.or_else(|| Some((Supply::Default, variable.default.as_ref()?.1.clone())))
}

fn given(evaluation: &Evaluation, instance: &Rc<Instance>, variable: &Variable) -> Result<Option<Value>, Errors> {
    let (Some(caller), Some(parent)) = (&instance.caller, instance.parent()) else {
        return match evaluation.inputs.assigned.get(&variable.name) {
            Some((value, _)) => Ok(Some(value.clone())),
            None => evaluation.inputs.given.winner(&variable.name).map(|input| input.value(variable)).transpose(),
        };
    };
    let Some(formula) = caller.call.argument(&variable.name) else { return Ok(None) };
    let frame = Frame::new(evaluation, &parent).for_instance(&caller.each);
    let value = shared::argument(&frame, caller, instance, &variable.name, || frame.evaluate(formula))?;
    if !variable.is_ephemeral && value.deep_marks().ephemeral {
        let error =
            Diagnostic::error(Code::Ephemeral, format!("{} cannot take an ephemeral value", name(instance, variable)));
        return Err(error.at(formula.span()).hint("declare the variable with `ephemeral = true`").into());
    }
    Ok(Some(value))
}

/// The value with its declared type and marks, before validation.
pub fn converted(evaluation: &Evaluation, instance: &Rc<Instance>, variable: &Variable) -> Result<Value, Errors> {
    let given =
        given(evaluation, instance, variable)?.zip(supply(evaluation, instance, variable).map(|(_, span)| span));
    let convert = |(value, span): &(Value, Span)| {
        let value = variable.first_type.iter().fold(value.clone(), |value, ty| with_defaults(&value, ty));
        let marked = declared_marks(evaluation, value, &variable.marks(), &variable.span, || name(instance, variable));
        convert_declared(evaluation, &marked, variable.constraint(), span, &|| name(instance, variable))
    };
    let converted = given.as_ref().map(convert).transpose()?;
    let value = match (converted, &variable.default, given) {
        (Some(value), Some(default), _) if !variable.is_nullable && value.bare().term().is_some() => {
            Some(value.clone().defaulted_from(&value, &convert(default)?))
        }
        (Some(value), ..) if variable.is_nullable || !value.is_null() => Some(value),
        (_, Some(default), _) => Some(convert(default)?),
        (_, None, Some((_, span))) => {
            let summary = format!("{} is not nullable and has no default, but this is null", name(instance, variable));
            return Err(Diagnostic::error(Code::Null, summary).at(span).into());
        }
        (_, None, None) => None,
    };
    // An instance that stands in for any has no particular values.
    let is_stand_in = instance.caller.as_ref().is_some_and(|caller| caller.each.is_stand_in);
    Ok(value.filter(|_| !is_stand_in).unwrap_or_else(|| unset(evaluation, instance, variable)))
}

pub fn unset(evaluation: &Evaluation, instance: &Instance, variable: &Variable) -> Value {
    let mut unknown = Value::unknown(variable.constraint().without_optional());
    if evaluation.inputs.records_terms {
        unknown = unknown.defined_as(&Value::source(name(instance, variable)).converted_term(variable.constraint()));
    }
    let unknown = due_to(evaluation, unknown, Trait::Unknown, &variable.span, || {
        (name(instance, variable), Reason::Unset(variable.name.clone()))
    });
    declared_marks(evaluation, unknown, &variable.marks(), &variable.span, || name(instance, variable))
}

pub(super) fn validated(frame: &Frame, variable: &Variable) -> Result<Value, Errors> {
    let value = converted(frame.evaluation, frame.instance, variable)?;
    enforce_validations(frame, variable, &value).map(|()| value)
}

pub fn enforce_validations(frame: &Frame, variable: &Variable, value: &Value) -> Result<(), Errors> {
    let Frame { evaluation, instance, .. } = *frame;
    let frame = Frame { validated: Some((&variable.name, value)), ..frame.clone() };
    let earlier_events = evaluation.trace().map_or(0, |trace| trace.len());
    enforce(&frame, &Address::new(Category::Variable, variable.name.clone()), &variable.validations, &|message| {
        let error =
            Diagnostic::error(Code::Validation, format!("{} is not valid: {message}", name(instance, variable)));
        supply(evaluation, instance, variable).into_iter().fold(error, |error, (_, span)| error.at(span))
    })?;
    // A validation has no part in the value.
    evaluation.trace().inspect(|trace| trace.truncate(earlier_events));
    Ok(())
}

fn name(instance: &Instance, variable: &Variable) -> String {
    instance.qualify(format_args!("var.{}", variable.name))
}
