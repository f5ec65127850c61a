//! A resource as a saved plan leaves it.

use super::{Resource, stored};
use crate::config::Category;
use crate::diagnostic::Errors;
use crate::limits;
use crate::objects::{Objects, SavedPlan, is_outlined};
use crate::resolve::expansion::gather;
use crate::resolve::instance::Each;
use crate::value::convert::convert;
use crate::value::json::{Escapes, encode};
use crate::value::{Reason, Trait, Value};

/// `None` if the plan lacks the resource.
pub fn whole(resource: &Resource, plan: &SavedPlan) -> Result<Option<Value>, Errors> {
    let Resource { frame, block, schema } = resource;
    let Some(keys) = plan.after().keys(&frame.instance.path, &block.address)? else { return Ok(None) };
    let lacks_types = !is_outlined(block) && schema.as_ref().is_some_and(|schema| schema.ty.has_any());
    let mut values = Vec::with_capacity(keys.len());
    for each in stored::instances(resource, keys, lacks_types)? {
        // The plan stands even where its arguments cannot be evaluated here.
        let configured = match lacks_types.then(|| resource.configured(&each)) {
            Some(Err(errors)) if errors.is_fatal() => return Err(errors),
            outcome => outcome.and_then(Result::ok),
        };
        let object = object(resource, plan, &each, configured.as_ref())?;
        let object = object.unwrap_or_else(|| stored::absent(resource, &each.key));
        values.push((each.key.clone(), resource.complete(&each, object, None)?));
    }
    Ok(Some(gather(&block.repetition, values)?))
}

pub fn object(
    resource: &Resource,
    plan: &SavedPlan,
    each: &Each,
    configured: Option<&Value>,
) -> Result<Option<Value>, Errors> {
    limits::spend(1).map_err(crate::diagnostic::Diagnostic::from)?;
    let (address, schema) = (resource.address(&each.key), resource.schema.as_deref());
    let Some(saved) = plan.after().stored(&address, schema)?.map(|saved| saved.value) else { return Ok(None) };
    let reason = if address.address.category == Category::Data { Reason::ReadByApply } else { Reason::SetByApply };
    let attributes = saved.bare().entries().unwrap_or_default().iter().map(|(name, value)| {
        let is_dynamic = schema.and_then(|schema| schema.fields.get(name)).is_some_and(|field| field.ty.has_any());
        // The `output` of a `terraform_data` is its `input`.
        let source = if address.address.resource_type == "terraform_data" && name == "output" { "input" } else { name };
        let written = configured.filter(|_| is_dynamic).and_then(|configured| configured.get(source));
        let value = written.and_then(|written| retyped(value, written)).unwrap_or_else(|| value.clone());
        (name.clone(), resource.attribute_due_to(value, &each.key, name, reason.clone()))
    });
    Ok(Some(resource.due_to(Value::object(attributes).with_marks(&saved.marks()), Trait::Unknown, &each.key, reason)))
}

/// JSON does not tell a set from a tuple, so an attribute that may have any type takes that of its argument.
fn retyped(saved: &Value, written: &Value) -> Option<Value> {
    let as_json = |value: &Value| encode(&value.clone().unmark_deep().0, Escapes::Html).0;
    convert(saved, &written.ty()).ok().filter(|converted| as_json(converted) == as_json(saved))
}
