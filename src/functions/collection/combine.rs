//! Making one value of several: the first that is not empty, or all of them joined.

use super::{not_a_sequence, not_ordered, require_arguments, unified};
use crate::eval::function::{Call, CallError, Function, Outcome, Parameter, Reads, Shape, any};
use crate::limits;
use crate::value::{Marks, Type, Value};

const fn candidates(name: &'static str) -> Parameter {
    any(name).or_null().or_unknown().or_untyped()
}

pub const FUNCTIONS: &[Function] = &[
    Function::new("coalesce", &[], Shape::Any, coalesce).rest(candidates("values")).reads(Reads::Little).doc(
        "Gives the first argument that is neither null nor an empty string, in the type common to all.",
        r#"coalesce(null, "", "b")"#,
        r#""b""#,
    ),
    Function::new("coalescelist", &[], Shape::Any, coalesce_list).rest(candidates("lists")).reads(Reads::Little).doc(
        "Gives the first list that is not empty.",
        "coalescelist([], [1], [2])",
        "[1]",
    ),
    Function::new("concat", &[], Shape::Any, concat)
        .rest(any("lists").or_marked())
        .typed_by(concat_type)
        .reads(Reads::Elements)
        .doc("Joins lists end to end.", "concat([1], [], [2, 3])", "[1, 2, 3]"),
    Function::new("flatten", &[any("list").or_marked()], Shape::Any, flatten).doc(
        "Replaces each list inside a list with its elements, at any depth.",
        "flatten([1, [2, [3]], []])",
        "[1, 2, 3]",
    ),
];

fn coalesce(call: &Call) -> Outcome {
    require_arguments(call)?;
    let ty = unified(call.args).ok_or_else(|| CallError::call("needs arguments that have a type in common"))?;
    for (position, argument) in call.args.iter().enumerate() {
        // Terraform passes over an argument that turns out not to convert.
        let Ok(value) = call.convert(position, argument, &ty) else { continue };
        if !value.is_known() {
            return Ok(Value::unknown(ty));
        }
        if !value.is_null() && (ty != Type::String || value.as_str() != Some("")) {
            return Ok(value);
        }
    }
    Err(CallError::call("has only nulls and empty strings to choose from"))
}

fn coalesce_list(call: &Call) -> Outcome {
    require_arguments(call)?;
    // Terraform checks the arguments only as far as the first unknown.
    for (position, argument) in call.args.iter().take_while(|argument| argument.is_known()).enumerate() {
        if !matches!(argument.ty(), Type::List(_) | Type::Tuple(_)) {
            return Err(not_ordered(call, position));
        }
    }
    match call.args.iter().find(|argument| !argument.is_known() || argument.children().next().is_some()) {
        Some(found) if found.is_known() => Ok(found.clone()),
        Some(_) => Ok(Value::dynamic()),
        None => Err(CallError::call("has only empty lists to choose from")),
    }
}

/// The type of `concat`'s result, if its arguments are all lists and have a type in common.
fn common_list(call: &Call) -> Option<Type> {
    let is_list = |value: &Value| !matches!(value.bare(), Value::Tuple(_)) && matches!(value.ty(), Type::List(_));
    call.args.iter().all(is_list).then(|| unified(call.args)).flatten()
}

fn concat(call: &Call) -> Outcome {
    require_arguments(call)?;
    limits::check_elements(call.args.iter().map(|list| list.bare().items().map_or(0, <[Value]>::len)).sum())?;
    let (common, mut marks, mut joined) = (common_list(call), Marks::default(), Vec::new());
    for (position, argument) in call.args.iter().enumerate() {
        let converted = call.convert(position, argument, common.as_ref().unwrap_or(&Type::Any))?;
        let (Value::List(items) | Value::Tuple(items)) = marks.take(converted) else {
            return Err(not_ordered(call, position));
        };
        joined.extend_from_slice(&items);
    }
    let joined = match common.as_ref().and_then(Type::element) {
        Some(element) if joined.is_empty() || !element.has_any() => Value::list(element.clone(), joined),
        Some(_) => {
            let element = Value::common_type(&joined);
            Value::list(element.ok_or_else(|| CallError::call("needs lists that have a type in common"))?, joined)
        }
        None => Value::tuple(joined),
    };
    Ok(joined.with_marks(&marks))
}

fn concat_type(call: &Call) -> Outcome<Type> {
    if let Some(list) = common_list(call) {
        return Ok(list);
    }
    let mut types = Vec::new();
    for (position, argument) in call.args.iter().enumerate() {
        match argument.ty() {
            Type::Tuple(more) => types.extend_from_slice(&more),
            Type::List(_) if !argument.is_known() => return Ok(Type::Any),
            Type::List(_) => types.extend(argument.bare().children().map(Value::ty)),
            _ => return Err(not_ordered(call, position)),
        }
    }
    Ok(Type::tuple(types))
}

fn flatten(call: &Call) -> Outcome {
    let list = match call.args[0].bare() {
        sequence if sequence.items().is_some() => call.args[0].clone(),
        // Terraform checks the type only of a wholly known argument, and reads a map as its values.
        map if !map.is_wholly_known() => Value::tuple(map.children().cloned()).with_marks(&call.args[0].marks()),
        _ => return Err(not_a_sequence(call, 0)),
    };
    let (mut leaves, mut marks) = (Vec::new(), Marks::default());
    let is_known = gather_leaves(&list, &mut leaves, &mut marks);
    Ok(if is_known { Value::tuple(leaves) } else { Value::dynamic() }.with_marks(&marks))
}

/// Tells whether the number of leaves is known.
fn gather_leaves(value: &Value, leaves: &mut Vec<Value>, marks: &mut Marks) -> bool {
    match value.bare() {
        sequence @ (Value::List(items) | Value::Set(items) | Value::Tuple(items)) => {
            marks.note(value);
            sequence.known_length().is_some()
                && items.iter().fold(true, |is_known, item| gather_leaves(item, leaves, marks) & is_known)
        }
        Value::Unknown(unknown)
            if unknown.ty.is_sequence() || (unknown.ty.is_any() && !unknown.not_null && !value.is_marked()) =>
        {
            marks.note(value);
            false
        }
        _ => {
            leaves.push(value.clone());
            true
        }
    }
}
