//! Searches what a formula depends on for a resource that is to change.

use std::rc::Rc;

use foldhash::HashSet;

use super::lost::{has_lost_instances, has_lost_objects};
use crate::config::{Address, Category, Declaration, FullAddress, ModulePath, Repeatable};
use crate::diagnostic::Errors;
use crate::limits;
use crate::objects::{Action, Objects, SavedPlan};
use crate::resolve::Evaluation;
use crate::resolve::graph::Dependency;
use crate::resolve::instance::{Expansion, Instance};
use crate::syntax::{Access, Formula};
use crate::value::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Direct,
    /// A resource that is named stands for itself. Anything else stands for all that it depends on.
    ThroughValues,
    Everything,
}

/// The calls that lead to the data source's own module, and whether the resources there count.
#[derive(Clone, Copy)]
pub enum Home<'a> {
    Searched(&'a [Text]),
    Skipped(&'a [Text]),
}

pub struct Search<'a> {
    evaluation: &'a Evaluation,
    home: Home<'a>,
    seen: HashSet<(ModulePath, Address)>,
    seen_settings: HashSet<(ModulePath, Text)>,
}

impl<'a> Search<'a> {
    pub fn new(evaluation: &'a Evaluation, home: Home<'a>) -> Self {
        Self { evaluation, home, seen: HashSet::default(), seen_settings: HashSet::default() }
    }

    pub fn formula(&mut self, instance: &Rc<Instance>, formula: &Formula, reach: Reach) -> Result<bool, Errors> {
        any(formula.expr.references(), |reference| {
            let Some((address, taken)) = Address::of_reference(reference) else { return Ok(false) };
            // After a computed key, no output can be told without evaluating it.
            let output = reference.steps[taken..].iter().find(|step| step.literal_key().is_none());
            let output = output.and_then(Access::attribute).filter(|_| address.category == Category::Module);
            match (address.category, reach) {
                (Category::Resource, Reach::Direct | Reach::ThroughValues) => self.has_changes(instance, &address),
                (Category::Module, Reach::Direct) if output.is_none() => self.named_by_call(instance, &address),
                (_, Reach::Direct) | (Category::Data, Reach::ThroughValues) => Ok(false),
                _ if let Some(name) = output => {
                    self.in_children(instance, &address, Some(Address::new(Category::Output, name.clone())))
                }
                _ => self.upstream(instance, &address),
            }
        })
    }

    /// Whether this declaration, or anything that it depends on, is a resource that is to change.
    fn upstream(&mut self, instance: &Rc<Instance>, address: &Address) -> Result<bool, Errors> {
        if !self.seen.insert((instance.path.clone(), address.clone())) {
            return Ok(false);
        }
        // Formulas are read here without being evaluated, so no node stands for them.
        self.evaluation.memo.depend_on(Dependency::Anything);
        if self.calls_around(instance)? {
            return Ok(true);
        }
        let module = instance.module();
        let (place, formulas) = match (module.declarations.get(address), &instance.caller, instance.parent()) {
            (Some(Declaration::Local(formula)), ..) => (instance.clone(), vec![formula]),
            (Some(Declaration::Output(output)), ..) => {
                (instance.clone(), [&output.value].into_iter().chain(&output.depends_on).collect())
            }
            (Some(Declaration::Variable(_)), Some(caller), Some(parent)) => {
                (parent, caller.call.argument(&address.name).into_iter().collect())
            }
            (Some(Declaration::Resource(block) | Declaration::Module(block)), ..) => {
                let has_changes = match address.category {
                    Category::Resource => self.has_changes(instance, address)?,
                    Category::Module => self.in_children(instance, address, None)?,
                    _ => false,
                };
                if has_changes {
                    return Ok(true);
                }
                (instance.clone(), formulas(block).collect())
            }
            _ => return Ok(false),
        };
        limits::with_stack(|| any(formulas, |formula| self.formula(&place, formula, Reach::Everything)))
    }

