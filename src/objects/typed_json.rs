//! How state and schemas write types, and values of a known type, in JSON.

use std::mem::replace;

use serde_json::value::RawValue;

use crate::diagnostic::Range;
use crate::value::convert::convert;
use crate::value::{Attribute, Presence, Text, Type, Value, same_key};

/// Where a piece of JSON that borrows from `text` lies in it.
pub fn range_of(raw: &RawValue, text: &str) -> Range {
    let start = raw.get().as_ptr().addr() - text.as_ptr().addr();
    Range::new(start, start + raw.get().len())
}

/// Reads `"string"`, `["list", "number"]` and the like. The error completes "it has …".
pub fn type_from_json(raw: &Value) -> Result<Type, String> {
    let parts = raw.items().unwrap_or(std::slice::from_ref(raw));
    let Some((Value::String(keyword), parameters)) = parts.split_first() else { return Err("no type".to_owned()) };
    Ok(match (keyword.as_str(), parameters) {
        ("string", []) => Type::String,
        ("number", []) => Type::Number,
        ("bool", []) => Type::Bool,
        ("dynamic", []) => Type::Any,
        ("list", [element]) => Type::list(type_from_json(element)?),
        ("set", [element]) => Type::set(type_from_json(element)?),
        ("map", [element]) => Type::map(type_from_json(element)?),
        ("tuple", [Value::Tuple(elements)]) => {
            Type::tuple(elements.iter().map(type_from_json).collect::<Result<Vec<_>, _>>()?)
        }
        ("object", [Value::Object(attributes), optional @ ..]) => {
            let attributes = attributes.iter().map(|(name, ty)| {
                let is_optional = optional.iter().flat_map(Value::children).any(|listed| listed.as_str() == Some(name));
                let presence = if is_optional { Presence::Optional } else { Presence::Required };
                Ok(Attribute { name: name.clone(), ty: type_from_json(ty)?, presence })
            });
            Type::with_attributes(attributes.collect::<Result<_, String>>()?)
        }
        ("list" | "set" | "map", []) => return Err(format!("a {keyword} type with no element type")),
        _ => return Err(format!("a type, `{keyword}`, that is unknown or malformed")),
    })
}

/// How a value is written where its type is `dynamic`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dynamic {
    /// As an object with its `value` and its `type`.
    Tagged,
    Bare,
}

/// Gives a decoded JSON value its declared type. The error is the path to the part that does not fit.
pub fn with_type(raw: Value, ty: &Type, dynamic: Dynamic) -> Result<Value, String> {
    let each = |items: Vec<Value>, ty: &Type| -> Result<Vec<Value>, String> {
        items.into_iter().map(|item| with_type(item, ty, dynamic)).collect()
    };
    let element_type = |declared: &Type, items: &[Value]| match items.is_empty() || !declared.has_any() {
        true => Ok(declared.clone()),
        false => Value::common_type(items).ok_or(""),
    };
    Ok(match (raw, ty) {
        (Value::Null(_), _) => Value::Null(ty.clone()),
        (text @ Value::String(_), Type::String) => text,
        (Value::Unknown(_), _) => Value::unknown(ty.clone()),
        (Value::Marked(marked), _) => with_type(marked.value.clone(), ty, dynamic)?.with_marks(&marked.marks),
        // The elements of a collection have lost the type that they had in common.
        (raw, _) if dynamic == Dynamic::Bare && (ty.is_any() || ty.element().is_some_and(Type::has_any)) => raw,
        (Value::Object(tagged), Type::Any) => {
            let ty = type_from_json(tagged.lookup("type").ok_or("")?).map_err(|_| "")?;
            with_type(take(&mut tagged.into_vec(), "value").ok_or("")?, &ty, dynamic)?
        }
        (Value::Tuple(items), Type::List(element) | Type::Set(element)) => {
            let items = each(items.into_vec(), element)?;
            let element = element_type(element, &items)?;
            if matches!(ty, Type::List(_)) { Value::list(element, items) } else { Value::set(element, items) }
        }
        (Value::Tuple(items), Type::Tuple(types)) if items.len() == types.len() => {
            let typed = items.into_vec().into_iter().zip(types.iter()).map(|(item, ty)| with_type(item, ty, dynamic));
            Value::tuple(typed.collect::<Result<Vec<_>, _>>()?)
        }
        (Value::Object(entries), Type::Map(element))
            if **element == Type::String && entries.iter().all(|entry| entry.1.as_str().is_some()) =>
        {
            entries.into_string_map(ty)
        }
        (Value::Object(entries), Type::Map(element)) => {
            let (keys, items): (Vec<_>, _) = entries.into_vec().into_iter().unzip();
            let items = each(items, element)?;
            Value::map(element_type(element, &items)?, keys.into_iter().zip(items))
        }
        (Value::Object(entries), Type::Object(attributes)) => {
            let (mut entries, names) = (entries.into_vec(), attributes.iter().map(|attribute| &attribute.name));
            if entries.len() != names.len()
                || !entries.iter().zip(names.clone()).all(|(entry, name)| same_key(&entry.0, name))
            {
                entries = names.map(|name| (name.clone(), take(&mut entries, name).unwrap_or(Value::NULL))).collect();
            }
            for ((_, value), Attribute { name, ty, .. }) in entries.iter_mut().zip(attributes.iter()) {
                *value =
                    with_type(replace(value, Value::NULL), ty, dynamic).map_err(|path| format!(".{name}{path}"))?;
            }
            Value::sorted_object(entries)
        }
        (raw, _) if ty.is_primitive() => convert(&raw, ty).map_err(|_| "")?,
        _ => return Err(String::new()),
    })
}

/// Moves a value out of entries that are sorted by key.
fn take(entries: &mut [(Text, Value)], key: &str) -> Option<Value> {
    let at = entries.binary_search_by(|entry| entry.0.as_str().cmp(key)).ok()?;
    Some(replace(&mut entries[at].1, Value::NULL))
}
