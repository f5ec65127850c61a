//! An output's value.

use super::assignments::assigned_output;
use super::conditions::enforce;
use super::frame::Frame;
use super::provenance::{convert_declared, declared_marks};
use crate::config::{Address, Output, Repeatable};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::objects::{Objects, Outputs, Request};
use crate::value::Value;

pub fn value(frame: &Frame, address: &Address, output: &Output) -> Result<Value, Errors> {
    let name = || frame.instance.qualify(address);
    let value = match (&frame.instance.caller, frame.instance.parent()) {
        (Some(caller), Some(parent)) => {
            let outside = Frame::new(frame.evaluation, &parent).for_instance(&caller.each);
            assigned_output(&outside, &caller.call.address, &frame.instance.module(), &address.name, || {
                replacement(&outside, &caller.call, address)?.map_or_else(|| as_written(frame, address, output), Ok)
            })?
        }
        _ => as_written(frame, address, output)?,
    };
    let value = declared_marks(frame.evaluation, value, &output.marks, &output.span, name);
    Ok(convert_declared(frame.evaluation, &value, &output.ty, &output.value.span(), &name)?)
}

fn as_written(frame: &Frame, address: &Address, output: &Output) -> Result<Value, Errors> {
    let name = || frame.instance.qualify(address);
    frame.follow(output.depends_on.as_ref())?;
    enforce(frame, address, &output.preconditions, &|message| {
        Diagnostic::error(Code::Condition, format!("{} has a failed precondition: {message}", name()))
    })?;
    let value = frame.evaluate(&output.value)?;
    if value.deep_marks().ephemeral && !output.marks.ephemeral {
        let error = Diagnostic::error(Code::Ephemeral, format!("{} holds a value that is ephemeral", name()));
        return Err(error.at(output.span.clone()).hint("if that is meant, add `ephemeral = true`").into());
    }
    Ok(value)
}

fn replacement(outside: &Frame, call: &Repeatable, address: &Address) -> Result<Option<Value>, Errors> {
    let Outputs { values, is_whole } = supplied(outside, call)?.unwrap_or_default();
    let found = values.into_iter().rfind(|(name, _)| *name == address.name);
    Ok(found.map(|(_, value)| value).or(is_whole.then_some(Value::NULL)))
}

/// What the sources of objects put in place of the outputs of the call's instance that the frame is in.
pub fn supplied(frame: &Frame, call: &Repeatable) -> Result<Option<Outputs>, Errors> {
    let address = &frame.instance.path.at(&call.address, &frame.each.key);
    let request = Request { address, block: call, schema: None, configured: None, site: frame };
    frame.evaluation.objects().outputs(&request)
}
