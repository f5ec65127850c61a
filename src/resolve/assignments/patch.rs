//! A value with one part replaced, and the rest as it was.

use crate::value::convert::convert;
use crate::value::{Step, Trait, Type, Value};

/// Why a path leads nowhere.
pub struct DeadEnd {
    /// How many steps of the path could not be taken.
    pub steps_left: usize,
    /// What the value before them is.
    pub found: String,
}

/// A part that was marked stays so, as what stands in for a secret would be one in Terraform.
pub fn patched(whole: &Value, path: &[Step], part: Value) -> Result<Value, DeadEnd> {
    let (bare, marks) = whole.clone().unmark();
    let Some((step, rest)) = path.split_first() else { return Ok(part.with_marks(&marks)) };
    let dead_end = |found: String| DeadEnd { steps_left: path.len(), found };
    let changed = match (step, &bare) {
        (Step::Index(index), Value::List(items) | Value::Tuple(items)) => {
            let item = items.get(*index).ok_or_else(|| dead_end(format!("{} with no such element", bare.phrase())))?;
            let mut items = items.to_vec();
            items[*index] = patched(item, rest, part)?;
            Value::tuple(items)
        }
        (Step::Attribute(name) | Step::Key(name), _) if let Some(known) = attributes(&bare) => {
            let inner = patched(known.get(name).unwrap_or(&Value::dynamic()), rest, part)?;
            let entries = known.entries().unwrap_or_default().iter().cloned();
            let object = Value::object(entries.chain([(name.clone(), inner)]));
            if !bare.is_known() && bare.is_untyped() { Value::open_object(object) } else { object }
        }
        _ => return Err(dead_end(if bare.is_known() { bare.phrase() } else { "unknown".to_owned() })),
    };
    // A list or a map stays one, if the new element suits it.
    let kept_kind = bare.ty().element().and_then(|_| convert(&changed, &bare.ty()).ok());
    Ok(kept_kind.unwrap_or(changed).adopt_origins(Trait::Unknown, &own_origins(&bare)).with_marks(&marks))
}

/// The attributes that a value is known to have, if it can take another.
fn attributes(value: &Value) -> Option<Value> {
    match value {
        Value::Map(_) | Value::Object(_) => Some(value.clone()),
        _ if let Some(known) = value.open_attributes() => Some(known.clone()),
        Value::Null(Type::Any | Type::Map(_)) => Some(Value::object([])),
        Value::Null(Type::Object(all)) => {
            Some(Value::object(all.iter().map(|attribute| (attribute.name.clone(), Value::Null(attribute.ty.clone())))))
        }
        Value::Unknown(unknown) if matches!(unknown.ty, Type::Any | Type::Object(_)) => {
            let all = unknown.ty.attributes().iter();
            Some(Value::object(all.map(|attribute| (attribute.name.clone(), Value::unknown(attribute.ty.clone())))))
        }
        _ => None,
    }
}

fn own_origins(value: &Value) -> crate::value::Origins {
    if let Value::Unknown(unknown) = value { unknown.origins.clone() } else { Default::default() }
}
