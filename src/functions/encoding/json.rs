//! `jsonencode` and `jsondecode`.

use crate::eval::function::{Call, CallError, Function, Outcome, Shape, any, string};
use crate::limits;
use crate::value::json::{self, Escapes, Failure};
use crate::value::{Facts, Type, Value};

pub const FUNCTIONS: &[Function] = &[
    Function::new("jsondecode", &[string("text")], Shape::Any, decode).typed_by(decoded_type).or_null().doc(
        "Reads JSON text. Arrays become tuples, and objects become objects.",
        r#"jsondecode("{\"ports\": [80, 443]}")"#,
        "{ ports = [80, 443] }",
    ),
    Function::new("jsonencode", &[any("value").or_null().or_unknown().or_untyped()], Shape::String, encode).doc(
        "Writes a value as compact JSON, with keys in sorted order.",
        "jsonencode({ b = [1, null], a = true })",
        r#""{\"a\":true,\"b\":[1,null]}""#,
    ),
];

fn encode(call: &Call) -> Outcome {
    let value = &call.args[0];
    if !value.is_wholly_known() {
        return Ok(Value::refined(Type::String, true, opening_of(value)));
    }
    let (text, gaps) = json::encode(value, Escapes::Html);
    limits::check_text(text.len())?;
    match gaps.first() {
        Some(gap) => Err(CallError::argument(0, format!("holds a value that is {}, which JSON lacks", gap.reason))),
        None => Ok(Value::string(text)),
    }
}

/// What the JSON of a value that is not yet known is sure to start with.
fn opening_of(value: &Value) -> Facts {
    match value.ty() {
        _ if !value.is_never_null() => Facts::None,
        Type::String => Facts::Prefix("\"".into()),
        ty if ty.is_sequence() => Facts::Prefix("[".into()),
        ty if ty.is_mapping() || value.open_attributes().is_some() => Facts::Prefix("{".into()),
        _ => Facts::None,
    }
}

fn decode(call: &Call) -> Outcome {
    json::decode_argument(call.text(0)).map_err(|failure| match failure {
        Failure::Limit(limit) => limit.into(),
        Failure::Invalid(_) if call.text(0).starts_with('\u{feff}') => {
            CallError::argument(0, "is not valid JSON, as it starts with a byte order mark")
        }
        Failure::Invalid(error) => CallError::argument(0, format!("is not valid JSON: {error}")),
    })
}

fn decoded_type(call: &Call) -> Outcome<Type> {
    match call.args[0].known_prefix().trim_start().chars().next() {
        None | Some('{' | '[' | 'n') => Ok(Type::Any),
        Some('"') => Ok(Type::String),
        Some('t' | 'f') => Ok(Type::Bool),
        Some('-' | '.' | '0'..='9') => Ok(Type::Number),
        Some(other) => Err(CallError::argument(0, format!("cannot be JSON, as it starts with {other:?}"))),
    }
}
