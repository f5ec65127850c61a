//! What a declaration is before there is a plan: an unknown, of the shape that the configuration gives it.

use super::frame::Frame;
use super::inputs::Mode;
use super::sources::child_module;
use super::variables;
use crate::config::{Category, Declaration, Repeatable, Repetition};
use crate::diagnostic::Errors;
use crate::value::{Marks, Type, Value};

/// `None` if the declaration is computed in this mode.
pub fn of(frame: &Frame, declaration: &Declaration) -> Result<Option<Value>, Errors> {
    let Frame { evaluation, instance, .. } = *frame;
    Ok(Some(match (evaluation.inputs.mode, declaration) {
        (Mode::State | Mode::Plan, _) | (_, Declaration::Local(_) | Declaration::Output(_)) => return Ok(None),
        (Mode::Static, Declaration::Variable(variable)) => variables::converted(evaluation, instance, variable)?,
        (Mode::Init, Declaration::Variable(variable)) if variable.is_const => return Ok(None),
        (_, Declaration::Variable(variable)) => variables::unset(evaluation, instance, variable),
        (Mode::Init | Mode::Static, _) => Value::dynamic(),
        (Mode::Validate, Declaration::Module(call)) => of_call(frame, call)?,
        (Mode::Validate, Declaration::Resource(block)) => of_resource(frame, block)?,
    }))
}

fn of_call(frame: &Frame, call: &Repeatable) -> Result<Value, Errors> {
    let Some(module) = child_module(frame, call)? else { return Ok(Value::dynamic()) };
    let outputs = module.all(Category::Output).into_iter().filter_map(|(address, declaration)| match declaration {
        Declaration::Output(output) => Some((address.name.clone(), output.ty.without_optional())),
        _ => None,
    });
    let outputs = Type::object(outputs);
    Ok(match call.repetition {
        Repetition::Once => single(call, &outputs),
        Repetition::Count(_) => Value::unknown(Type::list(outputs)),
        Repetition::ForEach(_) => Value::unknown(Type::map(outputs)),
    })
}

fn of_resource(frame: &Frame, block: &Repeatable) -> Result<Value, Errors> {
    let value = match (&block.repetition, frame.evaluation.schema(block, &frame.instance.module())?) {
        (Repetition::Once, Some(schema)) => single(block, &schema.ty),
        _ => Value::dynamic(),
    };
    Ok(value.with_marks(&Marks { ephemeral: block.address.category == Category::Ephemeral, ..Marks::default() }))
}

/// With `enabled` it may turn out null.
fn single(block: &Repeatable, object: &Type) -> Value {
    if block.enabled().is_some() { Value::unknown(object.clone()) } else { with_unknown_attributes(object) }
}

pub fn with_unknown_attributes(object: &Type) -> Value {
    Value::object(object.attributes().iter().map(|field| (field.name.clone(), Value::unknown(field.ty.clone()))))
}
