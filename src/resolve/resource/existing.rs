//! The object that exists for an instance before a plan changes it.

use super::Resource;
use crate::config::Key;
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::objects::{Objects, Stored};
use crate::resolve::imported::imported;
use crate::value::{Reason, Trait, Value};

/// The object that the state has for an instance once all has moved, or else the one that is imported.
pub fn object(resource: &Resource, key: &Key) -> Result<Option<Stored>, Errors> {
    let (evaluation, address) = (resource.frame.evaluation, resource.address(key));
    let untainted = |value: Value| Some(Stored { value, is_tainted: false });
    if let Some(source) = evaluation.moved()?.sources.get(&address) {
        if source.address.resource_type == address.address.resource_type {
            return Ok(resource.stored(source)?);
        }
        // The provider of the new type translates the object.
        let Some(stored) = evaluation.objects().stored(source, None)? else { return Ok(None) };
        let value = match (stored.value.bare().get("id"), stored.value.bare().get("triggers")) {
            (Some(id), Some(triggers)) if resource.is_built_in() => built_in(id.clone(), triggers.clone()),
            _ => unseen(resource, key),
        };
        return Ok(Some(Stored { value, ..stored }));
    }
    let Some(imported) = imported(evaluation, &(address.module.calls(), address.address.clone()))? else {
        return Ok(None);
    };
    Ok(match imported.instances.get(&address) {
        Some((id, to)) if resource.is_built_in() && id.is_null() => {
            let error = Diagnostic::error(Code::Declaration, format!("{address} can be imported only by its `id`"));
            return Err(error.at(to.clone()).into());
        }
        Some((id, _)) if resource.is_built_in() => untainted(built_in(id.clone(), Value::NULL)),
        None if !imported.is_open => None,
        _ => untainted(unseen(resource, key)),
    })
}

/// A `terraform_data` that is imported, or was a `null_resource`.
fn built_in(id: Value, triggers: Value) -> Value {
    let attributes = [("id", id), ("input", Value::NULL), ("output", Value::NULL), ("triggers_replace", triggers)];
    Value::object(attributes.map(|(name, value)| (name.into(), value)))
}

/// Stands for an object that only a provider could show.
pub fn unseen(resource: &Resource, key: &Key) -> Value {
    let object = match &resource.schema {
        Some(schema) => {
            let attributes = schema.ty.attributes().iter();
            Value::object(attributes.map(|field| (field.name.clone(), Value::unknown(field.ty.without_optional()))))
        }
        None => Value::dynamic(),
    };
    resource.due_to(object, Trait::Unknown, key, Reason::OnlyProviderKnows)
}
