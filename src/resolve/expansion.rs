//! `count`, `for_each` and OpenTofu's `enabled`.

use super::frame::Frame;
use super::inputs::Mode;
use super::instance::{Each, Expansion, Finding, FindingKind};
use super::provenance::{convert_declared, sourced};
use crate::config::{Key, Repeatable, Repetition};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::syntax::Formula;
use crate::value::text::is_identifier;
use crate::value::{Origin, Origins, Reason, Text, Trait, Type, Value};

/// The value of a whole block from those of its instances: one or null, a tuple or an object.
pub fn gather(repetition: &Repetition, instances: Vec<(Key, Value)>) -> Result<Value, Diagnostic> {
    let mut instances = instances.into_iter();
    let whole = match repetition {
        Repetition::Once => instances.next().map_or(Value::NULL, |(_, value)| value),
        Repetition::Count(_) => Value::tuple(instances.map(|(_, value)| value)),
        Repetition::ForEach(_) => Value::object(instances.filter_map(|(key, value)| match key {
            Key::Name(name) => Some((name, value)),
            _ => None,
        })),
    };
    whole.check_limits()?;
    Ok(whole)
}

/// A block's instances. If they are unknown, that is a finding and not yet an error.
pub fn expand(frame: &Frame, block: &Repeatable) -> Result<Expansion, Errors> {
    let (argument, formula) = match &block.repetition {
        // `tofu validate` does not look at it.
        Repetition::Once
            if let Some(formula) = block.enabled()
                && frame.evaluation.inputs.mode != Mode::Validate =>
        {
            ("enabled", formula)
        }
        Repetition::Once => return Ok(Expansion::Known([Each::SINGLE].into())),
        Repetition::Count(formula) => ("count", formula),
        Repetition::ForEach(formula) => ("for_each", formula),
    };
    let address = frame.instance.path.at(&block.address, &Key::Single);
    let subject = format!("the `{argument}` of {address}");
    let read = match block.repetition {
        Repetition::Once => enabled,
        Repetition::Count(_) => count,
        Repetition::ForEach(_) => for_each,
    };
    let value = match read(frame, formula, &subject)? {
        Expansion::Unknown(value) => value,
        known => return Ok(known),
    };
    let (span, from) = (formula.span(), value.origins(Trait::Unknown));
    let origin =
        Origin { name: address.to_string(), span: Some(span.clone()), reason: Some(Reason::UnknownInstances), from };
    let error = Diagnostic::error(Code::UnknownInstances, format!("{subject} is unknown, so its instances are too"));
    let whole = sourced(frame.evaluation, Value::dynamic(), || address.to_string());
    frame.evaluation.memo.record(Finding {
        address,
        error: error.at(span),
        kind: FindingKind::UnknownInstances(value),
    });
    Ok(Expansion::Unknown(match frame.evaluation.trace() {
        Some(_) => whole.adopt_origins(Trait::Unknown, &Origins::one(origin)),
        None => whole,
    }))
}

fn enabled(frame: &Frame, formula: &Formula, subject: &str) -> Result<Expansion, Errors> {
    let span = formula.span();
    let value =
        convert_declared(frame.evaluation, &frame.evaluate(formula)?, &Type::Bool, &span, &|| subject.to_owned())?;
    let fault = match value {
        Value::Bool(is_on) => return Ok(Expansion::Known(is_on.then_some(Each::SINGLE).into_iter().collect())),
        Value::Unknown(_) => return Ok(Expansion::Unknown(value)),
        _ if value.is_marked() => value.marks().adjective(),
        _ => "null",
    };
    Err(Diagnostic::error(Code::Count, format!("{subject} needs a plain bool, but this is {fault}")).at(span).into())
}

fn count(frame: &Frame, formula: &Formula, subject: &str) -> Result<Expansion, Errors> {
    let span = formula.span();
    let value =
        convert_declared(frame.evaluation, &frame.evaluate(formula)?, &Type::Number, &span, &|| subject.to_owned())?;
    let refuse = |fault: &str| {
        Diagnostic::error(Code::Count, format!("{subject} needs a whole number, 0 or more, but this is {fault}"))
            .at(span.clone())
    };
    let count = match value.bare() {
        _ if value.marks().ephemeral => return Err(refuse("ephemeral").into()),
        Value::Unknown(_) => return Ok(Expansion::Unknown(value)),
        Value::Number(number) if number.is_whole() && (number.is_zero() || !number.has_minus_sign()) => {
            number.to_i64().map_or(usize::MAX, |count| count as usize)
        }
        _ => return Err(refuse(&value.brief()).into()),
    };
    frame.evaluation.memo.admit(count, &span)?;
    Ok(Expansion::Known(
        (0..count).map(|index| Each { key: Key::Index(index), index: Some(index.into()), ..Each::SINGLE }).collect(),
    ))
}

pub fn for_each(frame: &Frame, formula: &Formula, subject: &str) -> Result<Expansion, Errors> {
    let (span, value) = (formula.span(), frame.evaluate(formula)?);
    let refuse = |fault: &str| {
        Diagnostic::error(Code::ForEach, format!("{subject} needs a map or a set of strings, but this {fault}"))
            .at(span.clone())
    };
    if value.is_marked() {
        let error = refuse(&format!("is {}", value.marks().adjective()));
        return Err(error.note("the keys would show in the instances' addresses").into());
    }
    let entries: Vec<(Text, Value)> = match &value {
        Value::Map(entries) | Value::Object(entries) => entries.to_vec(),
        Value::Unknown(unknown)
            if unknown.ty.is_any() || unknown.ty.is_mapping() || matches!(unknown.ty, Type::Set(_)) =>
        {
            return Ok(Expansion::Unknown(value));
        }
        Value::Set(_) if !value.is_wholly_known() => return Ok(Expansion::Unknown(value)),
        Value::Set(items) => {
            let entry = |item: &Value| match item {
                Value::String(key) => Ok((key.clone(), item.clone())),
                other if other.entries().is_some() => {
                    Err(refuse(&format!("set holds {}", other.phrase())).hint(keying_hint(&value)))
                }
                other => Err(refuse(&format!("set holds {}", other.phrase()))),
            };
            items.iter().map(entry).collect::<Result<_, _>>()?
        }
        other if other.ty().is_sequence() && !other.is_null() => {
            return Err(refuse(&format!("is {}", other.phrase())).hint(keying_hint(other)).into());
        }
        other => return Err(refuse(&format!("is {}", other.phrase())).into()),
    };
    frame.evaluation.memo.admit(entries.len(), &span)?;
    let each = |(key, value): (Text, Value)| Each {
        key: Key::Name(key.clone()),
        entry: Some((Value::String(key), value)),
        ..Each::SINGLE
    };
    Ok(Expansion::Known(entries.into_iter().map(each).collect()))
}

/// How to make a map or a set of a list.
fn keying_hint(list: &Value) -> String {
    let element = list.children().next().map_or_else(|| list.element_type(), Value::ty);
    if !element.is_mapping() {
        return "for a list of strings, write `toset(…)`".to_owned();
    }
    // The names in a sensitive object are part of the secret.
    let attributes = element.attributes().iter().filter(|_| !list.contains_marks());
    let names: Vec<&str> =
        attributes.filter(|found| found.ty == Type::String).map(|found| found.name.as_str()).collect();
    let usual = ["name", "key", "id"].into_iter().find(|name| names.contains(name));
    let key = usual.or_else(|| names.iter().copied().find(|name| is_identifier(name))).unwrap_or("name");
    format!("give each object a key of its own: `{{ for x in … : x.{key} => x }}`")
}
