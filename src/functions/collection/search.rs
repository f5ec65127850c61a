//! Looking for values in a list.

use super::{ANY_LIST, list, not_a_sequence, not_ordered, unified};
use crate::eval::function::{Call, CallError, Function, Outcome, Parameter, Reads, Shape, any};
use crate::limits;
use crate::value::{Type, Value};

const BOOLS: &[Parameter] = &[Parameter::new("list", Shape::List(&Shape::Bool))];

pub const FUNCTIONS: &[Function] = &[
    Function::new("alltrue", BOOLS, Shape::Bool, all_true).doc(
        "Tells whether every element is true, which holds for an empty list.",
        "alltrue([true, 1 > 2])",
        "false",
    ),
    Function::new("anytrue", BOOLS, Shape::Bool, any_true).doc(
        "Tells whether at least one element is true.",
        "anytrue([true, 1 > 2])",
        "true",
    ),
    Function::new("contains", &[any("list"), any("value")], Shape::Bool, contains).reads(Reads::Little).doc(
        "Tells whether a list or set has an element equal to a value. It converts nothing.",
        r#"contains([1, 2], "2")"#,
        "false",
    ),
    Function::new("index", &[any("list"), any("value")], Shape::Number, index).reads(Reads::Little).doc(
        "Finds the position of the first element equal to a value.",
        r#"index(["a", "b"], "b")"#,
        "1",
    ),
    Function::new("matchkeys", &[list("values"), list("keys"), list("wanted")], ANY_LIST, match_keys)
        .typed_by(|call| key_list_type(call).map(|_| call.args[0].ty()))
        .doc(
            "Keeps each value whose key, at the same position in a second list, is among those wanted.",
            r#"matchkeys([1, 2, 3], ["a", "b", "a"], ["a"])"#,
            "[1, 3]",
        ),
];

/// The first element that is not plainly true decides, even if it is unknown and a later one is false.
fn all_true(call: &Call) -> Outcome {
    let first_other = call.items(0).iter().find(|item| item.as_bool() != Some(true));
    Ok(first_other.map_or(Some(true), |item| item.is_known().then_some(false)).into())
}

fn any_true(call: &Call) -> Outcome {
    Ok(any_holds(call.items(0).iter().map(|item| item.is_known().then(|| item.as_bool() == Some(true)))).into())
}

/// `None` stands for unknown.
fn any_holds(verdicts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut answer = Some(false);
    for verdict in verdicts {
        match verdict {
            Some(true) => return verdict,
            Some(false) => {}
            None => answer = None,
        }
    }
    answer
}

/// A comparison is much quicker than most work on an element, unless what is sought is large.
fn spend_on_search(items: &[Value], sought: &Value) -> Outcome<()> {
    const COMPARISONS_PER_STEP: usize = 128;
    let (elements, bytes) = sought.size();
    Ok(limits::spend(items.len().saturating_mul(1 + elements / 4 + bytes / 256) / COMPARISONS_PER_STEP)?)
}

fn contains(call: &Call) -> Outcome {
    let items = call.args[0].items().ok_or_else(|| not_a_sequence(call, 0))?;
    spend_on_search(items, &call.args[1])?;
    Ok(any_holds(items.iter().map(|item| call.args[1].equals(item))).into())
}

fn index(call: &Call) -> Outcome {
    let (Value::List(items) | Value::Tuple(items)) = &call.args[0] else { return Err(not_ordered(call, 0)) };
    spend_on_search(items, &call.args[1])?;
    let mut verdicts = items.iter().map(|item| item.equals(&call.args[1])).enumerate();
    match verdicts.find(|(_, verdict)| *verdict != Some(false)) {
        Some((position, Some(_))) => Ok(position.into()),
        Some((_, None)) => Ok(Value::unknown(Type::Number)),
        None => Err(CallError::argument(1, format!("is {}, which is not in the list", call.args[1].brief()))),
    }
}

fn key_list_type(call: &Call) -> Outcome<Type> {
    unified(&call.args[1..]).ok_or_else(|| CallError::argument(2, "must have a type in common with the keys"))
}

fn match_keys(call: &Call) -> Outcome {
    let (ty, values) = (key_list_type(call)?, &call.args[0]);
    let (value_count, key_count) = (call.items(0).len(), call.items(1).len());
    if value_count != key_count {
        let fault = format!("must be as long as the values, {value_count}, but its length is {key_count}");
        return Err(CallError::argument(1, fault));
    }
    let (keys, wanted) = (call.convert(1, &call.args[1], &ty)?, call.convert(2, &call.args[2], &ty)?);
    let nothing = || Value::list(values.element_type(), []);
    if call.items(2).is_empty() {
        return Ok(nothing());
    }
    if !values.is_wholly_known() || !keys.is_wholly_known() {
        return Ok(Value::unknown(values.ty()));
    }
    let mut first_positions = foldhash::HashMap::default();
    let mut unknowns = Vec::new();
    for (position, key) in wanted.children().enumerate() {
        if key.is_wholly_known() {
            first_positions.entry(key).or_insert(position);
        } else {
            unknowns.push((position, key));
        }
    }
    let mut kept = Vec::new();
    for (value, key) in values.children().zip(keys.children()) {
        limits::spend(unknowns.len())?;
        let found = first_positions.get(key);
        // Terraform gives an empty list, not an unknown one, as soon as a comparison is undecided.
        let mut earlier = unknowns.iter().take_while(|(position, _)| found.is_none_or(|found| position < found));
        if earlier.any(|(_, unknown)| key.equals(unknown).is_none()) {
            return Ok(nothing());
        }
        kept.extend(found.map(|_| value.clone()));
    }
    Ok(Value::list(values.element_type(), kept))
}
