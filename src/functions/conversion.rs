//! Explicit conversions, and `type`.

use crate::diagnostic::{Code, Diagnostic, Range};
use crate::eval::function::{Body, Call, Function, Outcome, Parameter, Reads, Shape, any};
use crate::eval::trace::Purpose;
use crate::eval::{Evaluated, Evaluator, constraint};
use crate::syntax::Expr;
use crate::value::convert::convert_then_fill;
use crate::value::{Marks, Type, Value};

const CONVERTED: &[Parameter] = &[any("value").or_null().or_unknown().or_untyped().or_marked()];

const fn to(name: &'static str, shape: Shape) -> Function {
    Function::new(name, CONVERTED, shape, to_declared_type).or_null().reads(Reads::Little)
}

pub const FUNCTIONS: &[Function] = &[
    Function::with_body("convert", &[any("value"), any("type")], Shape::Any, Body::Expressions(convert)).doc(
        "Converts a value to a type constraint, as a variable of that type would.",
        r#"convert(["1", 2], list(number))"#,
        "[1, 2]",
    ),
    to("tobool", Shape::Bool).doc(r#"Converts "true", "false", "1" or "0" to a bool."#, r#"tobool("true")"#, "true"),
    to("tolist", Shape::List(&Shape::Any)).doc(
        "Converts a tuple or set to a list, whose elements all take one type.",
        r#"tolist([80, "http"])"#,
        r#"["80", "http"]"#,
    ),
    to("tomap", Shape::Map(&Shape::Any)).doc(
        "Converts an object to a map, whose values all take one type.",
        r#"tomap({ a = 1, b = "x" })"#,
        r#"{ a = "1", b = "x" }"#,
    ),
    to("tonumber", Shape::Number).doc(
        "Converts a string that spells a number to that number.",
        r#"tonumber("1.50")"#,
        "1.5",
    ),
    to("toset", Shape::Set(&Shape::Any)).doc(
        "Converts a tuple or list to a set, which drops order and repeats.",
        r#"toset(["b", "a", "b"])"#,
        r#"["a", "b"]"#,
    ),
    to("tostring", Shape::String).doc("Converts a number or a bool to a string.", "tostring(42)", r#""42""#),
    Function::new("type", CONVERTED, Shape::Any, type_of).doc(
        "Shows a value's type. It works only in the console; `:type` prints one that you can paste.",
        r#"type(tolist(["a"]))"#,
        "list(string)",
    ),
];

fn to_declared_type(call: &Call) -> Outcome {
    let (value, ty) = (&call.args[0], call.returns());
    let converted = call.convert(0, value, &ty)?;
    // Terraform forgets all that it knew of an unknown, even its element type.
    Ok(if value.is_known() { converted } else { Value::unknown(ty).with_marks(&value.marks()) })
}

fn type_of(call: &Call) -> Outcome {
    Ok(Value::Type(call.args[0].ty()).with_marks(&Marks { from_type: true, ..Marks::default() }))
}

fn convert(evaluator: &mut Evaluator, arguments: &[Expr], _: Range) -> Evaluated {
    let (value, errors) = evaluator.attempt(&arguments[0])?;
    let span = evaluator.span(arguments[0].range);
    let ty: Type = match constraint(&arguments[1], &span.source) {
        Ok((ty, _)) if errors.is_empty() => ty,
        outcome => return evaluator.fail_all(errors.into_iter().chain(outcome.err())),
    };
    let marks = value.deep_marks();
    if !value.is_known() && value.open_attributes().is_none() {
        return Ok(evaluator.derived(Value::unknown(ty.without_optional()), [&value]).with_marks(&marks));
    }
    match convert_then_fill(&value, &ty) {
        Ok(converted) if !converted.ty().conforms_to(&ty) => evaluator.fail(
            Diagnostic::error(Code::Conversion, format!("`convert` cannot make {} of this", ty.phrase())).at(span),
        ),
        Ok(converted) => {
            evaluator.note_conversion(
                &value,
                &ty,
                span.range,
                Purpose::Argument { function: "convert", parameter: "value" },
            );
            Ok(converted.unmark_deep().0.with_marks(&marks))
        }
        Err(mismatch) => evaluator.fail(evaluator.guarded(mismatch).report("the call of `convert`", Some(span))),
    }
}
