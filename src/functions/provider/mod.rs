//! The functions of Terraform's built-in provider.

mod write;

use crate::diagnostic::{Code, Diagnostic, Source};
use crate::eval::Constant;
use crate::eval::function::{Call, CallError, Function, Outcome, Parameter, Shape, any, string};
use crate::syntax;
use crate::value::text::{excerpt, is_identifier, normalized};
use crate::value::{Type, Value};

const VALUE: &[Parameter] = &[any("value").or_unknown().or_untyped()];

pub const FUNCTIONS: &[Function] = &[
    Function::new("provider::terraform::decode_tfvars", &[string("text")], Shape::Any, decode_tfvars).or_null().doc(
        "Reads the text of a `.tfvars` file as an object.",
        r#"provider::terraform::decode_tfvars("size = 2 * 3")"#,
        "{ size = 6 }",
    ),
    Function::new("provider::terraform::encode_expr", VALUE, Shape::String, encode_expression).doc(
        "Writes a value as an expression in Terraform's language.",
        r#"provider::terraform::encode_expr([1, "a"])"#,
        r#""[1, \"a\"]""#,
    ),
    Function::new("provider::terraform::encode_tfvars", VALUE, Shape::String, encode_tfvars).doc(
        "Writes an object as the text of a `.tfvars` file.",
        "provider::terraform::encode_tfvars({ size = 6 })",
        r#""size = 6\n""#,
    ),
];

pub const IN_OPENTOFU: &[Function] = &[
    Function::new("provider::terraform::encode_expr", &[any("value")], Shape::String, encode_known_expression),
    Function::new("provider::terraform::encode_tfvars", &[any("value")], Shape::String, encode_object_as_tfvars),
];

fn decode_tfvars(call: &Call) -> Outcome {
    let body = syntax::parse_body(&Source::new("<tfvars>", call.text(0)))?;
    if let Some(block) = body.blocks.first() {
        let error = Diagnostic::error(Code::Argument, format!("tfvars text cannot hold a `{}` block", block.kind));
        return Err(error.at(block.header.clone()).hint("write `name = value`").into());
    }
    let scope = Constant { place: "tfvars text" };
    let entries = body
        .arguments
        .iter()
        .map(|argument| Ok((normalized(argument.name.clone()), call.evaluate(&argument.value, &scope)?)));
    Ok(Value::object(entries.collect::<Outcome<Vec<_>>>()?))
}

fn encode_expression(call: &Call) -> Outcome {
    let value = &call.args[0];
    if value.is_wholly_known() {
        return write::expression(value).map(Value::string);
    }
    Ok(Value::starting_with(match value.ty() {
        _ if !value.is_never_null() => "",
        Type::String => "\"",
        ty if ty.is_sequence() => "[",
        ty if ty.is_mapping() => "{",
        _ => "",
    }))
}

fn encode_tfvars(call: &Call) -> Outcome {
    if !call.args[0].is_wholly_known() {
        return Ok(Value::unknown(Type::String));
    }
    let entries = call.args[0].entries().ok_or_else(|| call.wrong_type(0, "a map or an object"))?;
    if let Some((name, _)) = entries.iter().find(|(name, _)| !is_identifier(name)) {
        return Err(CallError::argument(0, format!("has the key {}, which cannot name a variable", excerpt(name))));
    }
    write::arguments(entries).map(Value::string)
}

fn encode_known_expression(call: &Call) -> Outcome {
    if !call.args[0].is_wholly_known() {
        return Err(CallError::argument(0, "must not have an unknown part"));
    }
    encode_expression(call)
}

fn encode_object_as_tfvars(call: &Call) -> Outcome {
    if matches!(call.args[0], Value::Object(_)) { encode_tfvars(call) } else { Err(call.wrong_type(0, "an object")) }
}
