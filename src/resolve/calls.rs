//! Module calls: making their instances, and gathering their outputs.

use std::rc::Rc;

use super::assignments::with_assigned;
use super::expansion::{expand, gather};
use super::frame::Frame;
use super::instance::{Children, Expansion};
use super::outputs::supplied;
use super::provenance::{due_to, sourced};
use super::shared;
use super::sources::child_module;
use crate::config::{Category, Declaration, Key, Module, Repeatable, Repetition};
use crate::diagnostic::{Diagnostic, Errors};
use crate::limits;
use crate::objects::Outputs;
use crate::value::{Reason, Trait, Type, Value};

pub fn children(frame: &Frame, call: &Rc<Repeatable>) -> Result<Children, Errors> {
    limits::spend(limits::STEPS_PER_MODULE_CALL).map_err(|limit| Diagnostic::from(limit).at(call.span.clone()))?;
    let module = child_module(frame, call)?;
    frame.follow(call.meta.formula("depends_on"))?;
    let expansion = expand(frame, call)?;
    frame.evaluation.memo.admit(usize::from(matches!(call.repetition, Repetition::Once)), &call.span)?;
    let shared = &(expansion.instances().len() > 1).then(|| shared::arguments_of(call));
    let instances = module.iter().flat_map(|module| {
        expansion
            .instances()
            .iter()
            .map(move |each| frame.instance.child_sharing(call, module, each.clone(), shared.clone()))
    });
    Ok(Children { instances: instances.collect(), module, expansion })
}

/// The whole call: an object of outputs, or a collection of those.
pub fn value(frame: &Frame, call: &Rc<Repeatable>) -> Result<Value, Errors> {
    let children = frame.evaluation.children(frame.instance, call)?;
    match (&children.module, &children.expansion) {
        (_, Expansion::Unknown(whole)) => Ok(whole.clone()),
        (Some(module), _) => installed(frame, call, module, &children),
        (None, expansion) => not_installed(frame, call, expansion),
    }
}

fn installed(frame: &Frame, call: &Repeatable, module: &Module, children: &Children) -> Result<Value, Errors> {
    let outputs = module.all(Category::Output);
    let mut values = Vec::with_capacity(children.instances.len());
    for (each, instance) in children.expansion.instances().iter().zip(&children.instances) {
        let all = outputs
            .iter()
            .map(|(address, output)| Ok((address.name.clone(), frame.evaluation.value(instance, address, output)?)));
        values.push((each.key.clone(), Value::object(all.collect::<Result<Vec<_>, Errors>>()?)));
    }
    let whole = gather(&call.repetition, values)?;
    let declared_types = outputs.iter().map(|(address, output)| match output {
        Declaration::Output(output) if !output.ty.has_any() => {
            Some((address.name.clone(), output.ty.without_optional()))
        }
        _ => None,
    });
    Ok(match (declared_types.collect::<Option<Vec<_>>>().map(Type::object), &call.repetition) {
        (Some(element), Repetition::Count(_)) => Value::list(element, whole.children().cloned()),
        (Some(element), Repetition::ForEach(_)) => Value::map(element, whole.entries().unwrap_or_default().to_vec()),
        _ => whole,
    })
}

/// Unknown, but for the outputs that a source of objects or an assignment supplies.
fn not_installed(frame: &Frame, call: &Repeatable, expansion: &Expansion) -> Result<Value, Errors> {
    let missing = |key: &Key, value: Value| {
        let describe = || (frame.instance.path.at(&call.address, key).to_string(), Reason::NotInstalled);
        due_to(frame.evaluation, value, Trait::Unknown, &call.span, describe)
    };
    let assignments = &frame.evaluation.inputs.assignments;
    let (mut instances, mut is_supplied) =
        (Vec::new(), assignments.to(&frame.instance.path, &call.address).next().is_some());
    for each in expansion.instances() {
        let outputs = supplied(&frame.for_instance(each), call)?;
        is_supplied |= outputs.is_some();
        let object =
            outputs.map_or_else(Value::dynamic, |Outputs { values, .. }| Value::open_object(Value::object(values)));
        let object = with_assigned(&frame.for_instance(each), &call.address, None, object)?;
        let object = sourced(frame.evaluation, object, || frame.instance.path.at(&call.address, &each.key).to_string());
        instances.push((each.key.clone(), missing(&each.key, object)));
    }
    // A term names the instance that it reads, so that it can follow a move.
    let is_itemized = is_supplied || frame.evaluation.inputs.records_terms || call.enabled().is_some();
    Ok(if is_itemized { gather(&call.repetition, instances)? } else { missing(&Key::Single, Value::dynamic()) })
}
