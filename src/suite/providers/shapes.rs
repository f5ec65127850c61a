//! The changes that a stand-in for a provider makes to an object.

use crate::objects::{Nesting, Schema};
use crate::value::convert::convert;
use crate::value::{Text, Type, Value};

pub fn is_same(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a.clone().unmark_deep().0.equals(&b.clone().unmark_deep().0) == Some(true))
}

/// The object with other values for some attributes.
pub fn with<N: Into<Text>>(object: &Value, changes: impl IntoIterator<Item = (N, Value)>) -> Value {
    let (bare, marks) = object.clone().unmark();
    let changes = changes.into_iter().map(|(name, value)| (name.into(), value));
    Value::object(bare.entries().unwrap_or_default().iter().cloned().chain(changes)).with_marks(&marks)
}

/// The configured object, with the earlier value of each computed attribute that it leaves null.
pub fn carried_over(configured: &Value, prior: &Value, schema: &Schema) -> Value {
    let kept = schema.fields.iter().filter_map(|(name, field)| {
        let (own, earlier) = (configured.bare().get(name)?, prior.bare().get(name)?);
        if own.is_null() {
            return field.is_computed.then(|| (name.clone(), earlier.clone()));
        }
        let (nested, (bare, marks)) = (field.nested.as_ref().filter(|_| own.is_known())?, own.clone().unmark());
        let carried = |own: &Value, earlier: &Value| carried_over(own, earlier, &nested.schema);
        let (earlier, mut positions) = (earlier.bare(), 0..);
        let value = match nested.mode {
            Nesting::Single | Nesting::Group => carried(&bare, earlier),
            // A block of a set has no identity but its arguments.
            Nesting::Set => bare.map_children(|own| {
                let mut candidates = earlier.children().map(|earlier| (carried(own, earlier), earlier));
                candidates
                    .find(|(new, earlier)| is_same(Some(new), Some(earlier)))
                    .map_or_else(|| own.clone(), |found| found.0)
            }),
            Nesting::List | Nesting::Map => bare.map_children(|own| {
                let position = positions.next().unwrap_or_default();
                let twin =
                    bare.entries().map_or_else(|| earlier.items()?.get(position), |all| earlier.get(&all[position].0));
                twin.map_or_else(|| own.clone(), |twin| carried(own, twin))
            }),
        };
        Some((name.clone(), value.with_marks(&marks)))
    });
    if configured.bare().entries().is_some() { with(configured, kept) } else { configured.clone() }
}

/// What is left of a written argument when its type is not known. A number may become a string, a tuple a set and an
/// object a map, so only a string that can be nothing else is sure.
pub fn whatever_its_type(written: &Value) -> Value {
    let (bare, marks) = written.clone().unmark();
    let sure = match &bare {
        Value::String(_) if [Type::Number, Type::Bool].iter().all(|ty| convert(&bare, ty).is_err()) => bare.clone(),
        Value::Map(entries) | Value::Object(entries) => Value::open_object(Value::object(
            entries.iter().map(|(key, value)| (key.clone(), whatever_its_type(value))),
        )),
        _ => Value::dynamic(),
    };
    sure.with_marks(&if bare.entries().is_some() { marks } else { written.deep_marks() })
}
