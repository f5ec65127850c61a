//! Whether a data source waits for the apply, because a resource that it depends on is to change.

use std::rc::Rc;

use super::lost::{instances_along, kept};
use super::upstream::{Home, Reach, Search, any, formulas};
use crate::config::{Address, Category, Condition, Key, ModulePath, Repeatable};
use crate::diagnostic::Errors;
use crate::resolve::Evaluation;
use crate::resolve::frame::Frame;
use crate::resolve::instance::Instance;
use crate::syntax::Formula;
use crate::value::Text;

/// A reference counts only if it is direct, unless the block has conditions. Its `depends_on` also reaches through
/// modules and named values, and that of a module around it through resources too.
pub fn is_deferred(frame: &Frame, block: &Repeatable) -> Result<bool, Errors> {
    let (evaluation, instance) = (frame.evaluation, frame.instance);
    Ok(waits(evaluation, instance, block)?
        || is_in_waiting_call(evaluation, instance)?
        || some_instance_waits_beyond(evaluation, &instance.path, block)?)
}

fn is_in_waiting_call(evaluation: &Evaluation, instance: &Rc<Instance>) -> Result<bool, Errors> {
    let ancestors = std::iter::successors(Some(instance.clone()), |instance| instance.parent());
    any(ancestors, |instance| match (&instance.caller, instance.parent()) {
        (Some(caller), Some(parent)) if caller.call.meta.formula("depends_on").is_some() => {
            waits(evaluation, &parent, &caller.call)
        }
        _ => Ok(false),
    })
}

/// Terraform tells the instances of a module apart only for the resources beside the data source. So what one instance
/// waits for in another module, all wait for.
fn some_instance_waits_beyond(evaluation: &Evaluation, path: &ModulePath, block: &Repeatable) -> Result<bool, Errors> {
    if path.0.iter().all(|(_, key)| *key == Key::Single) {
        return Ok(false);
    }
    let calls = path.calls();
    let resource_type = format!("{}/{}", calls.join("/"), block.address.resource_type).into();
    kept(evaluation, &evaluation.root, &Address { resource_type, ..block.address.clone() }, || {
        any(instances_along(evaluation, &calls)?, |instance| {
            Ok(search(evaluation, &instance, block, Home::Skipped(&calls))?
                || is_in_waiting_call(evaluation, &instance)?)
        })
    })
}

/// The verdict on one data source or call is kept, as all its instances share it.
fn waits(evaluation: &Evaluation, instance: &Rc<Instance>, block: &Repeatable) -> Result<bool, Errors> {
    kept(evaluation, instance, &block.address, || {
        // A call's data sources are not in the module that makes it.
        let inner = (block.address.category == Category::Module).then(|| block.address.name.clone());
        let calls: Vec<Text> = instance.path.calls().into_iter().chain(inner).collect();
        search(evaluation, instance, block, Home::Searched(&calls))
    })
}

fn search(evaluation: &Evaluation, instance: &Rc<Instance>, block: &Repeatable, home: Home) -> Result<bool, Errors> {
    let has_conditions = ["precondition", "postcondition"]
        .iter()
        .any(|kind| block.lifecycle().is_some_and(|lifecycle| Condition::all(lifecycle, kind).next().is_some()));
    let is_call = block.address.category == Category::Module;
    let reach = |formula: &Formula| {
        let is_explicit = block.meta.formula("depends_on").is_some_and(|list| Rc::ptr_eq(&list.expr, &formula.expr));
        match (is_call, is_explicit) {
            _ if has_conditions => Some(Reach::Everything),
            (true, true) => Some(Reach::Everything),
            (true, false) => None,
            (false, true) => Some(Reach::ThroughValues),
            (false, false) => Some(Reach::Direct),
        }
    };
    let mut search = Search::new(evaluation, home);
    Ok(any(formulas(block), |formula| {
        reach(formula).map_or(Ok(false), |reach| search.formula(instance, formula, reach))
    })? || has_conditions && search.calls_around(instance)?)
}
