//! Whether a stored object is still what the configuration asks for.

use std::collections::VecDeque;

use crate::objects::{Field, Nested, Nesting, Schema};
use crate::value::convert::convert;
use crate::value::{Type, Value, json};

/// What it means that the state has a value where the configuration has none, and the schema computes none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surplus {
    /// It has been taken out of the configuration.
    IsChange,
    /// That, or the provider has filled it in.
    MayBeFilled,
    /// As for a data source, where any argument but a switch selects what is read.
    MayBeDefaultSwitch,
}

/// The stored object, if the configured one describes it. A part that may have been taken out is unknown.
pub fn continued(own: &Value, earlier: &Value, schema: &Schema, surplus: Surplus) -> Option<Value> {
    let attributes = schema.fields.iter().map(|(name, field)| {
        Some((name.clone(), attribute(own.bare().get(name)?, earlier.bare().get(name)?, field, surplus)?))
    });
    Some(Value::object(attributes.collect::<Option<Vec<_>>>()?).with_marks(&own.marks()).with_marks(&earlier.marks()))
}

fn attribute(own: &Value, earlier: &Value, field: &Field, surplus: Surplus) -> Option<Value> {
    let kept = || Some(earlier.clone().with_marks(&own.marks()));
    if field.is_left_out(own) {
        let may_be_filled = match surplus {
            Surplus::IsChange => false,
            // A collection has no default.
            Surplus::MayBeFilled => field.ty.is_primitive() || field.may_be_filled(true) && field.is_block,
            Surplus::MayBeDefaultSwitch => field.ty == Type::Bool,
        };
        // Providers store what was left out as an empty value of its type.
        return match is_empty(earlier) || field.is_computed && !field.is_implied {
            true => kept(),
            false => (may_be_filled || field.is_implied).then(|| Value::unknown(field.ty.without_optional())),
        };
    }
    match field.objects() {
        _ if surplus != Surplus::IsChange && earlier.is_null() && is_empty(own) => kept(),
        Some(nested) if own.is_known() && !earlier.is_null() => objects(own, earlier, nested, surplus),
        _ => {
            (is_equal(own, earlier) || surplus != Surplus::IsChange && is_same_json(own, earlier)).then(|| own.clone())
        }
    }
}

fn objects(own: &Value, earlier: &Value, nested: &Nested, surplus: Surplus) -> Option<Value> {
    let pair = |own: &Value, earlier: &Value| continued(own, earlier, &nested.schema, surplus);
    let (ours, theirs) = (own.bare(), earlier.bare());
    let paired = match nested.mode {
        Nesting::Single | Nesting::Group => return pair(own, earlier),
        _ if !has_same_keys(ours, theirs) => return None,
        Nesting::Set => in_any_order(ours, theirs, pair)?,
        _ => ours.children().zip(theirs.children()).map(|(a, b)| pair(a, b)).collect::<Option<_>>()?,
    };
    let mut paired = paired.into_iter();
    let rebuilt = ours.map_children(|child| paired.next().unwrap_or_else(|| child.clone()));
    Some(rebuilt.with_marks(&own.marks()).with_marks(&earlier.marks()))
}

/// With no schema: whether each argument that is written has its value in the stored object.
pub fn resembles(own: &Value, earlier: &Value) -> bool {
    let has_all = |known: &Value, earlier: &Value| {
        let mut entries = known.entries().unwrap_or_default().iter();
        entries.all(|(name, value)| earlier.bare().get(name).is_some_and(|earlier| is_like(value, earlier)))
    };
    has_all(own.open_attributes().unwrap_or(own.bare()), earlier)
}

/// Equal, but for the types that a schema would have converted.
fn is_like(own: &Value, earlier: &Value) -> bool {
    match (own.bare(), earlier.bare()) {
        _ if own.open_attributes().is_some() => resembles(own, earlier),
        (Value::Unknown(_), _) | (_, Value::Unknown(_)) => false,
        (Value::Null(_), _) | (_, Value::Null(_)) => is_empty(own) && is_empty(earlier),
        (Value::Tuple(blocks), Value::Object(_)) => matches!(&blocks[..], [only] if is_like(only, earlier)),
        (ours, theirs) if ours.entries().is_some() => has_same_keys(ours, theirs) && resembles(ours, theirs),
        (ours, theirs) if ours.items().is_some() && theirs.items().is_some() => {
            has_same_keys(ours, theirs) && in_any_order(ours, theirs, |a, b| is_like(a, b).then_some(())).is_some()
        }
        (ours, theirs) => {
            convert(ours, &theirs.ty()).is_ok_and(|ours| is_equal(&ours, theirs)) || is_same_json(ours, theirs)
        }
    }
}

/// Pairs each of our elements with one of theirs.
fn in_any_order<T>(ours: &Value, theirs: &Value, pair: impl Fn(&Value, &Value) -> Option<T>) -> Option<Vec<T>> {
    let mut unpaired: VecDeque<&Value> = theirs.children().collect();
    let find = |own: &Value| {
        let (position, paired) = unpaired.iter().enumerate().find_map(|(at, other)| Some((at, pair(own, other)?)))?;
        unpaired.remove(position);
        Some(paired)
    };
    ours.children().map(find).collect()
}

fn has_same_keys(a: &Value, b: &Value) -> bool {
    let keys = |value| Value::entries(value).unwrap_or_default().iter().map(|(key, _)| key);
    a.children().count() == b.children().count() && keys(a).eq(keys(b))
}

pub fn is_equal(a: &Value, b: &Value) -> bool {
    a.clone().unmark_deep().0.equals(&b.clone().unmark_deep().0) == Some(true)
}

/// Providers store a policy as their service returns it, which may be spaced otherwise.
fn is_same_json(a: &Value, b: &Value) -> bool {
    let document =
        |value: &Value| json::decode(value.bare().as_str().filter(|text| text.trim_start().starts_with('{'))?).ok();
    document(a).is_some_and(|a| document(b).is_some_and(|b| is_equal(&a, &b)))
}

fn is_empty(value: &Value) -> bool {
    match value.bare() {
        Value::Bool(truth) => !truth,
        Value::Number(number) => number.is_zero(),
        Value::String(text) => text.is_empty(),
        other => other.is_known() && other.children().next().is_none(),
    }
}
