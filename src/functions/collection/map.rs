//! Functions that read or build maps and objects.

use std::collections::BTreeMap;

use super::{STRINGS, not_ordered, strings};
use crate::diagnostic::plural;
use crate::eval::attribute_of;
use crate::eval::function::{Call, CallError, Function, Outcome, Parameter, Reads, Shape, any, string};
use crate::limits;
use crate::value::text::excerpt;
use crate::value::{Marks, Text, Type, Value};

const LISTS_BY_KEY: Shape = Shape::Map(&STRINGS);
const LOOKED_UP: &[Parameter] =
    &[any("map").or_unknown().or_untyped().or_marked(), string("key").or_null().or_unknown().or_marked()];

pub const FUNCTIONS: &[Function] = &[
    Function::new("keys", &[any("map").or_unknown().or_marked()], Shape::Any, keys).reads(Reads::Elements).doc(
        "Lists the keys of a map or object, in sorted order.",
        "keys({ b = 1, a = 2 })",
        r#"["a", "b"]"#,
    ),
    Function::new("lookup", LOOKED_UP, Shape::Any, lookup)
        .rest(any("default").or_null().or_unknown().or_untyped().or_marked())
        .or_null()
        .reads(Reads::Little)
        .doc("Gives the value under a key, or the default if there is none.", r#"lookup({ a = 1 }, "b", 0)"#, "0"),
    Function::new("merge", &[], Shape::Any, merge)
        .rest(any("maps").or_null().or_untyped().or_marked())
        .typed_by(merge_type)
        .reads(Reads::Elements)
        .doc(
            "Joins maps or objects. Of a repeated key the last value wins, and nulls are skipped.",
            "merge({ a = 1, b = 2 }, { b = 3 })",
            "{ a = 1, b = 3 }",
        ),
    Function::new("transpose", &[Parameter::new("map", LISTS_BY_KEY)], LISTS_BY_KEY, transpose).doc(
        "Swaps the keys and the listed strings of a map of lists.",
        r#"transpose({ a = ["x"], b = ["x", "y"] })"#,
        r#"{ x = ["a", "b"], y = ["b"] }"#,
    ),
    Function::new("values", &[any("map").or_marked()], Shape::Any, values)
        .typed_by(values_type)
        .reads(Reads::Elements)
        .doc("Lists the values of a map or object, in the order of their keys.", "values({ b = 1, a = 2 })", "[2, 1]"),
    Function::new("zipmap", &[strings("keys").or_marked(), any("values").or_marked()], Shape::Any, zip)
        .typed_by(zip_type)
        .reads(Reads::Elements)
        .doc("Pairs a list of keys with a list of values.", r#"zipmap(["a", "b"], [1, 2])"#, "{ a = 1, b = 2 }"),
];

fn not_a_mapping(call: &Call, position: usize) -> CallError {
    call.wrong_type(position, "a map or an object")
}

fn keys(call: &Call) -> Outcome {
    let name = |(key, _): &(Text, Value)| Value::String(key.clone());
    let keys = match call.args[0].bare() {
        Value::Object(entries) => Value::tuple(entries.iter().map(name)),
        Value::Map(entries) => Value::list(Type::String, entries.iter().map(name)),
        other => match other.ty() {
            Type::Object(attributes) => Value::tuple(attributes.iter().map(|a| Value::String(a.name.clone()))),
            Type::Map(_) => Value::unknown(STRINGS.ty()),
            _ => return Err(not_a_mapping(call, 0)),
        },
    };
    Ok(keys.with_marks(&call.args[0].marks()))
}

fn values(call: &Call) -> Outcome {
    let values = match call.args[0].bare() {
        object @ Value::Object(_) => Value::tuple(object.children().cloned()),
        map @ Value::Map(_) => Value::list(map.element_type(), map.children().cloned()),
        _ => return Err(not_a_mapping(call, 0)),
    };
    Ok(values.with_marks(&call.args[0].marks()))
}

fn values_type(call: &Call) -> Outcome<Type> {
    match call.args[0].ty() {
        Type::Map(element) => Ok(Type::List(element)),
        ty @ Type::Object(_) => Ok(Type::tuple(ty.parts().cloned())),
        _ => Err(not_a_mapping(call, 0)),
    }
}

fn lookup(call: &Call) -> Outcome {
    let mut marks = Marks::default();
    let (map, key) = (marks.take(call.args[0].clone()), marks.take(call.args[1].clone()));
    if map.is_untyped() {
        let known = map.open_attributes().zip(key.as_str()).and_then(|(known, key)| known.get(key));
        return Ok(known.map_or_else(Value::dynamic, |found| found.clone().with_marks(&marks)));
    }
    if key.is_null() {
        return Err(call.wrong_type(1, "a string"));
    }
    if call.args.len() > 3 {
        return Err(CallError::Count(format!("takes 2 or 3 arguments, but got {}", call.args.len())));
    }
    if map.entries().is_none() && !map.ty().is_mapping() {
        return Err(not_a_mapping(call, 0));
    }
    // A map's default is converted even if it is not needed.
    let element = map.element_type();
    let default = call.args.get(2).map(|default| call.convert(2, default, &element)).transpose()?;
    let Some(key) = key.as_str() else { return Ok(Value::unknown(element).with_marks(&marks)) };
    let found = match (attribute_of(&map, key), default) {
        (Some(found), _) => found,
        (None, Some(default)) if map.is_known() => default,
        (None, Some(default)) => Value::unknown(default.ty()),
        (None, None) => {
            return Err(CallError::argument(0, format!("has no key {}, and no default is given", excerpt(key))));
        }
    };
    Ok(found.with_marks(&marks))
}

/// The arguments before the first that has no type, which are those that Terraform checks.
fn checked_maps<'a>(call: &Call<'a>) -> Outcome<&'a [Value]> {
    let typed = call.args.split(Value::is_untyped).next().unwrap_or_default();
    match typed.iter().position(|map| map.bare().entries().is_none() && !map.ty().is_mapping()) {
        Some(position) => Err(not_a_mapping(call, position)),
        None => Ok(typed),
    }
}

