//! A resource as the state has it, however stale.

use super::Resource;
use crate::config::{Key, Repeatable, Repetition};
use crate::diagnostic::Errors;
use crate::dialect::Dialect;
use crate::eval::Scope;
use crate::objects::Objects;
use crate::resolve::expansion::{expand, gather};
use crate::resolve::instance::{Each, Expansion};
use crate::resolve::provenance::sourced;
use crate::value::{Reason, Trait, Type, Value};

pub fn whole(resource: &Resource) -> Result<Value, Errors> {
    let (Resource { frame, block, .. }, objects) = (resource, resource.frame.evaluation.objects());
    let is_supplied = resource.is_supplied();
    let instances: Vec<Each> = match (objects.keys(&frame.instance.path, &block.address)?, &block.repetition) {
        (None, Repetition::Once) => {
            return resource.complete(Each::single(), absent(resource, &Key::Single), None);
        }
        (None, _) if is_supplied && let Expansion::Known(all) = expand(frame, block)? => all.to_vec(),
        (None, _) => {
            let whole = sourced(frame.evaluation, Value::dynamic(), || resource.address(&Key::Single).to_string());
            return Ok(resource.due_to(whole, Trait::Unknown, &Key::Single, Reason::NotInState));
        }
        (Some(keys), _) => instances(resource, keys, false)?,
    };
    let ty = resource.schema.as_ref().map_or(Type::Any, |schema| schema.ty.clone());
    let mut values = Vec::with_capacity(instances.len());
    for each in instances {
        let object = match resource.stored(&resource.address(&each.key))? {
            Some(stored) => stored.value,
            None if is_supplied => absent(resource, &each.key),
            None if block.enabled().is_some() => Value::Null(ty.clone()),
            None => resource.due_to(Value::unknown(ty.clone()), Trait::Unknown, &each.key, Reason::NotInState),
        };
        let object = resource.complete(&each, object, None)?;
        values.push((each.key, object));
    }
    Ok(gather(&block.repetition, values)?)
}

/// The instances with these keys. Their `each.value` is found only if it is wanted, or if a source of objects may want it.
pub fn instances(resource: &Resource, keys: Vec<Key>, wants_values: bool) -> Result<Vec<Each>, Errors> {
    let Resource { frame, block, .. } = resource;
    let wants_values = wants_values || resource.is_supplied();
    let configured = wants_values.then(|| expand(frame, block).ok()).flatten();
    Ok(instances_in_state(resource, keys)?.into_iter().map(|key| each_of(key, configured.as_ref())).collect())
}

/// The configuration picks the shape, and the state the keys. A `count` has no gaps.
fn instances_in_state(resource: &Resource, mut keys: Vec<Key>) -> Result<Vec<Key>, Errors> {
    let Repeatable { repetition, span, .. } = resource.block;
    match repetition {
        Repetition::Once => keys = vec![Key::Single],
        Repetition::ForEach(_) => keys.retain(|key| matches!(key, Key::Name(_))),
        Repetition::Count(_) => {
            let last = keys.iter().rev().find_map(|key| if let Key::Index(index) = key { Some(*index) } else { None });
            let length = last.map_or(0, |last| last.saturating_add(1));
            resource.frame.evaluation.memo.admit(length, span)?;
            keys = (0..length).map(Key::Index).collect();
        }
    }
    Ok(keys)
}

fn each_of(key: Key, configured: Option<&Expansion>) -> Each {
    let known = configured.and_then(|all| Some(all.instances()[all.position(&key)?].clone()));
    known.unwrap_or_else(|| match &key {
        Key::Index(index) => Each { index: Some((*index).into()), key, ..Each::SINGLE },
        Key::Name(name) if configured.is_some() => {
            Each { entry: Some((Value::String(name.clone()), Value::dynamic())), key, ..Each::SINGLE }
        }
        _ => Each { key, ..Each::SINGLE },
    })
}

/// An object of unknown attributes, if a schema says which.
pub fn absent(resource: &Resource, key: &Key) -> Value {
    // OpenTofu gives no shape to what the state lacks.
    let has_shape = resource.frame.dialect() == Dialect::Terraform || resource.is_supplied();
    let unknown = resource.schema.as_ref().filter(|_| has_shape).map_or_else(Value::dynamic, |schema| {
        Value::object(schema.ty.attributes().iter().map(|field| (field.name.clone(), Value::unknown(field.ty.clone()))))
    });
    resource.due_to(unknown, Trait::Unknown, key, Reason::NotInState)
}
