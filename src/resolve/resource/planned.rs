//! Resource instances as the configuration describes them.

use super::computed::{self, Planned};
use super::ignored::with_ignored_marks;
use super::lost::is_current;
use super::prior::{self, Prior};
use super::{Resource, data, saved};
use crate::config::{Category, Condition, Key};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::limits;
use crate::objects::Objects;
use crate::resolve::conditions::enforce;
use crate::resolve::expansion::{expand, gather};
use crate::resolve::frame::Frame;
use crate::resolve::instance::{Each, Expansion};
use crate::value::{Text, Value};

pub fn whole(resource: &Resource) -> Result<Value, Errors> {
    let Resource { frame, block, .. } = resource;
    frame.instance.unchanged.borrow_mut().remove(&block.address);
    resource.frame.follow(resource.block.meta.formula("depends_on"))?;
    let instances = match expand(&resource.frame, resource.block)? {
        Expansion::Known(instances) => instances,
        Expansion::Unknown(whole) => return Ok(whole),
    };
    let (mut planned, mut errors) = (Vec::with_capacity(instances.len()), Errors::default());
    let mut has_changes = false;
    for each in instances.iter() {
        match instance(resource, each) {
            Ok(one) => {
                has_changes |= one.has_changes;
                planned.push((each.key.clone(), one.object));
            }
            Err(more) if more.is_fatal() => return Err(more),
            // A mistake that several instances share is reported for the first.
            Err(mut more) => {
                more.0.retain(|new| !errors.0.iter().any(|earlier| earlier.span() == new.span()));
                errors.add(more);
            }
        }
    }
    let planned = errors.or(planned)?;
    if !has_changes && block.address.category == Category::Resource && !loses_instances(resource, &instances)? {
        frame.instance.unchanged.borrow_mut().insert(block.address.clone());
    }
    Ok(gather(&resource.block.repetition, planned)?)
}

/// For a resource whose planned instances are all in the state.
fn loses_instances(resource: &Resource, planned: &[Each]) -> Result<bool, Errors> {
    let evaluation = resource.frame.evaluation;
    let (moved, first) = (evaluation.moved()?, resource.address(&Key::Single));
    let stored = moved.sources.range(&first..);
    let stored =
        stored.take_while(|(instance, _)| instance.module == first.module && instance.address == first.address);
    let has_more = stored.clone().count() > planned.len();
    Ok(has_more && stored.filter(|(_, source)| is_current(evaluation, source)).count() > planned.len())
}

pub fn instance(resource: &Resource, each: &Each) -> Result<Planned, Errors> {
    limits::spend(1).map_err(Diagnostic::from)?;
    let frame = resource.frame.for_instance(each);
    enforce_lifecycle(resource, &frame, "precondition")?;
    let configured = resource.configured(each)?;
    let plan = frame.evaluation.objects().saved_plan().filter(|_| !each.is_stand_in);
    let (object, has_changes) =
        match plan.map_or(Ok(None), |plan| saved::object(resource, plan, each, Some(&configured)))? {
            // Without its arguments, no source reads it again.
            Some(saved) => (resource.complete(each, saved, None)?, true),
            None => {
                let Planned { object, has_changes } = foreseen(resource, &frame, &configured)?;
                (resource.complete(each, object, Some(&configured))?, has_changes)
            }
        };
    let own = [(Text::from("self"), object.clone())];
    enforce_lifecycle(resource, &Frame { extras: &own, ..frame.clone() }, "postcondition")?;
    Ok(Planned { object, has_changes })
}

/// What the configuration and the state say of the frame's instance.
fn foreseen(resource: &Resource, frame: &Frame, configured: &Value) -> Result<Planned, Errors> {
    let key = &frame.each.key;
    if frame.each.is_stand_in {
        return Ok(computed::object(resource, key, configured, None));
    }
    if let Some(object) = data::as_last_read(resource, key, configured)? {
        return Ok(Planned { object, has_changes: false });
    }
    let Prior { existing, continued } = prior::find(resource, frame)?;
    let marked = existing.map(|old| with_ignored_marks(resource.block, configured, &old, resource.schema.is_some()));
    Ok(computed::object(resource, key, marked.as_ref().unwrap_or(configured), continued.as_ref()))
}

fn enforce_lifecycle(resource: &Resource, frame: &Frame, kind: &str) -> Result<(), Errors> {
    let conditions: Vec<Condition> =
        resource.block.lifecycle().into_iter().flat_map(|body| Condition::all(body, kind)).collect();
    enforce(frame, &resource.block.address, &conditions, &|message| {
        Diagnostic::error(
            Code::Condition,
            format!("{} has a failed {kind}: {message}", resource.address(&frame.each.key)),
        )
    })
}
