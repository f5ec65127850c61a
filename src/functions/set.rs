//! Operations on sets.

use crate::eval::function::{Call, CallError, Function, Outcome, Parameter, Shape, any};
use crate::limits;
use crate::value::unify::{Reach, unify};
use crate::value::{Facts, Marks, Tally, Type, Value, set_key};

const ANY_SET: Shape = Shape::Set(&Shape::Any);

const fn set(name: &'static str) -> Parameter {
    Parameter::new(name, ANY_SET).or_untyped()
}

pub const FUNCTIONS: &[Function] = &[
    Function::new("setintersection", &[set("set")], ANY_SET, |call| filter_first(call, true))
        .rest(set("others"))
        .typed_by(common_set)
        .doc("Keeps the elements that are in every one of the sets.", "setintersection([1, 2], [2, 3])", "[2]"),
    Function::new("setproduct", &[], Shape::Any, product).rest(any("sets").or_unknown().or_marked()).doc(
        "Lists every way to take one element from each set or list.",
        r#"setproduct(["a", "b"], [1])"#,
        r#"[["a", 1], ["b", 1]]"#,
    ),
    Function::new("setsubtract", &[set("set"), set("removed")], ANY_SET, |call| filter_first(call, false))
        .typed_by(common_set)
        .doc("Keeps the elements of the first set that are not in the second.", "setsubtract([1, 2], [2, 3])", "[1]"),
    Function::new("setunion", &[set("set")], ANY_SET, union).rest(set("others")).typed_by(common_set).doc(
        "Gathers the elements of all the sets into one.",
        "setunion([1, 2], [2, 3])",
        "[1, 2, 3]",
    ),
];

fn common_set(call: &Call) -> Outcome<Type> {
    let has_a_say = |set: &&Value| !(set.element_type().is_any() && set.items().is_some_and(<[Value]>::is_empty));
    let elements: Vec<Type> = call.args.iter().filter(has_a_say).map(Value::element_type).collect();
    let element = if elements.is_empty() { Some(Type::Any) } else { unify(&elements, Reach::Possible) };
    element.map(Type::set).ok_or_else(no_common_type)
}

fn no_common_type() -> CallError {
    CallError::call("needs sets whose elements have a type in common")
}

/// The arguments as sets of one type, and the type of their elements.
fn converted_sets(call: &Call) -> Outcome<(Vec<Value>, Type)> {
    let ty = common_set(call)?;
    let sets = call.args.iter().enumerate().map(|(position, set)| call.convert(position, set, &ty));
    let sets = sets.collect::<Outcome<Vec<Value>>>()?;
    let element = Value::common_type(&sets).and_then(|ty| ty.element().cloned()).ok_or_else(no_common_type)?;
    Ok((sets, element))
}

fn union(call: &Call) -> Outcome {
    let (sets, element) = converted_sets(call)?;
    limits::check_elements(sets.iter().map(|set| set.length_bounds().1).sum())?;
    Ok(Value::set(element, sets.iter().flat_map(Value::children).cloned()))
}

/// The elements of the first set that each of the others has, or that each lacks.
fn filter_first(call: &Call, keeps_shared: bool) -> Outcome {
    if call.args.len() > 1 && !call.args.iter().all(Value::is_wholly_known) {
        return Ok(Value::unknown(common_set(call)?));
    }
    let (sets, element) = converted_sets(call)?;
    if !sets[0].is_wholly_known() {
        return Ok(Value::unknown(Type::set(element)));
    }
    let mut kept: Vec<_> = sets[0].children().map(identity).collect();
    for other in &sets[1..] {
        let members: foldhash::HashSet<_> = other.children().map(identity).collect();
        kept.retain(|item| members.contains(item) == keeps_shared);
    }
    Ok(Value::set(element, kept.into_iter().map(|(item, _)| item.clone())))
}

/// What makes two known values the same element of a set.
fn identity(item: &Value) -> (&Value, String) {
    (item, if item.as_str().is_some() { String::new() } else { set_key(item) })
}

fn factor_type(call: &Call, position: usize) -> Outcome<Type> {
    match call.args[position].ty() {
        Type::List(element) | Type::Set(element) => Ok((*element).clone()),
        Type::Tuple(types) if types.is_empty() => Ok(Type::Any),
        Type::Tuple(types) => unify(types.iter(), Reach::Possible)
            .ok_or_else(|| CallError::argument(position, "has elements with no type in common")),
        _ => Err(call.wrong_type(position, "a set or a list")),
    }
}

fn product(call: &Call) -> Outcome {
    if call.args.len() < 2 {
        return Err(CallError::Count(format!("takes at least 2 arguments, but got {}", call.args.len())));
    }
    let types = (0..call.args.len()).map(|position| factor_type(call, position)).collect::<Outcome<Vec<Type>>>()?;
    let mut marks = Marks::default();
    let factors: Vec<Value> = call.args.iter().map(|factor| marks.take(factor.clone())).collect();
    let is_set = factors.iter().any(|factor| matches!(factor.ty(), Type::Set(_)));
    let mut row_type = Type::tuple(types.iter().cloned());
    if factors.iter().any(|factor| !factor.is_known() || factor.known_length().is_none()) {
        let ty = if is_set { Type::set(row_type) } else { Type::list(row_type) };
        return Ok(Value::refined(ty, true, product_length(&factors)).with_marks(&marks));
    }
    let mut rows = Vec::new();
    if factors.iter().all(|factor| factor.known_length() != Some(0)) {
        let columns = factors.iter().zip(&types).enumerate().map(|(position, (factor, ty))| {
            factor.children().map(|item| call.convert(position, item, ty)).collect::<Outcome<Vec<Value>>>()
        });
        rows = combinations(&columns.collect::<Outcome<Vec<_>>>()?)?;
        if row_type.has_any() {
            row_type = Value::common_type(&rows).ok_or_else(no_common_type)?;
        }
    }
    Ok(if is_set { Value::set(row_type, rows) } else { Value::list(row_type, rows) }.with_marks(&marks))
}

/// A tuple for each way to pick from the columns, none of which is empty. The last changes fastest.
fn combinations(columns: &[Vec<Value>]) -> Outcome<Vec<Value>> {
    let count = columns.iter().fold(1usize, |count, column| count.saturating_mul(column.len()));
    limits::check_elements(count.saturating_mul(columns.len() + 1))?;
    let mut tally = Tally::default();
    let row = |number: usize| {
        let mut stride = count;
        let row = Value::tuple(columns.iter().map(|column| {
            stride /= column.len();
            column[number / stride % column.len()].clone()
        }));
        tally.add(&row);
        tally.check_limits()?;
        limits::spend(1)?;
        Ok(row)
    };
    (0..count).map(row).collect()
}

/// Terraform bounds the length of an unknown product only if it is small, and then takes it not to be empty.
fn product_length(factors: &[Value]) -> Facts {
    const LONGEST_FACTOR: usize = 1024;
    const LONGEST_PRODUCT: usize = 2048;
    let most = factors.iter().map(|factor| factor.inherited_length_bounds().1).try_fold(1, |product: usize, most| {
        (most <= LONGEST_FACTOR && product * most <= LONGEST_PRODUCT).then(|| product * most)
    });
    most.map_or(Facts::None, |most| Facts::Length(most.min(1), most))
}
