//! Puts a mock's values into the computed attributes that a configuration leaves null.

use super::blocks::Mock;
use crate::diagnostic::{Code, Diagnostic};
use crate::objects::{Field, Nesting, Schema};
use crate::secrecy;
use crate::value::convert::convert;
use crate::value::{Marks, Type, Value};

pub struct Filler<'a> {
    /// Where the given values are written.
    pub mock: Option<&'a Mock>,
    /// Makes a value of a type for what the mock does not give.
    pub invent: &'a mut dyn FnMut(&Type) -> Value,
}

impl Filler<'_> {
    /// Fills one object, which messages call `name`. Whatever else `given` holds is ignored.
    pub fn object(
        &mut self,
        own: &Value,
        schema: &Schema,
        given: Option<&Value>,
        name: &str,
    ) -> Result<Value, Diagnostic> {
        let (bare, marks) = own.clone().unmark();
        let Some(attributes) = bare.entries() else { return Ok(own.clone()) };
        let attributes = attributes.iter().map(|(key, own)| {
            let part = || match given.map(|given| given.clone().unmark()) {
                None => Ok(None),
                Some((given @ Value::Object(_), marks)) => {
                    Ok(given.get(key).map(|part| part.clone().with_marks(&marks)))
                }
                Some((other, _)) => Err(self.refuse(name, "one object, which serves every block", &other)),
            };
            let value = match schema.fields.get(key) {
                Some(field) if field.is_computed && own.is_null() => match part()? {
                    Some(given) => self.attribute(&given, field, &format!("{name}.{key}"))?,
                    None => (self.invent)(&field.ty.without_optional()),
                },
                Some(Field { nested: Some(nested), .. }) if !own.is_null() => {
                    let (given, name) = (part().unwrap_or_else(|_| given.cloned()), format!("{name}.{key}"));
                    let mut fill = |inner: &Value| self.object(inner, &nested.schema, given.as_ref(), &name);
                    match nested.mode {
                        Nesting::Single | Nesting::Group => fill(own)?,
                        _ => try_map_children(own, fill)?,
                    }
                }
                _ => own.clone(),
            };
            Ok((key.clone(), value))
        });
        Ok(Value::object(attributes.collect::<Result<Vec<_>, Diagnostic>>()?).with_marks(&marks))
    }

    /// A given value, made to fit its attribute.
    pub fn attribute(&mut self, given: &Value, field: &Field, name: &str) -> Result<Value, Diagnostic> {
        let marks = Marks { sensitive: field.is_sensitive, ..Marks::default() };
        let (ty, given) = (field.ty.without_optional(), given.clone().with_marks(&marks));
        self.mock.iter().flat_map(|mock| &mock.values).for_each(|values| secrecy::in_mock(values, Some(field)));
        match &field.nested {
            // Terraform cannot fill a collection of nested attributes, and leaves it empty.
            Some(nested) if !matches!(nested.mode, Nesting::Single | Nesting::Group) => match given.bare() {
                Value::Object(_) => Ok((self.invent)(&ty)),
                other => Err(self.refuse(name, "an object", other)),
            },
            _ => {
                let whole = self.completed(&given, &ty, name)?;
                convert(&whole, &ty)
                    .map_err(|mismatch| self.located(mismatch.report(&format!("the mock of {name}"), None)))
            }
        }
    }

    /// Adds the attributes that the objects in a value leave out.
    fn completed(&mut self, given: &Value, ty: &Type, name: &str) -> Result<Value, Diagnostic> {
        let (bare, marks) = given.clone().unmark();
        let whole = match (ty, ty.element()) {
            (Type::Object(attributes), _) if bare.entries().is_some() => {
                let attributes = attributes.iter().map(|attribute| {
                    let value = match bare.get(&attribute.name) {
                        Some(part) => self.completed(part, &attribute.ty, &format!("{name}.{}", attribute.name))?,
                        None => (self.invent)(&attribute.ty),
                    };
                    Ok((attribute.name.clone(), value))
                });
                Value::object(attributes.collect::<Result<Vec<_>, Diagnostic>>()?)
            }
            (Type::Map(_), Some(element @ Type::Object(_))) if let Some(entries) = bare.entries() => {
                let entries = entries.iter().map(|(key, part)| Ok((key.clone(), self.completed(part, element, name)?)));
                Value::object(entries.collect::<Result<Vec<_>, Diagnostic>>()?)
            }
            (Type::List(_) | Type::Set(_), Some(element @ Type::Object(_))) if let Some(items) = bare.items() => {
                let items = items.iter().map(|item| self.completed(item, element, name));
                Value::tuple(items.collect::<Result<Vec<_>, _>>()?)
            }
            (Type::Object(_), _) | (_, Some(Type::Object(_))) => return Err(self.refuse(name, &ty.phrase(), &bare)),
            _ => bare,
        };
        Ok(whole.with_marks(&marks))
    }

    fn refuse(&self, name: &str, wanted: &str, found: &Value) -> Diagnostic {
        let summary = format!("the mock of {name} needs {wanted}, but this is {}", found.phrase());
        self.located(Diagnostic::error(Code::Conversion, summary))
    }

    fn located(&self, error: Diagnostic) -> Diagnostic {
        self.mock.iter().fold(error, |error, mock| mock.locate(error))
    }
}

fn try_map_children(
    value: &Value,
    mut change: impl FnMut(&Value) -> Result<Value, Diagnostic>,
) -> Result<Value, Diagnostic> {
    let (bare, marks) = value.clone().unmark();
    let mut changed = bare.children().map(&mut change).collect::<Result<Vec<_>, _>>()?.into_iter();
    Ok(bare.map_children(|child| changed.next().unwrap_or_else(|| child.clone())).with_marks(&marks))
}
