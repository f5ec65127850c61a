//! The stored objects that a plan destroys because their block or their module instance is gone.

use std::rc::Rc;

use foldhash::HashSet;

use crate::config::{Address, Category, Declaration, FullAddress, Key, ModulePath};
use crate::diagnostic::Errors;
use crate::objects::Objects;
use crate::resolve::Evaluation;
use crate::resolve::instance::{Children, Computed, Instance};
use crate::value::{Text, Value};

/// Whether an object under this call has lost its instance of the call, or its block in the called module.
pub fn has_lost_objects(
    evaluation: &Evaluation,
    parent: &ModulePath,
    call: &Text,
    children: &Children,
) -> Result<bool, Errors> {
    any_under(evaluation, parent, call, |stored| {
        let (key, is_direct) = (&stored.module.0[parent.0.len()].1, stored.module.0.len() == parent.0.len() + 1);
        children.get(key).is_none_or(|child| is_direct && !child.module().declarations.contains_key(&stored.address))
    })
}

/// Whether the module that these calls lead to has objects in an instance that no longer exists.
pub fn has_lost_instances(evaluation: &Evaluation, calls: &[Text]) -> Result<bool, Errors> {
    let Some(first) = calls.first() else { return Ok(false) };
    kept(evaluation, &evaluation.root, &Address::new(Category::Module, format!("{}/", calls.join("/")).into()), || {
        let live: HashSet<_> = instances_along(evaluation, calls)?.iter().map(|found| found.path.clone()).collect();
        any_under(evaluation, &ModulePath::default(), first, |stored| {
            stored.module.0.iter().map(|(name, _)| name).eq(calls) && !live.contains(&stored.module)
        })
    })
}

/// Tests the resource instances that the state has under a call, once all has moved.
fn any_under(
    evaluation: &Evaluation,
    parent: &ModulePath,
    call: &Text,
    test: impl Fn(&FullAddress) -> bool,
) -> Result<bool, Errors> {
    let (moved, least) = (evaluation.moved()?, Address::new(Category::Variable, Text::new()));
    let is_under = |stored: &FullAddress| matches!(stored.module.0.strip_prefix(&*parent.0), Some([(name, _), ..]) if name == call);
    let from_first = moved.sources.range(parent.child(call.clone(), Key::Single).at(&least, &Key::Single)..);
    let mut under = from_first.take_while(|(stored, _)| is_under(stored));
    Ok(under.any(|(stored, source)| {
        stored.address.category == Category::Resource && test(stored) && is_current(evaluation, source)
    }))
}

/// Destroying a deposed object is no change to its resource.
pub fn is_current(evaluation: &Evaluation, source: &FullAddress) -> bool {
    !matches!(evaluation.objects().stored(source, None), Ok(None))
}

/// All instances of the module that these calls lead to. A call that is broken has none.
pub fn instances_along(evaluation: &Evaluation, calls: &[Text]) -> Result<Vec<Rc<Instance>>, Errors> {
    calls.iter().try_fold(vec![evaluation.root.clone()], |parents, name| {
        let (address, mut all) = (Address::new(Category::Module, name.clone()), Vec::new());
        for parent in parents {
            if let Some(Declaration::Module(call)) = parent.module().declarations.get(&address) {
                match evaluation.children(&parent, call) {
                    Ok(children) => all.extend(children.instances.iter().cloned()),
                    Err(errors) if errors.is_fatal() => return Err(errors),
                    Err(_) => {}
                }
            }
        }
        Ok(all)
    })
}

/// A verdict that is reached once. One that fails is true.
pub fn kept(
    evaluation: &Evaluation,
    instance: &Rc<Instance>,
    name: &Address,
    decide: impl FnOnce() -> Result<bool, Errors>,
) -> Result<bool, Errors> {
    match evaluation.memo.get_or_compute(&instance.deferrals, instance, name, || Ok(Computed::Value(decide()?.into())))
    {
        Err(errors) if errors.is_fatal() => Err(errors),
        verdict => Ok(!matches!(verdict, Ok(Computed::Value(Value::Bool(false))))),
    }
}
