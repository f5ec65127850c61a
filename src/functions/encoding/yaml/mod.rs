//! `yamlencode` and `yamldecode`.

mod dialect;
mod libyaml;
mod read;
mod scalar;
mod timestamp;
mod write;

use crate::eval::function::{Call, CallError, Function, Outcome, Shape, any, string};
use crate::value::{Type, Value};

pub const FUNCTIONS: &[Function] = &[
    Function::new("yamldecode", &[string("text")], Shape::Any, |call| read::document(call.text(0))).or_null().doc(
        "Reads one YAML document. Unquoted `yes`, `no`, `on` and `off` are bools.",
        r#"yamldecode("ports: [80, 443]\ntls: on")"#,
        "{ ports = [80, 443], tls = true }",
    ),
    Function::new("yamlencode", &[any("value").or_null().or_untyped()], Shape::String, encode).or_null().doc(
        "Writes a value as YAML in block style, with keys and strings in quotes.",
        "yamlencode({ ports = [80] })",
        r#""\"ports\":\n- 80\n""#,
    ),
];

fn encode(call: &Call) -> Outcome {
    let value = &call.args[0];
    if value.is_wholly_known() { write::document(value).map(Value::string) } else { Ok(Value::unknown(Type::String)) }
}

fn ends_line(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Lines count from 1.
fn fault(line: usize, cause: impl std::fmt::Display) -> CallError {
    CallError::argument(0, format!("cannot be read as YAML: on line {line}, {cause}"))
}
