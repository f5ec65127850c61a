//! What a plan asks of `replace_triggered_by`, once the resource has an instance.

use crate::config::{Address, Repeatable};
use crate::resolve::{Frame, expand};
use crate::syntax::{Access, AccessKind};
use crate::validate::written::{Outcome, items, refuse};

pub fn check(frame: &Frame, resource: &Repeatable) -> Outcome {
    let triggers = resource.lifecycle().and_then(|lifecycle| items(lifecycle.formula("replace_triggered_by")?));
    let Some(triggers) = triggers.filter(|triggers| !triggers.is_empty()) else { return Ok(()) };
    let instances = expand(frame, resource)?;
    let Some(each) = instances.instances().first() else { return Ok(()) };
    let is_plain = |step: &Access| match &step.kind {
        AccessKind::Attribute(_) => true,
        AccessKind::Index(key) => key.literal().is_some() || key.is_reference(),
        AccessKind::Splat(_) => false,
    };
    triggers.iter().try_for_each(|trigger| {
        let Some(reference) = trigger.expr.as_reference().filter(|found| found.steps.iter().all(is_plain)) else {
            return refuse(
                trigger.span(),
                "`replace_triggered_by` takes plain references, whose keys are not computed",
            );
        };
        match Address::of_reference(reference) {
            Some((address, _)) if frame.instance.module().declarations.contains_key(&address) => Ok(()),
            _ => frame.for_instance(each).resolve_references(trigger),
        }
    })
}
