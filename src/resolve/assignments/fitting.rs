//! Puts an assigned value into an object: checked, converted and masked by a schema, if there is one.

use super::Assignment;
use super::patch::{DeadEnd, patched};
use crate::diagnostic::{Code, Diagnostic};
use crate::objects::{Field, Schema};
use crate::secrecy;
use crate::value::convert::convert;
use crate::value::{Marks, Path, Step, Text, Type, Value};

/// Each part that an assignment sets, by a path that starts with an attribute.
pub fn parts(assignment: &Assignment, value: Value) -> Result<Vec<(Path, Value)>, Diagnostic> {
    if !assignment.path.is_empty() {
        return Ok(vec![(assignment.path.clone(), value)]);
    }
    let (bare, marks) = value.unmark();
    let Some(entries) = bare.open_attributes().unwrap_or(&bare).entries() else {
        let found = if bare.is_known() { bare.phrase() } else { "unknown".to_owned() };
        let summary = format!("{assignment} takes an object of attributes, but this is {found}");
        let error = Diagnostic::error(Code::Conversion, summary).at(assignment.formula.span());
        return Err(error.hint(format!("to set one, write `{assignment}.NAME = …`")));
    };
    let part =
        |(name, value): &(Text, Value)| (Path(vec![Step::Attribute(name.clone())]), value.clone().with_marks(&marks));
    Ok(entries.iter().map(part).collect())
}

pub fn set(
    assignment: &Assignment,
    schema: Option<&Schema>,
    object: &Value,
    path: &Path,
    value: Value,
) -> Result<Value, Diagnostic> {
    let Some(Step::Attribute(name)) = path.0.first() else { return Ok(object.clone()) };
    let (span, is_secret) = (assignment.formula.span(), value.is_marked());
    let attribute = |object: &Value| {
        let bare = object.bare();
        bare.open_attributes().unwrap_or(bare).get(name).cloned().unwrap_or_else(Value::dynamic)
    };
    let field = schema.map(|schema| field(assignment, schema, name, is_secret)).transpose()?;
    secrecy::in_replacement(&assignment.formula, &attribute(object));
    let refuse = |DeadEnd { steps_left, found }: DeadEnd| {
        let reached = format!("{}{}", assignment.target, Path(path.0[..path.0.len() - steps_left].to_vec()));
        let error = Diagnostic::error(Code::Address, format!("{assignment} cannot be set, as {reached} is {found}"));
        error.at(span.clone()).hint(format!("set the whole of it: `{reached} = …`"))
    };
    let changed = patched(object, &path.0, value).map_err(refuse)?;
    let Some(field) = field else { return Ok(changed) };
    let (ty, subject) = (field.ty.without_optional(), format!("{}.{name}", assignment.target));
    let hidden = Marks { sensitive: field.is_sensitive, ..Marks::default() };
    let whole =
        padded(&attribute(&changed).with_marks(&hidden), &ty, &subject).map_err(|error| error.at(span.clone()))?;
    let converted = convert(&whole, &ty).map_err(|mismatch| mismatch.report(&subject, Some(span.clone())))?;
    patched(object, &path.0[..1], converted).map_err(refuse)
}

pub fn field<'a>(
    assignment: &Assignment,
    schema: &'a Schema,
    name: &str,
    is_name_secret: bool,
) -> Result<&'a Field, Diagnostic> {
    schema.fields.get(name).ok_or_else(|| {
        let owner = format!("by its schema, {}", assignment.target.address.resource_type);
        let names = schema.fields.keys().map(Text::as_str);
        no_attribute(&owner, (!is_name_secret).then_some(name), names).at(assignment.formula.span())
    })
}

fn no_attribute<'a>(owner: &str, name: Option<&str>, names: impl Iterator<Item = &'a str>) -> Diagnostic {
    match name {
        None => Diagnostic::error(Code::Reference, format!("{owner} lacks one of these attributes")),
        Some(name) => {
            Diagnostic::error(Code::Reference, format!("{owner} has no attribute `{name}`")).suggest("", name, names)
        }
    }
}

/// The attributes that the objects in a value leave out are unknown. One that the type lacks is a mistake.
fn padded(value: &Value, ty: &Type, subject: &str) -> Result<Value, Diagnostic> {
    let (bare, marks) = value.clone().unmark();
    let inner = |part: &Value, ty: &Type| padded(&part.clone().with_marks(&marks), ty, subject);
    let whole = match (ty, bare.open_attributes().unwrap_or(&bare).entries(), bare.items()) {
        (Type::Object(wanted), Some(given), _) => {
            if let Some((extra, _)) = given.iter().find(|(name, _)| ty.attribute(name).is_none()) {
                let names = wanted.iter().map(|attribute| attribute.name.as_str());
                return Err(no_attribute(subject, marks.is_empty().then_some(extra), names));
            }
            let attributes = wanted.iter().map(|attribute| {
                let part = match given.iter().find(|(name, _)| *name == attribute.name) {
                    Some((_, part)) => inner(part, &attribute.ty)?,
                    None => Value::unknown(attribute.ty.clone()),
                };
                Ok((attribute.name.clone(), part))
            });
            Value::object(attributes.collect::<Result<Vec<_>, Diagnostic>>()?)
        }
        (Type::Map(_), Some(_), _) if !bare.is_known() => {
            let error =
                Diagnostic::error(Code::Address, format!("{subject} is an unknown map, so no key of it can be set"));
            return Err(error.hint(format!("set the whole of it: `{subject} = {{ … }}`")));
        }
        (Type::Map(element), Some(given), _) if !element.is_primitive() => {
            let entries = given.iter().map(|(key, part)| Ok((key.clone(), inner(part, element)?)));
            Value::object(entries.collect::<Result<Vec<_>, Diagnostic>>()?)
        }
        (Type::List(element) | Type::Set(element), _, Some(items)) if !element.is_primitive() => {
            Value::tuple(items.iter().map(|item| inner(item, element)).collect::<Result<Vec<_>, _>>()?)
        }
        _ => bare.clone(),
    };
    Ok(whole.with_marks(&marks))
}
