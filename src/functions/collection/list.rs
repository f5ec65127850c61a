//! Picking from one list, and rearranging it.

use foldhash::HashSetExt;

use super::{ANY_LIST, STRINGS, list, not_a_sequence, not_ordered, strings, type_of_first};
use crate::diagnostic::plural;
use crate::eval::function::{
    Call, CallError, Function, Outcome, Reads, Shape, any, number, spend_on_elements, spend_on_text,
};
use crate::value::text::graphemes;
use crate::value::{Facts, Marks, Number, Type, Value};

pub const FUNCTIONS: &[Function] = &[
    Function::new("chunklist", &[list("list").or_marked(), number("size").or_marked()], Shape::List(&ANY_LIST), chunks)
        .typed_by(|call| Ok(Type::list(call.args[0].ty())))
        .reads(Reads::Elements)
        .doc("Cuts a list into lists of at most the given size.", "chunklist([1, 2, 3], 2)", "[[1, 2], [3]]"),
    Function::new("compact", &[strings("list")], STRINGS, compact).doc(
        "Drops the empty strings and nulls from a list.",
        r#"compact(["a", "", null, "b"])"#,
        r#"["a", "b"]"#,
    ),
    Function::new("distinct", &[list("list")], ANY_LIST, distinct).typed_by(type_of_first).doc(
        "Drops each element that repeats an earlier one.",
        "distinct([3, 1, 3, 2, 1])",
        "[3, 1, 2]",
    ),
    Function::new("element", &[any("list").or_marked(), number("index")], Shape::Any, element)
        .typed_by(element_type)
        .or_null()
        .reads(Reads::Little)
        .doc("Picks an element by an index that wraps around at both ends.", r#"element(["a", "b"], 3)"#, r#""b""#),
    Function::new("length", &[any("value").or_unknown().or_untyped().or_marked()], Shape::Number, length)
        .reads(Reads::Little)
        .doc("Counts the elements of a collection, or the characters of a string.", "length({ a = 1, b = 2 })", "2"),
    Function::new("one", &[any("list")], Shape::Any, one).typed_by(one_type).or_null().reads(Reads::Little).doc(
        "Gives the only element of a list or set, or null if it is empty.",
        r#"one(["a"])"#,
        r#""a""#,
    ),
    Function::new("reverse", &[any("list").or_marked()], Shape::Any, reverse)
        .typed_by(reverse_type)
        .reads(Reads::Elements)
        .doc("Puts the elements of a list in the opposite order.", "reverse([1, 2, 3])", "[3, 2, 1]"),
    Function::new("slice", &[any("list").or_marked(), number("start"), number("end")], Shape::Any, slice)
        .typed_by(slice_type)
        .reads(Reads::Little)
        .doc("Takes the elements from one index up to, but without, another.", "slice([5, 6, 7, 8], 1, 3)", "[6, 7]"),
    Function::new("sort", &[strings("list").or_unknown()], STRINGS, sort).doc(
        "Sorts strings by code point. Numbers become strings first.",
        r#"sort(["b", 9, 10])"#,
        r#"["10", "9", "b"]"#,
    ),
];

fn chunks(call: &Call) -> Outcome {
    let mut marks = Marks::default();
    let (list, size) = (marks.take(call.args[0].clone()), marks.take(call.args[1].clone()));
    let size = size.as_number().and_then(|size| usize::try_from(size.to_i64()?).ok());
    let size = size.ok_or_else(|| CallError::argument(1, "must be a whole number that is not negative"))?;
    let chunks = list.items().unwrap_or_default().chunks(if size == 0 { usize::MAX } else { size });
    let chunks = chunks.map(|chunk| Value::list(list.element_type(), chunk.iter().cloned()));
    Ok(Value::list(list.ty(), chunks).with_marks(&marks))
}

fn compact(call: &Call) -> Outcome {
    if !call.args[0].is_wholly_known() {
        return Ok(Value::unknown(call.returns()));
    }
    let kept = call.items(0).iter().filter(|item| item.as_str().is_some_and(|text| !text.is_empty()));
    Ok(Value::list(Type::String, kept.cloned()))
}

fn distinct(call: &Call) -> Outcome {
    let list = &call.args[0];
    if !list.is_wholly_known() {
        return Ok(Value::unknown(list.ty()));
    }
    let mut seen = foldhash::HashSet::with_capacity(call.items(0).len());
    Ok(Value::list(list.element_type(), call.items(0).iter().filter(|item| seen.insert(*item)).cloned()))
}

fn wrapped_index(call: &Call, length: usize) -> Outcome<usize> {
    let index = call.integer(1)?.checked_rem_euclid(length as i64);
    Ok(index.ok_or_else(|| CallError::argument(0, "is empty, so it has no element to pick"))? as usize)
}

fn element(call: &Call) -> Outcome {
    match call.args[0].bare() {
        Value::List(items) | Value::Tuple(items) => {
            Ok(items[wrapped_index(call, items.len())?].clone().with_marks(&call.args[0].marks()))
        }
        _ => Err(not_ordered(call, 0)),
    }
}

fn element_type(call: &Call) -> Outcome<Type> {
    match call.args[0].ty() {
        Type::List(element) => Ok((*element).clone()),
        Type::Tuple(_) if !call.args[1].is_known() => Ok(Type::Any),
        Type::Tuple(types) => Ok(types[wrapped_index(call, types.len())?].clone()),
        _ => Err(not_ordered(call, 0)),
    }
}

fn length(call: &Call) -> Outcome {
    let length = match call.args[0].bare() {
        Value::String(text) => spend_on_text(text.len()).map(|()| graphemes(text).count().into())?,
        Value::Unknown(unknown) if unknown.ty.is_any() => Value::unknown(Type::Number),
        text @ Value::Unknown(unknown) if unknown.ty == Type::String => {
            let least = graphemes(text.known_prefix()).count();
            Value::refined(Type::Number, true, Facts::Between(least.into(), Number::infinity(false)))
        }
        known if known.items().is_some() || known.entries().is_some() => known.length(),
        other if other.ty().is_sequence() || other.ty().is_mapping() => other.length(),
        _ => return Err(call.wrong_type(0, "a string or a collection")),
    };
    Ok(length.with_marks(&call.args[0].marks()))
}

fn one(call: &Call) -> Outcome {
    let ty = one_type(call)?;
    match call.items(0) {
        _ if call.args[0].known_length().is_none() => Ok(Value::unknown(ty)),
        [] => Ok(Value::Null(ty)),
        [only] => Ok(only.clone()),
        many => Err(more_than_one(many.len())),
    }
}

fn one_type(call: &Call) -> Outcome<Type> {
    match call.args[0].ty() {
        Type::Tuple(types) if types.len() > 1 => Err(more_than_one(types.len())),
        ty if ty.is_sequence() => Ok(ty.parts().next().cloned().unwrap_or(Type::Any)),
        _ => Err(not_a_sequence(call, 0)),
    }
}

fn more_than_one(count: usize) -> CallError {
    CallError::argument(0, format!("must have one element or none, but it has {count}"))
}

/// A tuple if `source` is one, and otherwise a list, with the marks of `source`.
fn of_same_kind<'a>(source: &Value, items: impl Iterator<Item = &'a Value>) -> Value {
    let rebuilt = match source.bare() {
        Value::Tuple(_) => Value::tuple(items.cloned()),
        other => Value::list(other.element_type(), items.cloned()),
    };
    rebuilt.with_marks(&source.marks())
}

