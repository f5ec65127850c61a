//! `regex`, `regexall` and `replace`.

mod class;
mod escape;
mod pattern;
mod replacement;
mod syntax;

use std::rc::Rc;

use regex_automata::util::captures::Captures;

use self::pattern::Pattern;
use crate::eval::function::{Call, CallError, Function, Outcome, Parameter, Shape, string};
use crate::limits;
use crate::value::text::excerpt;
use crate::value::{Builder, Type, Value};

const SEARCH: &[Parameter] = &[string("pattern"), string("text")];

pub const FUNCTIONS: &[Function] = &[
    Function::new("regex", SEARCH, Shape::Any, first_match).typed_by(match_type).doc(
        "Finds the first match of a pattern: its text, a tuple of its groups, or an object of its named groups.",
        r#"regex("([a-z]+)-(\\d+)", "zone west-3")"#,
        r#"["west", "3"]"#,
    ),
    Function::new("regexall", SEARCH, Shape::List(&Shape::Any), all_matches)
        .typed_by(|call| match_type(call).map(Type::list))
        .doc(
            "Lists every match of a pattern, each in the form that `regex` gives.",
            r#"regexall("\\d+", "7 of 12")"#,
            r#"["7", "12"]"#,
        ),
    Function::new("replace", &[string("text"), string("search"), string("replacement")], Shape::String, replace).doc(
        "Replaces each occurrence of a string, or each match of a /pattern/, whose groups are $1 or $name.",
        r#"replace("lee, ann", "/(\\w+), (\\w+)/", "$2 $1")"#,
        r#""ann lee""#,
    ),
];

/// The pattern of `regex` or `regexall`, and the type of one match.
fn searched_pattern(call: &Call) -> Outcome<(Rc<Pattern>, Type)> {
    let pattern = Pattern::compile(call.text(0), call.text(1)).map_err(|fault| fault.at_argument(0))?;
    let named = pattern.groups.iter().flatten().map(|name| (name.clone(), Type::String));
    let ty = match (pattern.groups.len(), named.clone().count()) {
        (0, _) => Type::String,
        (all, 0) => Type::tuple(vec![Type::String; all]),
        (all, with_names) if all == with_names => Value::object(named.map(|(name, ty)| (name, Value::Null(ty)))).ty(),
        _ => return Err(CallError::argument(0, "mixes named and unnamed groups; write `(?:…)` for the unnamed ones")),
    };
    Ok((pattern, ty))
}

fn match_type(call: &Call) -> Outcome<Type> {
    if call.args[0].is_known() { Ok(searched_pattern(call)?.1) } else { Ok(Type::Any) }
}

fn match_value(pattern: &Pattern, found: &Captures, text: &str) -> Value {
    let group = |number| found.get_group(number).map_or(Value::Null(Type::String), |span| Value::string(&text[span]));
    match pattern.groups.first() {
        None => group(0),
        Some(None) => Value::tuple((1..=pattern.groups.len()).map(group)),
        Some(Some(_)) => Value::object(pattern.groups.iter().flatten().cloned().zip((1..).map(group))),
    }
}

fn first_match(call: &Call) -> Outcome {
    let ((pattern, _), text) = (searched_pattern(call)?, call.text(1));
    let found = pattern
        .matches(text)
        .next()
        .ok_or_else(|| CallError::call(format!("finds no match for {} in {}", excerpt(call.text(0)), excerpt(text))))?;
    limits::check_text(found.iter().flatten().map(|span| span.len()).sum())?;
    Ok(match_value(&pattern, &found, text))
}

fn all_matches(call: &Call) -> Outcome {
    let ((pattern, ty), text) = (searched_pattern(call)?, call.text(1));
    let mut matches = Builder::<Value>::with_capacity(0);
    for found in pattern.matches(text) {
        limits::spend(1)?;
        limits::check_text(found.iter().flatten().map(|span| span.len()).sum())?;
        matches.push(match_value(&pattern, &found, text))?;
    }
    Ok(Value::list(ty, matches.into_items()))
}

fn replace(call: &Call) -> Outcome {
    let (text, search, replacement) = (call.text(0), call.text(1), call.text(2));
    if let Some(source) = search.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
        let pattern = Pattern::compile(source, text).map_err(|fault| fault.at_argument(1))?;
        return Ok(Value::string(replacement::replace_all(&pattern, text, replacement)?));
    }
    if let Some(growth @ 1..) = replacement.len().checked_sub(search.len()) {
        limits::check_text(text.matches(search).count().saturating_mul(growth).saturating_add(text.len()))?;
    }
    Ok(Value::string(text.replace(search, replacement)))
}
