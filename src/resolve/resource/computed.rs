//! What a plan makes of the attributes that only a provider knows: unknown, or kept from the state.

use super::Resource;
use super::ignored::ignoring_changes;
use crate::config::{Category, Key};
use crate::objects::{Nesting, Objects, Schema, Spot};
use crate::resolve::provenance::due_to;
use crate::value::{Reason, Trait, Value, Visit};

const BUILT_IN_RESOURCE: &str = "terraform_data";

pub fn object(resource: &Resource, key: &Key, configured: &Value, prior: Option<&Value>) -> Value {
    match &resource.schema {
        Some(schema) => with_computed(resource, key, configured.clone(), prior.cloned(), schema),
        None => open(resource, key, configured, prior),
    }
}

/// With no schema, any attribute may exist besides those that are written.
fn open(resource: &Resource, key: &Key, configured: &Value, prior: Option<&Value>) -> Value {
    let mut known = configured.clone();
    if let Some(prior) = prior {
        let kept = ignoring_changes(resource.block, configured.clone(), prior);
        let entries = configured.entries().unwrap_or_default().iter();
        known = Value::object(entries.filter_map(|(name, _)| Some((name.clone(), kept.get(name)?.clone()))));
    }
    // Whatever its type, a resource has no id before it exists. That shows only in the unknown's origin.
    if resource.frame.evaluation.trace().is_some() && prior.is_none() && known.get("id").is_none() {
        let id = computed(resource, key, "id", Value::dynamic(), true);
        known = Value::object(known.entries().unwrap_or_default().iter().cloned().chain([("id".into(), id)]));
    }
    resource.due_to(Value::open_object(known), Trait::Unknown, key, Reason::NoSchema)
}

fn computed(resource: &Resource, key: &Key, name: &str, unknown: Value, is_surely_unknown: bool) -> Value {
    let evaluation = resource.frame.evaluation;
    due_to(evaluation, unknown, Trait::Unknown, &resource.block.span, || {
        let is_created =
            resource.block.address.category == Category::Resource && evaluation.objects().blind_spot().is_none();
        let reason = if is_created && is_surely_unknown { Reason::SetByApply } else { Reason::OnlyProviderKnows };
        (format!("{}.{name}", resource.address(key)), reason)
    })
}

fn with_computed(resource: &Resource, key: &Key, configured: Value, prior: Option<Value>, schema: &Schema) -> Value {
    let is_built_in = resource.block.address.resource_type == BUILT_IN_RESOURCE;
    let mut update = prior.map(|prior| (ignoring_changes(resource.block, configured.clone(), &prior), prior));
    // A new trigger replaces the instance, which then follows the configuration alone.
    update.take_if(|(own, prior)| is_built_in && !is_equal(own.get("triggers_replace"), prior.get("triggers_replace")));
    let (configured, prior) = update.map_or((configured, None), |(own, prior)| (own, Some(prior)));
    let (bare, bare_prior) = (configured.clone().unmark_deep().0, prior.clone().map(|prior| prior.unmark_deep().0));
    let (input, earlier_input) = (bare.get("input"), bare_prior.as_ref().and_then(|prior| prior.get("input")));
    let is_unchanged = !is_built_in && bare_prior.as_ref().is_some_and(|prior| describes(&bare, prior, schema));
    let blank = unknown_where_computed(&configured, schema);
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
            _ => blank.get(name).unwrap_or(&Value::NULL).clone(),
        };
        // A provider may work out any other attribute while it plans.
        (name.clone(), computed(resource, key, name, value, is_built_in || (name == "id" && prior.is_none())))
    });
    Value::object(attributes)
}

fn unknown_where_computed(configured: &Value, schema: &Schema) -> Value {
    configured.rewrite(|path, value| match schema.locate(&path.0) {
        Spot::Field(field) if value.is_null() && field.is_computed => {
            Visit::Replace(Value::unknown(field.ty.without_optional()))
        }
        Spot::Field(field) if field.objects().is_some() => Visit::Enter,
        Spot::Object(_) => Visit::Enter,
        _ => Visit::Keep,
    })
}

fn is_equal(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a.clone().unmark_deep().0.equals(&b.clone().unmark_deep().0) == Some(true))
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
