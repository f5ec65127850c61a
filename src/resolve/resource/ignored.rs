//! `ignore_changes`.

use crate::config::{Key, Repeatable};
use crate::syntax::{Access, AccessKind, Expr, Kind};
use crate::value::{Value, Visit};

/// The configured object, with the parts that `ignore_changes` names taken from the state.
pub fn ignoring_changes(block: &Repeatable, configured: Value, prior: &Value) -> Value {
    let Some(ignored) = block.lifecycle().and_then(|lifecycle| lifecycle.formula("ignore_changes")) else {
        return configured;
    };
    let Kind::Tuple(paths) = &ignored.expr.kind else { return prior.clone() };
    paths.iter().filter_map(ignored_path).fold(configured, |configured, path| keep_prior(&configured, prior, &path))
}

/// The keys of one `ignore_changes` entry, such as `tags["Name"]`.
fn ignored_path(entry: &Expr) -> Option<Vec<Key>> {
    let Some(reference) = entry.as_reference() else { return Some(vec![Key::of(entry.literal()?)?]) };
    let key = |step: &Access| match &step.kind {
        AccessKind::Attribute(name) => Some(Key::Name(name.clone())),
        _ => Key::of(step.literal_key()?),
    };
    [Some(Key::Name(reference.root.into()))].into_iter().chain(reference.steps.iter().map(key)).collect()
}

fn keep_prior(configured: &Value, prior: &Value, ignored: &[Key]) -> Value {
    let earlier = |depth: usize| ignored[..depth].iter().try_fold(prior.clone(), |owner, key| part(&owner, key));
    configured.rewrite(|path, value| {
        let depth = path.0.len();
        if !path.0.iter().map(Key::from).eq(ignored[..depth].iter().cloned()) {
            return Visit::Keep;
        }
        match (value.bare(), &ignored[depth..]) {
            (_, []) => earlier(depth).map_or(Visit::Keep, Visit::Replace),
            (Value::Map(_), [_]) if earlier(depth).is_some_and(|map| !map.is_known()) => {
                Visit::Replace(Value::unknown(value.ty()).with_marks(&value.marks()))
            }
            // A map's key also comes and goes with the state's.
            (map @ Value::Map(entries), [Key::Name(name)]) => {
                let others = entries.iter().filter(|entry| entry.0 != *name).cloned();
                let kept = earlier(depth + 1).map(|kept| (name.clone(), kept));
                Visit::Replace(Value::map(map.element_type(), others.chain(kept)).with_marks(&value.marks()))
            }
            (Value::Object(entries), [Key::Name(name)]) => {
                let kept = earlier(depth + 1).map(|kept| (name.clone(), kept));
                Visit::Replace(Value::object(entries.iter().cloned().chain(kept)).with_marks(&value.marks()))
            }
            _ => Visit::Enter,
        }
    })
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
