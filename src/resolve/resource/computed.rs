//! What a plan makes of the attributes that only a provider knows: unknown, or kept from the state.

use super::Resource;
use super::ignored::{ignoring_changes, ignoring_changes_as_written};
use super::matching::{Surplus, continued, resembles};
use crate::config::{Category, Key};
use crate::objects::{Field, Objects, Schema, Spot};
use crate::value::{Reason, Trait, Value, Visit};

const BUILT_IN_RESOURCE: &str = "terraform_data";

pub struct Planned {
    pub object: Value,
    /// Whether the apply has anything to do for it, as far as its arguments show.
    pub has_changes: bool,
}

pub fn object(resource: &Resource, key: &Key, configured: &Value, prior: Option<&Value>) -> Planned {
    match &resource.schema {
        Some(schema) if resource.block.address.resource_type == BUILT_IN_RESOURCE => {
            built_in(resource, key, configured, prior, schema)
        }
        Some(schema) => by_schema(resource, key, configured, prior, schema),
        None => open(resource, key, configured, prior),
    }
}

/// With no schema, any attribute may exist besides those that are written.
fn open(resource: &Resource, key: &Key, configured: &Value, prior: Option<&Value>) -> Planned {
    let mut known = configured.clone();
    if let Some(prior) = prior {
        let kept = ignoring_changes_as_written(resource.block, configured.clone(), prior);
        let entries = configured.entries().unwrap_or_default().iter();
        known = Value::object(entries.filter_map(|(name, _)| Some((name.clone(), kept.get(name)?.clone()))));
    }
    let has_changes = !prior.is_some_and(|prior| resembles(&known, prior));
    // Whatever its type, a resource has no id before it exists. That shows only in the unknown's origin.
    if resource.frame.evaluation.trace().is_some() && prior.is_none() && known.get("id").is_none() {
        let id = computed(resource, key, "id", Value::dynamic(), true);
        known = Value::object(known.entries().unwrap_or_default().iter().cloned().chain([("id".into(), id)]));
    }
    Planned { object: resource.due_to(Value::open_object(known), Trait::Unknown, key, Reason::NoSchema), has_changes }
}

fn computed(resource: &Resource, key: &Key, name: &str, unknown: Value, is_surely_unknown: bool) -> Value {
    let evaluation = resource.frame.evaluation;
    if evaluation.trace().is_none() {
        return unknown;
    }
    let is_created =
        resource.block.address.category == Category::Resource && evaluation.objects().blind_spot().is_none();
    let reason = if is_created && is_surely_unknown { Reason::SetByApply } else { Reason::OnlyProviderKnows };
    resource.attribute_due_to(unknown, key, name, reason)
}

fn by_schema(resource: &Resource, key: &Key, configured: &Value, prior: Option<&Value>, schema: &Schema) -> Planned {
    let configured = prior.iter().fold(configured.clone(), |own, prior| ignoring_changes(resource.block, own, prior));
    let surplus = if schema.is_of_older_sdk() { Surplus::MayBeFilled } else { Surplus::IsChange };
    let unchanged = prior.and_then(|prior| continued(&configured, prior, schema, surplus));
    let is_kept = |(object, prior): (&Value, &Value)| is_marked_alike(&schema.masked(object), prior);
    let has_changes = !unchanged.as_ref().zip(prior).is_some_and(is_kept);
    let object = unchanged.unwrap_or_else(|| unknown_where_filled(&configured, schema));
    // A provider may fill in an optional argument while it plans. What is only computed waits for the object.
    let is_only_computed = |name: &str| name == "id" || schema.fields.get(name).is_some_and(|field| !field.is_settable);
    let attributes = object.bare().entries().unwrap_or_default().iter().map(|(name, value)| {
        (name.clone(), computed(resource, key, name, value.clone(), is_only_computed(name) && prior.is_none()))
    });
    Planned { object: Value::object(attributes).with_marks(&object.marks()), has_changes }
}

fn unknown_where_filled(configured: &Value, schema: &Schema) -> Value {
    let is_of_older_sdk = schema.is_of_older_sdk();
    // That SDK cannot tell an empty collection from none.
    let is_unset = |field: &Field, value: &Value| {
        let is_empty = || value.is_known() && field.ty.element().is_some() && value.bare().children().next().is_none();
        field.is_left_out(value) || is_of_older_sdk && is_empty()
    };
    configured.rewrite(|path, value| match schema.locate(&path.0) {
        Spot::Field(field) if is_unset(field, value) && field.may_be_filled(is_of_older_sdk) => {
            Visit::Replace(Value::unknown(field.ty.without_optional()).with_marks(&value.marks()))
        }
        Spot::Field(field) if field.objects().is_some() => Visit::Enter,
        Spot::Object(_) => Visit::Enter,
        _ => Visit::Keep,
    })
}

fn built_in(resource: &Resource, key: &Key, configured: &Value, prior: Option<&Value>, schema: &Schema) -> Planned {
    let part = |object: &Value, name: &str| object.get(name).cloned().unwrap_or(Value::NULL);
    let is_same = |own: &Value, prior: &Value, name: &str| {
        // Even two nulls differ if their types do.
        let [own, prior] = [own, prior].map(|object| part(object, name).unmark_deep().0);
        own.is_wholly_known() && own == prior
    };
    let update = prior.map(|prior| (ignoring_changes(resource.block, configured.clone(), prior), prior));
    let is_null = |object: &Value| part(object, "triggers_replace").is_null();
    let (own, prior) = match update {
        Some((own, prior)) if is_same(&own, prior, "triggers_replace") => (own, Some(prior)),
        // A null of another type gives a new `id`, but in an update.
        Some((own, prior)) if is_null(&own) && is_null(prior) => (own, None),
        // A new trigger replaces the instance, which then follows the configuration alone.
        _ => (configured.clone(), None),
    };
    let unchanged = prior.filter(|prior| is_same(&own, prior, "input"));
    let attributes = schema.fields.iter().map(|(name, field)| {
        let value = match (name.as_str(), prior) {
            ("id", Some(prior)) => part(prior, name),
            ("id", None) => Value::unknown(field.ty.clone()).not_null(),
            ("output", _) if let Some(prior) = unchanged => part(prior, name),
            ("output", _) => match part(&own, "input").unmark_deep().0 {
                null @ Value::Null(_) if prior.is_none() => null,
                input => Value::unknown(input.ty()),
            },
            _ => part(&own, name),
        };
        (name.clone(), computed(resource, key, name, value, true))
    });
    let object = Value::object(attributes);
    Planned { has_changes: !unchanged.is_some_and(|prior| is_marked_alike(&object, prior)), object }
}

/// Of two equal values. A part that only becomes sensitive, or stops being so, is updated all the same.
fn is_marked_alike(a: &Value, b: &Value) -> bool {
    match (a.marks().sensitive, b.marks().sensitive) {
        _ if !a.contains_marks() && !b.contains_marks() => true,
        (false, false) => a.bare().children().zip(b.bare().children()).all(|(a, b)| is_marked_alike(a, b)),
        (a, b) => a == b,
    }
}
