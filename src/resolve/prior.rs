//! What a plan takes from the state: which stored instance it continues, and whether that changes.

use super::Frame;
use super::resources::Resource;
use crate::config::{Address, Category, Key, Nesting, Schema, Stored};
use crate::diagnostic::{Diagnostic, Errors};
use crate::eval::Scope;
use crate::syntax::{Access, AccessKind, Expr, Formula, Kind, Reference};
use crate::value::Value;

impl Resource<'_> {
    /// The instance in the state, unless it is to be replaced. A data source is always read anew.
    pub fn prior(&self, frame: &Frame, key: &Key) -> Result<Option<Value>, Errors> {
        if self.block.address.category != Category::Resource {
            return Ok(None);
        }
        let Some(stored) = self.stored(key)?.filter(|stored| !stored.is_tainted) else { return Ok(None) };
        let triggers = self.block.lifecycle().and_then(|lifecycle| lifecycle.formula("replace_triggered_by"));
        for trigger in triggers.iter().flat_map(|formula| formula.expr.references()) {
            let Some((address, steps)) = Address::of_reference(trigger) else { continue };
            let (planned, _) =
                frame.lookup(Reference { steps: &trigger.steps[..steps], ..trigger }, &self.block.span)?;
            // A resource that exists and changes has something unknown in it.
            if !planned.is_wholly_known()
                && frame.world.folder.state()?.instances(&frame.instance.address, &address).is_some()
            {
                return Ok(None);
            }
        }
        Ok(Some(self.read(key, stored)?))
    }

    /// Looks under the instance's address, and then back along the module's `moved` blocks.
    fn stored(&self, key: &Key) -> Result<Option<&Stored>, Diagnostic> {
        let (state, instance) = (self.frame.world.folder.state()?, self.frame.instance);
        let moves = || instance.module.blocks.iter().filter(|block| block.kind == "moved");
        let (mut address, mut key) = (self.block.address.clone(), key.clone());
        for _ in 0..=instance.module.blocks.len() {
            // Adding or removing `count` moves the one instance by itself.
            let twin = match &key {
                Key::Single => Key::Index(0),
                Key::Index(0) => Key::Single,
                other => other.clone(),
            };
            let instances = state.instances(&instance.address, &address);
            if let Some(stored) = instances.and_then(|instances| instances.get(&key).or_else(|| instances.get(&twin))) {
                return Ok(Some(stored));
            }
            let earlier = moves().find_map(|block| {
                let ((from, from_key), (to, to_key)) =
                    (endpoint(block.body.formula("from")?)?, endpoint(block.body.formula("to")?)?);
                let is_whole = from_key == Key::Single && to_key == Key::Single;
                (to == address && (is_whole || to_key == key))
                    .then(|| (from, if is_whole { key.clone() } else { from_key }))
            });
            let Some(earlier) = earlier else { break };
            (address, key) = earlier;
        }
        Ok(None)
    }

    /// The configured object, with the parts that `ignore_changes` names taken from the state.
    pub fn ignoring_changes(&self, configured: Value, prior: &Value) -> Value {
        let Some(ignored) = self.block.lifecycle().and_then(|lifecycle| lifecycle.formula("ignore_changes")) else {
            return configured;
        };
        let Kind::Tuple(paths) = &ignored.expr.kind else { return prior.clone() };
        paths.iter().filter_map(ignored_path).fold(configured, |configured, path| keep_prior(&configured, prior, &path))
    }
}

/// One end of a `moved` block, if it is a resource of the same module.
fn endpoint(formula: &Formula) -> Option<(Address, Key)> {
    let reference = formula.expr.as_reference()?;
    let (address, taken) =
        Address::of_reference(reference).filter(|(address, _)| address.category == Category::Resource)?;
    Some((address, reference.steps.get(taken).map_or(Some(Key::Single), |step| Key::of(step.literal_key()?))?))
}

pub(super) fn is_equal(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a.clone().unmark_deep().0.equals(&b.clone().unmark_deep().0) == Some(true))
}

/// Whether the state's object is what the configured one asks for.
pub(super) fn describes(configured: &Value, prior: &Value, schema: &Schema) -> bool {
    schema.fields.iter().all(|(name, field)| match (configured.get(name), prior.get(name), &field.nested) {
        // Providers store an argument that was left out as an empty value of its type.
        (Some(Value::Null(_)), Some(earlier), _) => field.is_computed || is_empty(earlier),
        (Some(own), Some(earlier), Some(nested)) if own.is_known() && !earlier.is_null() => {
            let agree = |a: &Value, b: &Value| describes(a, b, &nested.schema);
            let keys = |value: &Value| {
                value.entries().unwrap_or_default().iter().map(|entry| entry.0.clone()).collect::<Vec<_>>()
            };
            let same_size = own.children().count() == earlier.children().count();
            match nested.mode {
                Nesting::Single | Nesting::Group => agree(own, earlier),
                Nesting::Set => same_size && own.children().all(|a| earlier.children().any(|b| agree(a, b))),
                _ => {
                    same_size
                        && keys(own) == keys(earlier)
                        && own.children().zip(earlier.children()).all(|(a, b)| agree(a, b))
                }
            }
        }
        (own, earlier, _) => is_equal(own, earlier),
    })
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Bool(truth) => !truth,
        Value::Number(number) => number.is_zero(),
        Value::String(text) => text.is_empty(),
        other => other.children().next().is_none(),
    }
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

fn keep_prior(configured: &Value, prior: &Value, path: &[Key]) -> Value {
    let Some((key, rest)) = path.split_first() else { return prior.clone() };
    let ((bare, mut marks), prior) = (configured.clone().unmark(), prior.clone());
    let prior = marks.take(prior);
    let kept = match (key, bare.entries(), bare.items()) {
        (Key::Name(name), Some(entries), _) => {
            let own = bare.get(name).unwrap_or(&Value::NULL);
            let kept = prior.get(name).map(|earlier| (name.clone(), keep_prior(own, earlier, rest)));
            let entries =
                entries.iter().filter(|entry| entry.0 != *name || !matches!(bare, Value::Map(_))).cloned().chain(kept);
            if let Value::Map(_) = bare { Value::map(bare.element_type(), entries) } else { Value::object(entries) }
        }
        (Key::Index(index), _, Some(_)) => {
            let (mut positions, earlier) = (0.., prior.items().and_then(|items| items.get(*index)));
            bare.map_children(|own| match earlier.filter(|_| positions.next() == Some(*index)) {
                Some(earlier) => keep_prior(own, earlier, rest),
                None => own.clone(),
            })
        }
        _ => bare,
    };
    kept.with_marks(&marks)
}