fn reverse(call: &Call) -> Outcome {
    let items = call.args[0].bare().items().ok_or_else(|| not_a_sequence(call, 0))?;
    Ok(of_same_kind(&call.args[0], items.iter().rev()))
}

fn reverse_type(call: &Call) -> Outcome<Type> {
    match call.args[0].ty() {
        Type::Tuple(types) => Ok(Type::tuple(types.iter().rev().cloned())),
        Type::List(element) | Type::Set(element) => Ok(Type::List(element)),
        _ => Err(not_a_sequence(call, 0)),
    }
}

/// The range to take, if both ends are known. Whatever is known is checked.
fn slice_range(call: &Call, length: Option<usize>) -> Outcome<Option<std::ops::Range<usize>>> {
    let bound = |position: usize| {
        if !call.args[position].is_known() {
            return Ok(None);
        }
        let fault = match (usize::try_from(call.integer(position)?), length) {
            (Err(_), _) => "must not be negative".to_owned(),
            (Ok(index), Some(length)) if index > length => {
                format!("is {index}, but the list has only {}", plural(length, "element"))
            }
            (Ok(index), _) => return Ok(Some(index)),
        };
        Err(CallError::argument(position, fault))
    };
    match bound(1)?.zip(bound(2)?) {
        Some((start, end)) if start > end => {
            Err(CallError::argument(1, format!("is {start}, which is past the end, {end}")))
        }
        ends => Ok(ends.map(|(start, end)| start..end)),
    }
}

fn slice(call: &Call) -> Outcome {
    let (Value::List(items) | Value::Tuple(items)) = call.args[0].bare() else { return Err(not_ordered(call, 0)) };
    let range = slice_range(call, Some(items.len()))?.unwrap_or_default();
    spend_on_elements(range.len())?;
    Ok(of_same_kind(&call.args[0], items[range].iter()))
}

fn slice_type(call: &Call) -> Outcome<Type> {
    match call.args[0].ty() {
        ty @ Type::List(_) => slice_range(call, call.args[0].known_length()).map(|_| ty),
        Type::Tuple(types) => {
            Ok(slice_range(call, Some(types.len()))?.map_or(Type::Any, |range| Type::tuple(types[range].to_vec())))
        }
        _ => Err(not_ordered(call, 0)),
    }
}

fn sort(call: &Call) -> Outcome {
    if !call.args[0].is_wholly_known() {
        let (least, most) = call.args[0].length_bounds();
        return Ok(Value::refined(call.returns(), true, Facts::Length(least, most)));
    }
    if let Some(at) = call.items(0).iter().position(Value::is_null) {
        return Err(CallError::argument(0, format!("has a null at [{at}], which cannot be sorted")));
    }
    let mut items = call.items(0).to_vec();
    items.sort_unstable_by(|a, b| a.as_str().cmp(&b.as_str()));
    Ok(Value::list(Type::String, items))
}
