//! Resource instances as the configuration describes them, with what only a provider knows left unknown.

use super::arguments::Reader;
use super::expansion::{Each, gather};
use super::prior::{describes, is_equal};
use super::provenance::{SET_BY_APPLY, passed_through};
use super::resources::{Resource, map_nested};
use super::{Frame, Mode};
use crate::config::{Category, Condition, Field, Key, Schema, layouts};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::limits;
use crate::value::{Text, Trait, Value};

const BUILT_IN_RESOURCE: &str = "terraform_data";

impl Resource<'_> {
    pub fn as_planned(&self) -> Result<Value, Errors> {
        self.frame.resolve_ordering(self.block.meta.formula("depends_on"))?;
        let Some(instances) = self.frame.expand(&self.block.repetition, &self.block.address)? else {
            return Ok(Value::dynamic());
        };
        let (mut planned, mut errors) = (Vec::with_capacity(instances.len()), Errors::default());
        for each in instances.iter() {
            match self.instance(each) {
                Ok(value) => planned.push((each.key.clone(), value)),
                Err(more) if more.is_fatal() => return Err(more),
                // A mistake that several instances share is reported for the first.
                Err(mut more) => {
                    more.0.retain(|new| !errors.0.iter().any(|earlier| earlier.span() == new.span()));
                    errors.add(more);
                }
            }
        }
        Ok(gather(&self.block.repetition, errors.or(planned)?)?)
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
            Diagnostic::error(Code::Condition, format!("{} has a failed {kind}: {message}", self.name(key)))
        })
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
        let is_built_in = self.block.address.resource_type == BUILT_IN_RESOURCE;
        let mut update = prior.map(|prior| (self.ignoring_changes(configured.clone(), &prior), prior));
        // A new trigger replaces the instance, which then follows the configuration alone.
        update.take_if(|(own, prior)| {
            is_built_in && !is_equal(own.get("triggers_replace"), prior.get("triggers_replace"))
        });
        let (configured, prior) = update.map_or((configured, None), |(own, prior)| (own, Some(prior)));
        let (bare, bare_prior) = (configured.clone().unmark_deep().0, prior.clone().map(|prior| prior.unmark_deep().0));
        let (input, earlier_input) = (bare.get("input"), bare_prior.as_ref().and_then(|prior| prior.get("input")));
        let is_unchanged = !is_built_in && bare_prior.as_ref().is_some_and(|prior| describes(&bare, prior, schema));
        let attributes = schema.fields.iter().map(|(name, field)| {
            let (own, earlier) =
                (configured.get(name).unwrap_or(&Value::NULL), prior.as_ref().and_then(|prior| prior.get(name)));
            let value = match (name.as_str(), earlier) {
                // The state also has what the provider computed inside nested blocks, and in unset arguments.
                (_, Some(earlier)) if is_unchanged && (own.is_null() || field.nested.is_some()) => {
                    earlier.clone().with_marks(&own.deep_marks())
                }
                ("id", Some(id)) if is_built_in => id.clone(),
                ("output", Some(output)) if is_built_in && is_equal(input, earlier_input) => output.clone(),
                ("id", _) if is_built_in => Value::unknown(field.ty.clone()).not_null(),
                ("output", _) if is_built_in => match input.unwrap_or(&Value::NULL) {
                    null @ Value::Null(_) if prior.is_none() => null.clone(),
                    input => Value::unknown(input.ty()),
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
