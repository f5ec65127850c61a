//! One instance in a snapshot, and how it becomes a value.

use foldhash::{HashMap, HashSet};

use crate::config::Key;
use crate::diagnostic::Diagnostic;
use crate::objects::scan::Skimmed;
use crate::objects::typed_json::{Dynamic, with_type};
use crate::value::{Marks, Type, Value, Visit, json};

/// Each `usize` is where something starts in the text.
#[derive(Clone)]
pub struct Record {
    pub attributes: Attributes,
    pub form: Form,
    pub is_tainted: bool,
}

#[derive(Clone)]
pub enum Attributes {
    Missing,
    Empty,
    At(usize),
    /// The instance has only objects that wait to be destroyed.
    Deposed,
}

#[derive(Clone)]
pub enum Form {
    StateFile {
        sensitive_paths: Option<usize>,
    },
    /// These have the shape of the attributes, with `true` for each part that they apply to.
    Shown {
        sensitive: Option<usize>,
        unknown: Option<usize>,
    },
}

pub enum Fault {
    Limit(Diagnostic),
    NoAttributes,
    RepeatedKey,
    /// With the path to the part that has another type.
    Misfit(String),
}

impl Attributes {
    pub fn of(object: &Skimmed, text: &str) -> Self {
        object.start_in(text).map_or(Self::Empty, Self::At)
    }
}

impl Record {
    pub const DEPOSED: Self =
        Self { attributes: Attributes::Deposed, form: Form::StateFile { sensitive_paths: None }, is_tainted: false };

    pub fn is_current(&self) -> bool {
        !matches!(self.attributes, Attributes::Deposed)
    }

    /// With this type, or else with those that the JSON shows.
    pub fn value(&self, text: Checked, ty: Option<&Type>) -> Result<Value, Fault> {
        let raw = match self.attributes {
            Attributes::Missing | Attributes::Deposed => return Err(Fault::NoAttributes),
            Attributes::Empty => Value::object([]),
            Attributes::At(start) => text.decode(Some(start))?,
        };
        let typed = |raw: Value, dynamic| match ty {
            Some(ty) => with_type(raw, ty, dynamic).map_err(Fault::Misfit),
            None => Ok(raw),
        };
        match self.form {
            Form::StateFile { sensitive_paths } => {
                let (value, paths) = (typed(raw, Dynamic::Tagged)?, text.decode(sensitive_paths)?);
                Ok(if paths.children().next().is_some() { masked_by_paths(&value, &paths) } else { value })
            }
            Form::Shown { sensitive, unknown } => {
                let whole = with_unknowns(&raw, &text.decode(unknown)?);
                typed(masked_by_shape(&whole, &text.decode(sensitive)?), Dynamic::Bare)
            }
        }
    }
}

/// A snapshot's text, which the pass that made its index has found to be valid JSON.
#[derive(Clone, Copy)]
pub struct Checked<'a> {
    pub text: &'a str,
    pub shapes: &'a json::Shapes,
}

impl Checked<'_> {
    /// Null for what is not there. The decoder's own message could quote a key from a secret.
    pub fn decode(self, start: Option<usize>) -> Result<Value, Fault> {
        let decoded = start.map_or(Ok(Value::NULL), |start| json::decode_checked(&self.text[start..], self.shapes));
        decoded.map_err(|error| if error.is_fatal() { Fault::Limit(error) } else { Fault::RepeatedKey })
    }
}

/// A plan leaves an unknown attribute out, and writes null for an unknown element.
pub fn with_unknowns(raw: &Value, shape: &Value) -> Value {
    match (raw, shape) {
        (_, Value::Bool(true)) => Value::dynamic(),
        (Value::Object(known), Value::Object(shapes)) if !shapes.is_empty() => {
            let restored = shapes.iter().filter_map(|(name, shape)| match raw.get(name) {
                Some(part) => Some((name.clone(), with_unknowns(part, shape))),
                None => (shape.as_bool() == Some(true)).then(|| (name.clone(), Value::dynamic())),
            });
            Value::object(known.iter().cloned().chain(restored))
        }
        (Value::Tuple(items), Value::Tuple(shapes)) => {
            let restore = |(at, item)| with_unknowns(item, shapes.get(at).unwrap_or(&Value::NULL));
            Value::tuple(items.iter().enumerate().map(restore))
        }
        _ => raw.clone(),
    }
}

fn masked_by_shape(value: &Value, shape: &Value) -> Value {
    fn has_secret(shape: &Value) -> bool {
        shape.as_bool() == Some(true) || shape.children().any(has_secret)
    }
    match (value, shape) {
        _ if !has_secret(shape) => value.clone(),
        (Value::Object(entries), Value::Object(_)) => Value::object(entries.iter().map(|(name, part)| {
            (name.clone(), shape.get(name).map_or_else(|| part.clone(), |shape| masked_by_shape(part, shape)))
        })),
        (Value::Tuple(items), Value::Tuple(shapes)) if items.len() == shapes.len() => {
            Value::tuple(items.iter().zip(shapes.iter()).map(|(item, shape)| masked_by_shape(item, shape)))
        }
        // Also where the shape does not fit, so that no secret is missed.
        _ => value.clone().with_marks(&Marks::sensitive()),
    }
}

/// Marks what the paths of `sensitive_attributes` lead to.
fn masked_by_paths(object: &Value, paths: &Value) -> Value {
    // For each place on the way, the steps that lead on from it. `None` is a path's end, or a step that is no key.
    let mut steps: HashMap<Vec<Key>, HashSet<Option<Key>>> = HashMap::default();
    for path in paths.children() {
        let keys =
            path.children().map(|step| step.get("value").and_then(|key| Key::of(key.get("value").unwrap_or(key))));
        let mut place = Vec::new();
        for key in keys.take_while(Option::is_some).chain([None]) {
            steps.entry(place.clone()).or_default().insert(key.clone());
            place.extend(key);
        }
    }
    object.rewrite(|path, value| {
        let Some(steps) = steps.get(&path.0.iter().map(Key::from).collect::<Vec<_>>()) else { return Visit::Keep };
        // A step that cannot be followed, such as one into a set, marks all that it starts from.
        let can_follow = |step: &Option<Key>| {
            matches!(
                (value, step),
                (Value::Map(_) | Value::Object(_), Some(Key::Name(_)))
                    | (Value::List(_) | Value::Tuple(_), Some(Key::Index(_)))
                    | (Value::Null(_), Some(_))
            )
        };
        match steps.iter().all(can_follow) {
            true => Visit::Enter,
            false => Visit::Replace(value.clone().with_marks(&Marks::sensitive())),
        }
    })
}
