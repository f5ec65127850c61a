//! A data source under a plan keeps what the state has for it, while its arguments are the same.

use super::Resource;
use super::deferral::is_deferred;
use super::matching::{Surplus, continued, resembles};
use crate::config::{Category, Key};
use crate::diagnostic::Errors;
use crate::value::{Reason, Trait, Value};

pub fn as_last_read(resource: &Resource, key: &Key, configured: &Value) -> Result<Option<Value>, Errors> {
    if resource.block.address.category != Category::Data {
        return Ok(None);
    }
    let Some(stored) = resource.stored(&resource.address(key))?.map(|stored| stored.value) else { return Ok(None) };
    let kept = match &resource.schema {
        Some(schema) => {
            let surplus = if schema.is_of_older_sdk() { Surplus::MayBeDefaultSwitch } else { Surplus::IsChange };
            continued(configured, &stored, schema, surplus)
        }
        None => resembles(configured, &stored).then(|| with_marks_of(configured, &stored)),
    };
    Ok(match kept {
        Some(kept) if !is_deferred(&resource.frame, resource.block)? => {
            Some(resource.due_to(kept, Trait::Unknown, key, Reason::OnlyProviderKnows))
        }
        _ => None,
    })
}

fn with_marks_of(configured: &Value, stored: &Value) -> Value {
    let attributes = stored.bare().entries().unwrap_or_default().iter().map(|(name, value)| {
        (name.clone(), value.clone().with_marks(&configured.get(name).map(Value::deep_marks).unwrap_or_default()))
    });
    Value::object(attributes).with_marks(&stored.marks())
}
