//! Functions of lists, tuples, maps and objects.

pub mod combine;
pub mod list;
pub mod map;
pub mod search;

use crate::eval::function::{Call, CallError, Outcome, Parameter, Shape};
use crate::value::unify::{Reach, unify};
use crate::value::{Type, Value};

const ANY_LIST: Shape = Shape::List(&Shape::Any);
const STRINGS: Shape = Shape::List(&Shape::String);

const fn list(name: &'static str) -> Parameter {
    Parameter::new(name, ANY_LIST)
}

const fn strings(name: &'static str) -> Parameter {
    Parameter::new(name, STRINGS)
}

fn type_of_first(call: &Call) -> Outcome<Type> {
    Ok(call.args[0].ty())
}

/// The one type that all the arguments convert to.
fn unified(arguments: &[Value]) -> Option<Type> {
    unify(&arguments.iter().map(Value::ty).collect::<Vec<_>>(), Reach::Possible)
}

fn require_arguments(call: &Call) -> Outcome<()> {
    if call.args.is_empty() { Err(CallError::Count("needs at least one argument".to_owned())) } else { Ok(()) }
}

/// The error for an argument that should have had an order.
fn not_ordered(call: &Call, position: usize) -> CallError {
    match call.args[position].ty() {
        Type::Set(_) => CallError::argument(position, "must be a list or a tuple, but it is a set; `tolist` makes one"),
        _ => call.wrong_type(position, "a list or a tuple"),
    }
}

fn not_a_sequence(call: &Call, position: usize) -> CallError {
    call.wrong_type(position, "a list, a set or a tuple")
}