    /// All that is in a module depends on what the `count`, `for_each` and `depends_on` of the calls to it name.
    pub fn calls_around(&mut self, instance: &Rc<Instance>) -> Result<bool, Errors> {
        let (Some(caller), Some(parent)) = (&instance.caller, instance.parent()) else { return Ok(false) };
        Ok(self.settings(&parent, &caller.call)? || self.calls_around(&parent)?)
    }

    /// A reference to a whole module stands for what the `depends_on` of its call names.
    fn named_by_call(&mut self, parent: &Rc<Instance>, call: &Address) -> Result<bool, Errors> {
        self.evaluation.memo.depend_on(Dependency::Anything);
        let module = parent.module();
        let Some(Declaration::Module(call)) = module.declarations.get(call) else { return Ok(false) };
        any(call.meta.formula("depends_on"), |list| self.formula(parent, list, Reach::Everything))
    }

    fn settings(&mut self, parent: &Rc<Instance>, call: &Repeatable) -> Result<bool, Errors> {
        if !self.seen_settings.insert((parent.path.clone(), call.address.name.clone())) {
            return Ok(false);
        }
        let settings = ["count", "for_each", "depends_on"].into_iter().filter_map(|name| call.meta.formula(name));
        limits::with_stack(|| any(settings, |formula| self.formula(parent, formula, Reach::Everything)))
    }

    /// Looks at one declaration, or else at all, in each instance of a module call.
    fn in_children(&mut self, parent: &Rc<Instance>, call: &Address, only: Option<Address>) -> Result<bool, Errors> {
        let module = parent.module();
        let Some(Declaration::Module(call)) = module.declarations.get(call) else { return Ok(false) };
        let children = match self.evaluation.children(parent, call) {
            Ok(children) if children.module.is_some() && matches!(children.expansion, Expansion::Known(_)) => children,
            Err(errors) if errors.is_fatal() => return Err(errors),
            _ => return Ok(true),
        };
        // An output that the module lacks stands for the whole of it.
        let only = only.filter(|output| children.module.iter().any(|module| module.declarations.contains_key(output)));
        let inside = |child: &Rc<Instance>| match &only {
            Some(address) => self.upstream(child, address),
            None => any(child.module().declarations.keys(), |address| self.upstream(child, address)),
        };
        Ok(any(&children.instances, inside)?
            || self.settings(parent, call)?
            || only.is_none() && has_lost_objects(self.evaluation, &parent.path, &call.address.name, &children)?)
    }

    /// True too if that cannot be told.
    fn has_changes(&self, instance: &Rc<Instance>, address: &Address) -> Result<bool, Errors> {
        let calls = instance.path.calls();
        match self.home {
            Home::Skipped(home) if home == calls => return Ok(false),
            Home::Searched(home) if home == calls => {}
            _ if has_lost_instances(self.evaluation, &calls)? => return Ok(true),
            _ => {}
        }
        let saved = self.evaluation.objects().saved_plan().map_or(&[][..], SavedPlan::actions);
        let order =
            |(found, _): &(FullAddress, Action)| (&found.module, &found.address).cmp(&(&instance.path, address));
        let saved =
            &saved[saved.partition_point(|row| order(row).is_lt())..saved.partition_point(|row| order(row).is_le())];
        if !saved.is_empty() {
            return Ok(saved.iter().any(|(_, action)| *action != Action::NoOp));
        }
        let module = instance.module();
        let Some(declaration) = module.declarations.get(address) else { return Ok(false) };
        match self.evaluation.value(instance, address, declaration) {
            Err(errors) if errors.is_fatal() => Err(errors),
            outcome => Ok(outcome.is_err() || !instance.unchanged.borrow().contains(address)),
        }
    }
}

pub fn formulas(block: &Repeatable) -> impl Iterator<Item = &Formula> {
    let arguments = block.content.all_arguments().into_iter().chain(block.meta.all_arguments());
    arguments.map(|argument| &argument.value)
}

pub fn any<T>(items: impl IntoIterator<Item = T>, test: impl FnMut(T) -> Result<bool, Errors>) -> Result<bool, Errors> {
    items.into_iter().map(test).find(|verdict| !matches!(verdict, Ok(false))).unwrap_or(Ok(false))
}
