//! `ignore_changes`.

use crate::config::{Key, Repeatable};
use crate::syntax::{Access, AccessKind, Expr, Kind};
use crate::value::{Step, Text, Type, Value, Visit};

/// The configured object, with the parts that `ignore_changes` names taken from the state.
pub fn ignoring_changes(block: &Repeatable, configured: Value, prior: &Value) -> Value {
    ignoring(block, configured, prior, keep_prior)
}

/// The same for a resource with no schema, whose arguments are as written.
pub fn ignoring_changes_as_written(block: &Repeatable, configured: Value, prior: &Value) -> Value {
    ignoring(block, configured, prior, keep_prior_without_types)
}

/// A replacement follows the configuration alone, but what was sensitive in an ignored part stays so.
pub fn with_ignored_marks(block: &Repeatable, configured: &Value, existing: &Value, has_schema: bool) -> Value {
    if !existing.contains_marks() {
        return configured.clone();
    }
    let keep = if has_schema { keep_prior } else { keep_prior_without_types };
    marked_like(configured, &ignoring(block, configured.clone(), existing, keep))
}

fn marked_like(value: &Value, model: &Value) -> Value {
    if !model.contains_marks() {
        return value.clone();
    }
    let ((bare, marks), mut position) = (value.clone().unmark(), 0);
    let marked = bare.map_children(|child| {
        let step = bare.step_to(position);
        position += 1;
        let counterpart = suits(model, &step).then(|| part(model.bare(), &Key::from(&step))).flatten();
        counterpart.map_or_else(|| child.clone(), |counterpart| marked_like(child, &counterpart))
    });
    marked.with_marks(&marks).with_marks(&model.marks())
}

fn ignoring(block: &Repeatable, configured: Value, prior: &Value, keep: fn(&Value, &Value, &[Step]) -> Value) -> Value {
    let Some(ignored) = block.lifecycle().and_then(|lifecycle| lifecycle.formula("ignore_changes")) else {
        return configured;
    };
    let Kind::Tuple(paths) = &ignored.expr.kind else { return prior.clone() };
    paths.iter().filter_map(ignored_path).fold(configured, |configured, path| keep(&configured, prior, &path))
}

/// The steps of one entry, such as `tags["Name"]`.
fn ignored_path(entry: &Expr) -> Option<Vec<Step>> {
    let reference = entry.as_reference()?;
    let step = |step: &Access| match &step.kind {
        AccessKind::Attribute(name) => Some(Step::Attribute(name.clone())),
        _ => step_to_key(step.literal_key()?),
    };
    [Some(Step::Attribute(reference.root.into()))].into_iter().chain(reference.steps.iter().map(step)).collect()
}

/// A step must suit its value, so `tags.Name` ignores nothing in a map. But a last step such as `["Name"]`
/// that meets no map ignores all that it starts from.
fn keep_prior(configured: &Value, prior: &Value, ignored: &[Step]) -> Value {
    let (way, key) = match ignored {
        [way @ .., Step::Key(key)] => (way, Some(key)),
        _ => (ignored, None),
    };
    let enter =
        |owner: Value, step: &Step| part(&owner, &Key::from(step)).filter(|_| !owner.is_known() || suits(&owner, step));
    let Some(earlier) = way.iter().try_fold(prior.clone(), enter) else {
        return configured.clone();
    };
    configured.rewrite(|path, value| match key {
        _ if !way.starts_with(&path.0) => Visit::Keep,
        _ if path.0.len() < way.len() => Visit::Enter,
        Some(key) if matches!(value.ty(), Type::Map(_)) => Visit::Replace(with_prior_entry(value, &earlier, key)),
        _ => Visit::Replace(earlier.clone()),
    })
}

/// A map's key also comes and goes with the state's.
fn with_prior_entry(map: &Value, earlier: &Value, key: &Text) -> Value {
    if !map.is_known() || !earlier.is_known() {
        return Value::unknown(map.ty()).with_marks(&map.marks());
    }
    let others = map.bare().entries().unwrap_or_default().iter().filter(|entry| entry.0 != *key).cloned();
    let entries: Vec<_> = others.chain(earlier.bare().get(key).map(|kept| (key.clone(), kept.clone()))).collect();
    let element = entries.first().map_or_else(|| map.bare().element_type(), |entry| entry.1.ty());
    let mended = match map.bare() {
        Value::Null(_) if entries.is_empty() => return map.clone(),
        Value::Object(_) => Value::object(entries),
        _ if entries.iter().all(|entry| entry.1.ty() == element) => Value::map(element, entries),
        _ => Value::object(entries),
    };
    mended.with_marks(&map.marks())
}

/// What is written as an object may be a map or not, so a part that is named with a dot may be ignored or not.
fn keep_prior_without_types(configured: &Value, prior: &Value, ignored: &[Step]) -> Value {
    let Some((step, rest)) = ignored.split_first() else { return prior.clone() };
    if let Some(attributes) = configured.bare().open_attributes() {
        return Value::open_object(keep_prior_without_types(attributes, prior, ignored))
            .with_marks(&configured.marks());
    }
    if let (Step::Key(key), [], Some(_)) = (step, rest, configured.bare().entries()) {
        return with_prior_entry(configured, prior, key);
    }
    let Some(earlier) = part(prior, &Key::from(step)) else { return configured.clone() };
    configured.rewrite(|path, value| match (&path.0[..], rest) {
        ([], _) => Visit::Enter,
        ([own], _) if Key::from(own) != Key::from(step) => Visit::Keep,
        (_, [Step::Attribute(name)]) if value.bare().entries().is_some() => {
            let is_same = value.bare().get(name) == earlier.bare().get(name);
            if is_same { Visit::Keep } else { Visit::Replace(Value::dynamic().with_marks(&value.deep_marks())) }
        }
        _ => Visit::Replace(keep_prior_without_types(value, &earlier, rest)),
    })
}

pub fn step_to_key(key: &Value) -> Option<Step> {
    match Key::of(key)? {
        Key::Index(index) => Some(Step::Index(index)),
        Key::Name(name) => Some(Step::Key(name)),
        Key::Single => None,
    }
}

/// In `lifecycle`, unlike in an expression, a dot enters only an object, and a name in brackets only a map.
pub fn suits(owner: &Value, step: &Step) -> bool {
    matches!(
        (owner.ty(), step),
        (Type::Object(_), Step::Attribute(_))
            | (Type::Map(_), Step::Key(_))
            | (Type::List(_) | Type::Tuple(_), Step::Index(_))
    )
}

pub fn part(owner: &Value, key: &Key) -> Option<Value> {
    let unknown = Value::dynamic();
    let found = match key {
        Key::Name(name) if let Some(found) = owner.bare().open_attributes().and_then(|known| known.get(name)) => {
            Some(found)
        }
        _ if !owner.is_known() => Some(&unknown),
        Key::Name(name) => owner.bare().get(name),
        Key::Index(index) => owner.bare().items()?.get(*index),
        Key::Single => None,
    };
    Some(found?.clone().with_marks(&owner.marks()))
}
