//! Evaluates the assignments to one instance.

use std::rc::Rc;

use super::{Assignment, fitting, key_covers, target};
use crate::config::{Address, Module};
use crate::diagnostic::Errors;
use crate::objects::Schema;
use crate::resolve::frame::Frame;
use crate::value::{Step, Text, Value};

fn to_instance<'a>(frame: &'a Frame, address: &'a Address) -> impl Iterator<Item = &'a Rc<Assignment>> {
    frame
        .evaluation
        .inputs
        .assignments
        .to(&frame.instance.path, address)
        .filter(|found| key_covers(&found.target.key, &frame.each.key))
}

/// The frame's instance of a resource or of a call, with the attributes that are set.
pub fn with_assigned(
    frame: &Frame,
    address: &Address,
    schema: Option<&Schema>,
    object: Value,
) -> Result<Value, Errors> {
    to_instance(frame, address).try_fold(object, |object, assignment| {
        let value = value_of(assignment, frame, &object)?;
        let parts = fitting::parts(assignment, value)?;
        Ok(parts
            .into_iter()
            .try_fold(object, |object, (path, value)| fitting::set(assignment, schema, &object, &path, value))?)
    })
}

/// One output of the frame's instance of a call. `written` is asked only if some of it is left.
pub fn assigned_output(
    frame: &Frame,
    call: &Address,
    module: &Module,
    name: &Text,
    written: impl FnOnce() -> Result<Value, Errors>,
) -> Result<Value, Errors> {
    let (own, mut parts) = (Step::Attribute(name.clone()), Vec::new());
    for assignment in to_instance(frame, call).filter(|found| found.path.0.first().is_none_or(|at| *at == own)) {
        let all = fitting::parts(assignment, value_of(assignment, frame, &Value::dynamic())?)?;
        for (path, _) in all.iter().filter(|(_, value)| assignment.path.is_empty() && !value.is_marked()) {
            if let Step::Attribute(other) = &path.0[0] {
                target::output(module, other, call, &assignment.formula.span())?;
            }
        }
        parts.extend(all.into_iter().filter(|(path, _)| path.0[0] == own).map(|part| (assignment, part)));
    }
    if parts.is_empty() {
        return written();
    }
    let is_replaced = parts.iter().any(|(_, (path, _))| path.0.len() == 1);
    let mut outputs = Value::object([(name.clone(), if is_replaced { Value::dynamic() } else { written()? })]);
    for (assignment, (path, value)) in parts {
        outputs = fitting::set(assignment, None, &outputs, &path, value)?;
    }
    Ok(outputs.get(name).cloned().unwrap_or(Value::NULL))
}

/// What replaces a local of the frame's module instance, if anything does.
#[inline(never)]
pub fn assigned_local(frame: &Frame, address: &Address) -> Option<Result<Value, Errors>> {
    let latest = frame.evaluation.inputs.assignments.to(&frame.instance.path, address).last()?;
    Some(value_of(latest, frame, &Value::dynamic()))
}

/// The value for the frame's instance, which is `own` so far. `each` and `count` are the nearest block's.
fn value_of(assignment: &Assignment, frame: &Frame, own: &Value) -> Result<Value, Errors> {
    let (mut instance, mut each) = (frame.instance.clone(), frame.each.clone());
    while instance.path.0.len() > assignment.depth
        && let (Some(caller), Some(parent)) = (&instance.caller, instance.parent())
    {
        (each, instance) = (each.within(&caller.each), parent);
    }
    let (each, extras) = (each.within(&assignment.each), [(Text::from("self"), own.clone())]);
    Frame { each: &each, extras: &extras, ..Frame::new(frame.evaluation, &instance) }.evaluate(&assignment.formula)
}
