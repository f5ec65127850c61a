//! A variable's value: found, converted, marked and validated.

use std::rc::Rc;

use super::{Frame, Instance, World};
use crate::config::{Input, Variable};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::eval::trace::{Cause, Event};
use crate::value::convert::apply_constraint;
use crate::value::{Trait, Type, Value};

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

impl World {
    /// Where the variable's value is written, if anywhere.
    pub fn supply(&self, instance: &Instance, variable: &Variable) -> Option<(Supply, Span)> {
        let given = match (&instance.caller, self.assigned.get(&variable.name)) {
            (Some(caller), _) => {
                caller.call.content.formula(&variable.name).map(|given| (Supply::Caller, given.span()))
            }
            (None, Some((_, span))) => Some((Supply::Session, span.clone())),
            (None, None) => self.folder.inputs.winner(&variable.name).map(|input| match input {
                Input::Flag(_) => (Supply::Flag, input.span()),
                Input::Environment(_) => (Supply::Environment, input.span()),
                Input::File(_) => (Supply::File, input.span()),
            }),
        };
        given.or_else(|| Some((Supply::Default, variable.default.as_ref()?.1.clone())))
    }

    fn given(&self, instance: &Instance, variable: &Variable) -> Result<Option<Value>, Errors> {
        let (Some(caller), Some(parent)) = (&instance.caller, instance.parent()) else {
            return match self.assigned.get(&variable.name) {
                Some((value, _)) => Ok(Some(value.clone())),
                None => self.folder.inputs.winner(&variable.name).map(|input| input.value(variable)).transpose(),
            };
        };
        let Some(formula) = caller.call.content.formula(&variable.name) else { return Ok(None) };
        let value = Frame::new(self, &parent).for_instance(&caller.each).evaluate(formula)?;
        if !variable.is_ephemeral && value.deep_marks().ephemeral {
            let error = Diagnostic::error(
                Code::Ephemeral,
                format!("{} cannot take an ephemeral value", name(instance, variable)),
            );
            return Err(error.at(formula.span()).hint("declare the variable with `ephemeral = true`").into());
        }
        Ok(Some(value))
    }

    /// The value with its declared type and marks, before validation.
    pub fn converted_variable(&self, instance: &Instance, variable: &Variable) -> Result<Value, Errors> {
        let given = self.given(instance, variable)?.zip(self.supply(instance, variable).map(|(_, span)| span));
        let convert = |(value, span): &(Value, Span)| {
            let marked =
                self.declared_marks(value.clone(), &variable.marks(), &variable.span, || name(instance, variable));
            self.convert_declared(&marked, variable.constraint(), span, &|| name(instance, variable))
        };
        let converted = given.as_ref().map(convert).transpose()?;
        let value = match (converted, &variable.default, given) {
            (Some(value), ..) if variable.is_nullable || !value.is_null() => Some(value),
            (_, Some(default), _) => Some(convert(default)?),
            (_, None, Some((_, span))) => {
                let summary =
                    format!("{} is not nullable and has no default, but this is null", name(instance, variable));
                return Err(Diagnostic::error(Code::Null, summary).at(span).into());
            }
            (_, None, None) => None,
        };
        // An instance that stands in for any has no particular values.
        let is_stand_in = instance.caller.as_ref().is_some_and(|caller| caller.each.is_stand_in);
        Ok(value.filter(|_| !is_stand_in).unwrap_or_else(|| self.unset(instance, variable)))
    }

    fn unset(&self, instance: &Instance, variable: &Variable) -> Value {
        let unknown = Value::unknown(variable.constraint().without_optional());
        let unknown = self.due_to(unknown, Trait::Unknown, &variable.span, || {
            let short = &variable.name;
            (
                name(instance, variable),
                format!(
                    "has no value\nset it with `var.{short} = …`, `-var {short}=…`, TF_VAR_{short} or a tfvars file"
                ),
            )
        });
        self.declared_marks(unknown, &variable.marks(), &variable.span, || name(instance, variable))
    }

    pub(super) fn variable(&self, instance: &Rc<Instance>, variable: &Variable) -> Result<Value, Errors> {
        let value = self.converted_variable(instance, variable)?;
        let frame = Frame { validated: Some((&variable.name, &value)), ..Frame::new(self, instance) };
        let earlier_events = self.trace.as_ref().map_or(0, |trace| trace.len());
        frame.enforce(&variable.validations, &|message| {
            let error =
                Diagnostic::error(Code::Validation, format!("{} is not valid: {message}", name(instance, variable)));
            self.supply(instance, variable).into_iter().fold(error, |error, (_, span)| error.at(span))
        })?;
        // A validation has no part in the value.
        self.trace.as_ref().inspect(|trace| trace.truncate(earlier_events));
        Ok(value)
    }

    /// Converts the value written at `span` to the declared type of a variable, output or argument.
    pub(super) fn convert_declared(
        &self,
        value: &Value,
        to: &Type,
        span: &Span,
        subject: &dyn Fn() -> String,
    ) -> Result<Value, Diagnostic> {
        let mut changes = self.trace.as_ref().map(|_| Vec::new());
        let converted = apply_constraint(value, to, changes.as_mut());
        let converted = converted.map_err(|mismatch| mismatch.report(&subject(), Some(span.clone())))?;
        let (Some(trace), Some(changes)) = (&self.trace, changes) else { return Ok(converted) };
        trace.record(Event::Converted {
            span: Some(span.clone()),
            cause: Cause::Declared(subject()),
            to: to.clone(),
            changes,
        });
        Ok(converted.adopt_origins(Trait::Unknown, &value.origins(Trait::Unknown)))
    }
}

fn name(instance: &Instance, variable: &Variable) -> String {
    instance.qualify(format_args!("var.{}", variable.name))
}