fn shared_type(values: &[Value]) -> Option<Type> {
    let first = values.first()?.ty();
    values.iter().all(|value| value.ty() == first).then_some(first)
}

fn merge(call: &Call) -> Outcome {
    checked_maps(call)?;
    let total = call.args.iter().map(|map| map.bare().entries().map_or(0, <[_]>::len)).sum();
    limits::check_elements(total)?;
    let (mut merged, mut marks) = (Vec::with_capacity(total), Marks::default());
    for (position, argument) in call.args.iter().enumerate().filter(|(_, argument)| !argument.is_null()) {
        marks.note(argument);
        match argument.bare() {
            Value::Map(entries) | Value::Object(entries) => merged.extend_from_slice(entries),
            // After a bare null, an empty list gets through.
            other if other.items().is_some_and(<[Value]>::is_empty) => {}
            _ => return Err(not_a_mapping(call, position)),
        }
    }
    let has_objects = call.args.iter().any(|argument| matches!(argument.bare(), Value::Object(_)));
    let merged = match (!has_objects).then(|| shared_type(call.args)).flatten() {
        Some(Type::Map(element)) => Value::map((*element).clone(), merged),
        Some(Type::Object(attributes)) if !attributes.is_empty() => {
            return Err(CallError::call("cannot make an object of this type out of nulls alone"));
        }
        _ => Value::object(merged),
    };
    Ok(merged.with_marks(&marks))
}

fn merge_type(call: &Call) -> Outcome<Type> {
    if checked_maps(call)?.len() < call.args.len() {
        return Ok(Type::Any);
    }
    if let Some(ty) = shared_type(call.args) {
        return Ok(ty);
    }
    let mut attributes = BTreeMap::new();
    for map in call.args.iter().map(Value::bare).filter(|map| !map.is_null()) {
        match (map.entries(), map.ty()) {
            (Some(entries), _) => attributes.extend(entries.iter().map(|(key, value)| (key.clone(), value.ty()))),
            (None, Type::Object(more)) => attributes.extend(more.iter().map(|a| (a.name.clone(), a.ty.clone()))),
            (None, _) => return Ok(Type::Any),
        }
    }
    Ok(Type::object(attributes))
}

fn transpose(call: &Call) -> Outcome {
    if !call.args[0].is_wholly_known() {
        return Ok(Value::unknown(call.returns()));
    }
    let mut owners: BTreeMap<&Text, Vec<Value>> = BTreeMap::new();
    for (key, list) in call.entries(0) {
        let has_null = || CallError::argument(0, format!("must hold no null, but has one under {}", excerpt(key)));
        for item in list.items().ok_or_else(has_null)? {
            let Value::String(item) = item else { return Err(has_null()) };
            owners.entry(item).or_default().push(Value::String(key.clone()));
        }
    }
    let entries = owners.into_iter().map(|(item, keys)| (item.clone(), Value::list(Type::String, keys)));
    Ok(Value::map(STRINGS.ty(), entries))
}

/// The keys, which must be wholly known, one for each of `count` values.
fn zip_keys(call: &Call, count: usize, marks: &mut Marks) -> Outcome<Vec<Text>> {
    let keys = marks.take_deep(call.args[0].clone());
    let key_count = keys.children().count();
    if key_count != count {
        return Err(CallError::call(format!("got {} but {}", plural(key_count, "key"), plural(count, "value"))));
    }
    let text = |(at, key): (usize, &Value)| match key {
        Value::String(key) => Ok(key.clone()),
        _ => Err(CallError::argument(0, format!("has a null at [{at}], which cannot be a key"))),
    };
    keys.children().enumerate().map(text).collect()
}

fn zip(call: &Call) -> Outcome {
    let (values, mut marks) = call.args[1].clone().unmark();
    let (Value::List(items) | Value::Tuple(items)) = &values else { return Err(not_ordered(call, 1)) };
    if !call.args[0].is_wholly_known() {
        marks.merge(&call.args[0].marks());
        return Ok(Value::unknown(zip_type(call)?).with_marks(&marks));
    }
    let entries = zip_keys(call, items.len(), &mut marks)?.into_iter().zip(items.iter().cloned());
    let is_list = matches!(values, Value::List(_));
    Ok(if is_list { Value::map(values.element_type(), entries) } else { Value::object(entries) }.with_marks(&marks))
}

fn zip_type(call: &Call) -> Outcome<Type> {
    match call.args[1].ty() {
        Type::List(element) => Ok(Type::Map(element)),
        Type::Tuple(_) if !call.args[0].is_wholly_known() => Ok(Type::Any),
        Type::Tuple(types) => {
            let keys = zip_keys(call, types.len(), &mut Marks::default())?;
            Ok(Type::object(keys.into_iter().zip(types.iter().cloned()).collect::<BTreeMap<_, _>>()))
        }
        _ => Err(not_ordered(call, 1)),
    }
}
