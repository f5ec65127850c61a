//! Where the stored objects are once a plan has applied every move.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Evaluation;
use super::frame::Frame;
use super::instance::{Each, Instance};
use super::sources::child_module;
use crate::config::moves::{ModulesByCalls, Moves};
use crate::config::{Category, Declaration, FullAddress, Repeatable};
use crate::diagnostic::{Diagnostic, Errors};
use crate::limits;
use crate::objects::Objects;
use crate::value::Text;

pub struct Moved {
    /// The address in the state of each stored instance, by the address that it has now.
    pub sources: BTreeMap<FullAddress, FullAddress>,
    /// Those that hold a stored instance, before or after a move.
    modules: ModulesByCalls,
}

impl Moved {
    pub(super) fn of(evaluation: &Evaluation) -> Result<Self, Errors> {
        let stored = evaluation.inputs.objects.addresses()?;
        // A module's warnings are for those who read it.
        let quiet = evaluation.with(|inputs| inputs.warnings = Rc::default());
        let occupied = stored.iter().map(|instance| instance.module.calls()).collect();
        let mut search = Search { evaluation: &quiet, occupied, modules: ModulesByCalls::new() };
        if !stored.is_empty() {
            search.visit(&quiet.root, false)?;
        }
        let destinations = Moves::read(search.modules.clone())?.apply(&stored)?;
        Ok(Self { sources: destinations.into_iter().zip(stored).collect(), modules: search.modules })
    }

    /// Whether any instance of the resource is stored. The address has no key.
    pub fn has_resource(&self, resource: &FullAddress) -> bool {
        let next = self.sources.range(resource..).next();
        next.is_some_and(|(next, _)| (&next.module, &next.address) == (&resource.module, &resource.address))
    }

    /// The block for a stored instance's resource, even if that block no longer makes the instance.
    pub fn block(&self, instance: &FullAddress) -> Option<&Repeatable> {
        match self.modules.get(&instance.module.calls())?.declarations.get(&instance.address)? {
            Declaration::Resource(block) => Some(block),
            _ => None,
        }
    }
}

/// Finds the modules whose blocks can move a stored object, and reads no others.
struct Search<'a> {
    evaluation: &'a Evaluation,
    /// The calls that lead to each module with stored objects.
    occupied: BTreeSet<Vec<Text>>,
    modules: ModulesByCalls,
}

impl Search<'_> {
    fn visit(&mut self, instance: &Rc<Instance>, is_under_moves: bool) -> Result<(), Errors> {
        let (module, calls) = (instance.module(), instance.path.calls());
        let is_under_moves = is_under_moves || module.blocks.iter().any(|block| block.kind == "moved");
        for (address, declaration) in module.all(Category::Module) {
            let Declaration::Module(call) = declaration else { continue };
            let inner = [&calls[..], std::slice::from_ref(&address.name)].concat();
            let next_occupied = self.occupied.range(inner.clone()..).next();
            if !is_under_moves && !next_occupied.is_some_and(|calls| calls.starts_with(&inner)) {
                continue;
            }
            limits::spend(limits::STEPS_PER_MODULE_CALL).map_err(Diagnostic::from)?;
            match child_module(&Frame::new(self.evaluation, instance), call) {
                Ok(Some(child)) => {
                    limits::with_stack(|| self.visit(&instance.child(call, &child, Each::SINGLE), is_under_moves))?
                }
                Err(errors) if errors.is_fatal() => return Err(errors),
                // A broken call fails the questions that read it.
                _ => {}
            }
        }
        self.modules.insert(calls, module);
        Ok(())
    }
}
