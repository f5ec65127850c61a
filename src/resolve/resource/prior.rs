//! Which stored instance a planned one continues.

use super::Resource;
use crate::config::{Address, Category, Key};
use crate::diagnostic::{Diagnostic, Errors};
use crate::eval::Scope;
use crate::objects::{Objects, Stored};
use crate::resolve::frame::Frame;
use crate::syntax::{Formula, Reference};
use crate::value::Value;

/// The instance in the state, unless it is to be replaced. A data source is always read anew.
pub fn find(resource: &Resource, frame: &Frame) -> Result<Option<Value>, Errors> {
    let key = &frame.each.key;
    if resource.block.address.category != Category::Resource {
        return Ok(None);
    }
    let Some(stored) = stored(resource, key)?.filter(|stored| !stored.is_tainted) else { return Ok(None) };
    let triggers = resource.block.lifecycle().and_then(|lifecycle| lifecycle.formula("replace_triggered_by"));
    for trigger in triggers.iter().flat_map(|formula| formula.expr.references()) {
        let Some((address, steps)) = Address::of_reference(trigger) else { continue };
        let (planned, _) =
            frame.lookup(Reference { steps: &trigger.steps[..steps], ..trigger }, &resource.block.span)?;
        // A resource that exists and changes has something unknown in it.
        if !planned.is_wholly_known() && frame.evaluation.objects().keys(&frame.instance.path, &address)?.is_some() {
            return Ok(None);
        }
    }
    Ok(Some(resource.masked(key, stored.value)))
}

/// Looks under the instance's address, and then back along the module's `moved` blocks.
fn stored(resource: &Resource, key: &Key) -> Result<Option<Stored>, Diagnostic> {
    let (path, module) = (&resource.frame.instance.path, resource.frame.instance.module());
    let moves = || module.blocks.iter().filter(|block| block.kind == "moved");
    let (mut address, mut key) = (resource.block.address.clone(), key.clone());
    for _ in 0..=module.blocks.len() {
        // Adding or removing `count` moves the one instance by itresource.
        let twin = match &key {
            Key::Single => Key::Index(0),
            Key::Index(0) => Key::Single,
            other => other.clone(),
        };
        for key in [&key, &twin] {
            if let Some(stored) = resource.stored(&path.at(&address, key))? {
                return Ok(Some(stored));
            }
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

/// One end of a `moved` block, if it is a resource of the same module.
fn endpoint(formula: &Formula) -> Option<(Address, Key)> {
    let reference = formula.expr.as_reference()?;
    let (address, taken) =
        Address::of_reference(reference).filter(|(address, _)| address.category == Category::Resource)?;
    Some((address, reference.steps.get(taken).map_or(Some(Key::Single), |step| Key::of(step.literal_key()?))?))
}
