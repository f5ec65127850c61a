//! Functions that catch errors, and those that set, test and clear marks.

use crate::diagnostic::{Code, Diagnostic, Range};
use crate::eval::function::{Body, Call, Function, Outcome, Parameter, Reads, Shape, any};
use crate::eval::{Evaluated, Evaluator};
use crate::syntax::Expr;
use crate::value::{Marks, Type, Value};

const ANYTHING: &[Parameter] = &[any("value").or_null().or_unknown().or_untyped().or_marked()];

pub const FUNCTIONS: &[Function] = &[
    Function::with_body("can", &[any("expression")], Shape::Bool, Body::Expressions(can)).doc(
        "Tells whether an expression gives a value rather than an error.",
        r#"can(tonumber("ten"))"#,
        "false",
    ),
    Function::new("ephemeralasnull", ANYTHING, Shape::Any, ephemeral_as_null).or_null().doc(
        "Replaces each ephemeral part of a value with null.",
        "ephemeralasnull([1, terraform.applying])",
        "[1, null]",
    ),
    Function::new("issensitive", ANYTHING, Shape::Bool, is_sensitive).or_null().reads(Reads::Little).doc(
        "Tells whether a value as a whole is marked sensitive.",
        "issensitive(sensitive(1) + 1)",
        "true",
    ),
    Function::new("nonsensitive", ANYTHING, Shape::Any, nonsensitive).or_null().reads(Reads::Little).doc(
        "Removes a value's own sensitive mark. Marks on its elements stay.",
        "nonsensitive(sensitive(1) + 1)",
        "2",
    ),
    Function::new("sensitive", ANYTHING, Shape::Any, sensitive).or_null().reads(Reads::Little).doc(
        "Marks a value, and all that is computed from it, as not to be shown.",
        "[1, sensitive(2)]",
        "[1, (sensitive value)]",
    ),
    Function::with_body("try", &[], Shape::Any, Body::Expressions(first_success)).rest(any("expressions")).doc(
        "Gives the value of the first expression that is not an error.",
        r#"try({ a = 1 }.b, "none")"#,
        r#""none""#,
    ),
];

pub const IN_OPENTOFU: &[Function] =
    &[Function::new("issensitive", ANYTHING, Shape::Bool, is_known_to_be_sensitive).reads(Reads::Little)];

fn can(evaluator: &mut Evaluator, arguments: &[Expr], _: Range) -> Evaluated {
    let (value, errors) = evaluator.attempt(&arguments[0])?;
    if errors.is_empty() && !value.is_wholly_known() {
        return Ok(evaluator.derived(Value::unknown(Type::Bool), [&value]));
    }
    Ok(errors.is_empty().into())
}

fn first_success(evaluator: &mut Evaluator, arguments: &[Expr], whole: Range) -> Evaluated {
    let mut failures = Vec::new();
    for argument in arguments {
        match evaluator.attempt(argument)? {
            (_, errors) if !errors.is_empty() => failures.extend(errors.into_iter().next()),
            (value, _) if value.is_wholly_known() => return Ok(value),
            // Once the value is known the expression may yet fail, so not even the type is sure.
            (value, _) => return Ok(evaluator.derived(Value::dynamic(), [&value])),
        }
    }
    let error = Diagnostic::error(Code::Try, "`try` has no expression that succeeds").at(evaluator.span(whole));
    evaluator.fail(failures.iter().fold(error, |error, failure| error.note(failure.summary())))
}

fn sensitive(call: &Call) -> Outcome {
    Ok(call.args[0].clone().with_marks(&Marks::sensitive()))
}

fn nonsensitive(call: &Call) -> Outcome {
    let (value, marks) = call.args[0].clone().unmark();
    Ok(value.with_marks(&Marks { sensitive: false, ..marks }))
}

fn is_sensitive(call: &Call) -> Outcome {
    let (value, is_marked) = (&call.args[0], call.args[0].marks().sensitive);
    Ok(if is_marked || value.is_known() { is_marked.into() } else { Value::unknown(Type::Bool) })
}

fn is_known_to_be_sensitive(call: &Call) -> Outcome {
    if call.args[0].is_known() { is_sensitive(call) } else { Ok(Value::unknown(Type::Bool)) }
}

fn ephemeral_as_null(call: &Call) -> Outcome {
    Ok(without_ephemeral(&call.args[0]))
}

fn without_ephemeral(value: &Value) -> Value {
    let (bare, marks) = value.clone().unmark();
    let replaced = match &bare {
        _ if !marks.ephemeral && bare.contains_marks() => bare.map_children(without_ephemeral),
        _ if !marks.ephemeral => bare,
        Value::Unknown(_) => Value::unknown(bare.ty()),
        _ => Value::Null(bare.ty()),
    };
    replaced.with_marks(&Marks { ephemeral: false, ..marks })
}
