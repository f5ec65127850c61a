//! How state and schemas write types, and values of a known type, in JSON.

use serde_json::value::RawValue;

use crate::diagnostic::Range;
use crate::value::convert::convert;
use crate::value::{Attribute, Presence, Type, Value};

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
pub fn with_type(raw: &Value, ty: &Type, dynamic: Dynamic) -> Result<Value, String> {
    let each = |types: &mut dyn Iterator<Item = &Type>| {
        let mut typed = Vec::with_capacity(raw.children().size_hint().0);
        raw.children()
            .zip(types)
            .try_for_each(|(child, ty)| with_type(child, ty, dynamic).map(|child| typed.push(child)))?;
        Ok::<_, String>(typed)
    };
    let elements = |element: &Type| {
        let items = each(&mut std::iter::repeat(element))?;
        let is_settled = items.is_empty() || !element.has_any();
        Ok::<_, String>((if is_settled { element.clone() } else { Value::common_type(&items).ok_or("")? }, items))
    };
    match (raw, ty) {
        (Value::Null(_), _) => Ok(Value::Null(ty.clone())),
        (Value::String(_), Type::String) => Ok(raw.clone()),
        (Value::Unknown(_), _) => Ok(Value::unknown(ty.clone())),
        (Value::Marked(marked), _) => Ok(with_type(&marked.value, ty, dynamic)?.with_marks(&marked.marks)),
        // The elements of a collection have lost the type that they had in common.
        _ if dynamic == Dynamic::Bare && (ty.is_any() || ty.element().is_some_and(Type::has_any)) => Ok(raw.clone()),
        (_, Type::Any) => match (raw.get("value"), raw.get("type").map(type_from_json)) {
            (Some(value), Some(Ok(ty))) => with_type(value, &ty, dynamic),
            _ => Err(String::new()),
        },
        (Value::Tuple(_), Type::List(element)) => elements(element).map(|(ty, items)| Value::list(ty, items)),
        (Value::Tuple(_), Type::Set(element)) => elements(element).map(|(ty, items)| Value::set(ty, items)),
        (Value::Tuple(items), Type::Tuple(types)) if items.len() == types.len() => {
            each(&mut types.iter()).map(Value::tuple)
        }
        (Value::Object(entries), Type::Map(element))
            if **element == Type::String
                && let Some(map) = entries.as_string_map() =>
        {
            Ok(map)
        }
        (Value::Object(entries), Type::Map(element)) => {
            elements(element).map(|(ty, items)| Value::map(ty, entries.iter().map(|(key, _)| key.clone()).zip(items)))
        }
        (Value::Object(_), Type::Object(attributes)) => {
            let typed = attributes.iter().map(|Attribute { name, ty, .. }| {
                let value = with_type(raw.get(name).unwrap_or(&Value::NULL), ty, dynamic)
                    .map_err(|path| format!(".{name}{path}"))?;
                Ok((name.clone(), value))
            });
            typed.collect::<Result<Vec<_>, String>>().map(Value::object)
        }
        _ if ty.is_primitive() => convert(raw, ty).map_err(|_| String::new()),
        _ => Err(String::new()),
    }
}
