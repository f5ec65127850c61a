//! The order of a set's elements, which is also how repeats are found.

use std::cmp::Ordering;

use super::text::push_quoted;
use super::{Type, Value};

/// Sorts unmarked values of one type, and drops those that are sure to repeat an earlier one.
pub(super) fn arrange(mut items: Vec<Value>, element: &Type) -> Vec<Value> {
    if element.is_primitive() {
        items.sort_by(compare_primitives);
        items.dedup_by(|later, earlier| later.is_known() && later == earlier && sign(later) == sign(earlier));
        return items;
    }
    let mut keyed: Vec<_> = items.into_iter().map(|item| ((rank(&item), set_key(&item)), item)).collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    // A key keeps only ten digits of a number, so values with equal keys may still differ.
    let mut seen = foldhash::HashSet::default();
    let is_new = keyed.iter().map(|(key, item)| !item.is_wholly_known() || seen.insert((key, item)));
    keyed.iter().zip(is_new).filter(|(_, is_new)| *is_new).map(|((_, item), _)| item.clone()).collect()
}

fn rank(value: &Value) -> u8 {
    match value {
        Value::Null(_) => 2,
        Value::Unknown(_) => 1,
        _ => 0,
    }
}

/// Tells `-0` from `0`, which a set keeps apart.
fn sign(value: &Value) -> bool {
    matches!(value, Value::Number(number) if number.has_minus_sign())
}

fn compare_primitives(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.cmp(b),
        (Value::Number(x), Value::Number(y)) => x.compare(y).then_with(|| sign(b).cmp(&sign(a))),
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        _ => rank(a).cmp(&rank(b)),
    }
}

/// The text by which Terraform orders elements that are not primitive. Two known values are the
/// same element of a set when they are equal and have the same key.
pub fn set_key(value: &Value) -> String {
    let mut key = String::new();
    push_key(&mut key, value);
    key
}

fn push_key(key: &mut String, value: &Value) {
    const DIGITS_KEPT: i64 = 10;
    let (open, close) = match value {
        Value::Marked(marked) => return push_key(key, &marked.value),
        Value::Unknown(_) => return key.push('?'),
        Value::Null(_) => return key.push('~'),
        Value::Bool(truth) => return key.push(if *truth { 'T' } else { 'F' }),
        Value::String(text) => return push_quoted(key, text),
        Value::Type(ty) => return key.push_str(&ty.to_string()),
        Value::Number(number) => {
            let is_short = number.to_i64().is_some_and(|whole| whole.unsigned_abs() < 10u64.pow(DIGITS_KEPT as u32));
            if is_short || number.is_infinite() {
                return key.push_str(&number.to_string());
            }
            key.extend(number.has_minus_sign().then_some('-'));
            return key.push_str(&number.exact_digits().rounded(DIGITS_KEPT).general(DIGITS_KEPT));
        }
        Value::List(_) | Value::Set(_) => ('[', ']'),
        Value::Map(_) => ('{', '}'),
        Value::Tuple(_) | Value::Object(_) => ('<', '>'),
    };
    key.push(open);
    for (position, child) in value.children().enumerate() {
        if let Value::Map(entries) = value {
            push_quoted(key, &entries[position].0);
            key.push(':');
        }
        push_key(key, child);
        key.push(';');
    }
    key.push(close);
}
