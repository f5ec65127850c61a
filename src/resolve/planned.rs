//! Resource instances as the configuration describes them, with what only a provider knows left unknown.

use super::arguments::Reader;
use super::expansion::{Each, gather};
use super::provenance::{SET_BY_APPLY, passed_through};
use super::resources::{Resource, map_nested};
use super::{Frame, Mode};
use crate::config::{Category, Condition, Field, Key, Nesting, Schema, layouts};
use crate::diagnostic::{Diagnostic, Errors};
use crate::limits;
use crate::syntax::{Access, AccessKind, Expr, Kind};
use crate::value::{Text, Trait, Value};

const BUILT_IN_RESOURCE: &str = "terraform_data";

impl Resource<'_> {
    pub fn as_planned(&self) -> Result<Value, Errors> {
        self.frame.resolve_ordering(self.block.meta.formula("depends_on"))?;
        let Some(instances) = self.frame.expand(&self.block.repetition, &self.block.address)? else {
            return Ok(Value::dynamic());
        };
        let planned = instances.iter().map(|each| Ok((each.key.clone(), self.instance(each)?)));
        Ok(gather(&self.block.repetition, planned.collect::<Result<_, Errors>>()?)?)
    }

    pub fn instance(&self, each: &Each) -> Result<Value, Errors> {
        limits::spend(1).map_err(Diagnostic::from)?;
        let (frame, key) = (self.frame.for_instance(each), &each.key);
        self.enforce(&frame, key, "precondition")?;
        let takes_ephemeral = self.block.address.category == Category::Ephemeral;
        let mut configured = Reader::read(
            &frame,
            &self.block.content,
            self.schema.as_deref(),
            &self.name(key),
            &self.block.span,
            takes_ephemeral,
        )?;
        if frame.world.trace.is_some() {
            configured = passed_through(&configured, self.name(key), self.block.span.clone());
        }
        let prior = if each.is_stand_in { None } else { self.prior(&frame, key)? };
        let value = match &self.schema {
            Some(schema) => self.with_computed(key, configured, prior, schema),
            None => self.open(key, configured, prior.as_ref()),
        };
        let value = self.masked(key, value);
        let own = [(Text::from("self"), value.clone())];
        self.enforce(&Frame { extras: &own, ..frame.clone() }, key, "postcondition")?;
        Ok(value)
    }

    /// Provisioners and connections give no value, and may refer to the resource that holds them.
    pub fn check_provisioners(&self) -> Result<(), Errors> {
        let (each, own) = (Each::stand_in(&self.block.repetition), [(Text::from("self"), Value::dynamic())]);
        let frame = Frame { extras: &own, ..self.frame.for_instance(&each) };
        let mut errors = Errors::default();
        for block in self.block.meta.blocks.iter().filter(|block| block.kind != "lifecycle") {
            errors.keep(frame.check_free_form(block, &layouts::PROVISIONER));
        }
        errors.or(())
    }

    fn enforce(&self, frame: &Frame, key: &Key, kind: &str) -> Result<(), Errors> {
        let conditions: Vec<Condition> =
            self.block.lifecycle().into_iter().flat_map(|body| Condition::all(body, kind)).collect();
        frame.enforce(&conditions, &|message| {
            Diagnostic::error(format!("{} has a failed {kind}: {message}", self.name(key)))
        })
    }

    /// The instance in the state, unless it is to be replaced. A data source is always read anew.
    fn prior(&self, frame: &Frame, key: &Key) -> Result<Option<Value>, Errors> {
        if self.block.address.category != Category::Resource {
            return Ok(None);
        }
        let instances = frame.world.folder.state()?.instances(&frame.instance.address, &self.block.address);
        // Adding or removing `count` moves the one instance.
        let former_key = match key {
            Key::Single => Key::Index(0),
            Key::Index(0) => Key::Single,
            other => other.clone(),
        };
        let stored = instances.and_then(|instances| instances.get(key).or_else(|| instances.get(&former_key)));
        let Some(stored) = stored.filter(|stored| !stored.is_tainted) else { return Ok(None) };
        let triggers = self.block.lifecycle().and_then(|lifecycle| lifecycle.formula("replace_triggered_by"));
        for trigger in triggers.iter().flat_map(|formula| formula.expr.references()) {
            // A resource that changes has something unknown in it.
            let whole = crate::syntax::Reference { steps: &trigger.steps[..trigger.steps.len().min(1)], ..trigger };
            if !crate::eval::Scope::lookup(frame, whole, &self.block.span)?.0.is_wholly_known() {
                return Ok(None);
            }
        }
        Ok(Some(self.read(key, stored)?))
    }

    /// The configured object, with the parts that `ignore_changes` names taken from the state.
    fn ignoring_changes(&self, configured: Value, prior: &Value) -> Value {
        let Some(ignored) = self.block.lifecycle().and_then(|lifecycle| lifecycle.formula("ignore_changes")) else {
            return configured;
        };
        let Kind::Tuple(paths) = &ignored.expr.kind else { return prior.clone() };
        paths.iter().filter_map(ignored_path).fold(configured, |configured, path| keep_prior(&configured, prior, &path))
    }

    fn open(&self, key: &Key, configured: Value, prior: Option<&Value>) -> Value {
        let mut known = configured.clone();
        if let Some(prior) = prior {
            let kept = self.ignoring_changes(configured.clone(), prior);
            let entries = configured.entries().unwrap_or_default().iter();
            known = Value::object(entries.filter_map(|(name, _)| Some((name.clone(), kept.get(name)?.clone()))));
        }
        let world = self.frame.world;
        // Whatever its type, a resource has no id before it exists, which `check` can use.
        if world.mode == Mode::Check && prior.is_none() && known.get("id").is_none() {
            let id = self.computed(key, "id", Value::dynamic(), true);
            known = Value::object(known.entries().unwrap_or_default().iter().cloned().chain([("id".into(), id)]));
        }
        world.due_to(Value::open_object(known), Trait::Unknown, &self.block.span, || {
            (self.name(key), "has attributes that only its provider knows\nwith -schema and a state, an unchanged resource keeps them".to_owned())
        })
    }

    fn computed(&self, key: &Key, name: &str, unknown: Value, is_surely_unknown: bool) -> Value {
        let world = self.frame.world;
        let is_created = self.block.address.category == Category::Resource && world.folder.remote_backend().is_none();
        let reason = if is_created && is_surely_unknown {
            SET_BY_APPLY
        } else {
            "is known only to its provider, which tfsh does not start\n`:plan off` reads it from the state"
        };
        world.due_to(unknown, Trait::Unknown, &self.block.span, || {
            (format!("{}.{name}", self.name(key)), reason.to_owned())
        })
    }

    fn with_computed(&self, key: &Key, configured: Value, prior: Option<Value>, schema: &Schema) -> Value {
        let configured = prior.iter().fold(configured, |configured, prior| self.ignoring_changes(configured, prior));
        let is_built_in = self.block.address.resource_type == BUILT_IN_RESOURCE;
        let (bare, bare_prior) = (configured.clone().unmark_deep().0, prior.clone().map(|prior| prior.unmark_deep().0));
        let is_same = |name: &str| bare_prior.as_ref().is_some_and(|prior| is_equal(bare.get(name), prior.get(name)));
        let is_unchanged = !is_built_in && bare_prior.as_ref().is_some_and(|prior| describes(&bare, prior, schema));
        let attributes = schema.fields.iter().map(|(name, field)| {
            let (own, earlier) =
                (configured.get(name).unwrap_or(&Value::NULL), prior.as_ref().and_then(|prior| prior.get(name)));
            let value = match (name.as_str(), earlier) {
                (_, Some(earlier)) if is_unchanged => earlier.clone().with_marks(&own.clone().unmark_deep().1),
                ("id", Some(id)) if is_built_in && is_same("triggers_replace") => id.clone(),
                ("output", Some(output)) if is_built_in && is_same("triggers_replace") && is_same("input") => {
                    output.clone()
                }
                ("id", _) if is_built_in => Value::unknown(field.ty.clone()).not_null(),
                ("output", _) if is_built_in => match bare.get("input") {
                    Some(input) if !input.is_null() => Value::unknown(input.ty()),
                    _ => Value::NULL,
                },
                _ => unknown_where_computed(own, field),
            };
            // A provider may work out any other attribute while it plans.
            (name.clone(), self.computed(key, name, value, is_built_in || (name == "id" && prior.is_none())))
        });
        Value::object(attributes)
    }
}

fn unknown_where_computed(value: &Value, field: &Field) -> Value {
    match field.nested.as_ref().or(field.as_blocks().as_ref()) {
        _ if value.is_null() && field.is_computed => Value::unknown(field.ty.without_optional()),
        None => value.clone(),
        Some(nested) => map_nested(value, nested, &mut |object| {
            let (bare, marks) = object.clone().unmark();
            let mut fields = nested.schema.fields.values();
            let filled = bare.map_children(|child| {
                fields.next().map_or_else(|| child.clone(), |field| unknown_where_computed(child, field))
            });
            filled.with_marks(&marks)
        }),
    }
}

fn is_equal(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a.equals(b) == Some(true))
}

/// Whether the state's object is what the configured one asks for.
fn describes(configured: &Value, prior: &Value, schema: &Schema) -> bool {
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
