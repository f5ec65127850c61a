//! The defaults of `optional(T, default)` attributes, filled in from the outside in.

use std::convert::Infallible;

use super::convert::{Converter, Pass, convert};
use super::unify::{Reach, unify};
use super::{Presence, Step, Text, Type, Value};

impl Converter<'_> {
    /// Never fails: a value of the wrong shape is left for the conversion that follows to refuse.
    pub(super) fn fill_defaults(&mut self, value: &Value, constraint: &Type) -> Value {
        if !constraint.has_defaults() {
            return value.clone();
        }
        let Ok(filled) = self.remembering(Pass::FillDefaults, value, constraint, |this| {
            Ok::<_, Infallible>(this.fill_afresh(value, constraint))
        });
        filled
    }

    fn fill_afresh(&mut self, value: &Value, constraint: &Type) -> Value {
        let filled = match value {
            Value::Marked(marked) => {
                let filled = self.under_marks(marked, |converter| converter.fill_defaults(&marked.value, constraint));
                return filled.with_marks(&marked.marks);
            }
            Value::List(items) | Value::Set(items) | Value::Tuple(items) => {
                Value::tuple(items.iter().enumerate().map(|(at, item)| {
                    let inner = if let Type::Tuple(types) = constraint { types.get(at) } else { constraint.element() };
                    self.inside(&|| Step::Index(at), |this| this.fill_defaults(item, inner.unwrap_or(&Type::Any)))
                }))
            }
            Value::Map(entries) | Value::Object(entries) => self.fill_entries(value, entries, constraint),
            // An unknown takes its defaults once it is known.
            _ => return value.clone().converted_from(value, constraint),
        };
        restore_kind(value, &filled).unwrap_or(filled)
    }

    fn fill_entries(&mut self, value: &Value, entries: &[(Text, Value)], constraint: &Type) -> Value {
        let mut filled = entries.to_vec();
        if let Some(element) = constraint.element() {
            for (key, item) in &mut filled {
                *item = self.inside(&|| Step::Key(key.clone()), |this| this.fill_defaults(item, element));
            }
        }
        for attribute in constraint.attributes() {
            let item = self.inside(&|| Step::Attribute(attribute.name.clone()), |this| {
                let item = match (value.get(&attribute.name), &attribute.presence) {
                    (given, Presence::Defaulted(default)) if given.is_none_or(Value::is_null) => {
                        this.note(given, Some(default));
                        default
                    }
                    (Some(given), Presence::Defaulted(default)) if !default.is_null() => {
                        &given.clone().not_null().defaulted_from(given, default)
                    }
                    (given, _) => given?,
                };
                Some(this.fill_defaults(item, &attribute.ty))
            });
            filled.extend(item.map(|item| (attribute.name.clone(), item)));
        }
        Value::object(filled)
    }
}

/// A list, set or map stays one if its filled elements still agree on a type.
fn restore_kind(original: &Value, filled: &Value) -> Option<Value> {
    let collection = match original {
        Value::List(_) => Type::list,
        Value::Set(_) => Type::set,
        Value::Map(_) => Type::map,
        _ => return None,
    };
    if filled.children().next().is_none() {
        return Some(original.clone());
    }
    convert(filled, &collection(unify(filled.ty().parts(), Reach::Possible)?)).ok()
}
