//! What a resource's `lifecycle` and provisioners, and the module's imports, mean for a change to it.

use super::shapes::is_same;
use super::state::{Action, Changes, State, instances_of};
use crate::config::{Address, FullAddress, Key, Module, Repeatable, flag};
use crate::diagnostic::{Code, Diagnostic};
use crate::objects::Request;
use crate::syntax::{AccessKind, Block, Formula};

/// Whether something in `replace_triggered_by` changes.
pub fn is_triggered(request: &Request, before: &State, after: &Changes) -> bool {
    let Some(triggers) = request.block.lifecycle().and_then(|body| body.formula("replace_triggered_by")) else {
        return false;
    };
    triggers.expr.references().into_iter().any(|trigger| {
        let Some((address, taken)) = Address::of_reference(trigger) else { return false };
        let key = trigger.steps.get(taken).and_then(|step| match &step.kind {
            AccessKind::Index(key) => {
                Key::of(&request.site.evaluate(&Formula::new(key.clone(), &triggers.source)).ok()?)
            }
            _ => None,
        });
        let attribute = trigger.part(taken + usize::from(key.is_some()));
        let instances = instances_of(after, &request.address.module, &address);
        instances.filter(|(other, _)| key.iter().all(|key| *key == other.key)).any(|(other, (action, object))| {
            let differs =
                |name| !is_same(object.value.get(name), before.get(other).and_then(|old| old.value.get(name)));
            matches!(action, Action::Update | Action::Replace) && attribute.is_none_or(|name| differs(name))
        })
    })
}

/// Fails if an instance of this block may not be destroyed.
pub fn check_destruction(instance: &FullAddress, block: &Repeatable) -> Result<(), Diagnostic> {
    if !block.lifecycle().is_some_and(|lifecycle| matches!(flag(lifecycle, "prevent_destroy"), Ok(Some(true)))) {
        return Ok(());
    }
    let summary = format!("{instance} would be destroyed, but has `prevent_destroy`");
    Err(Diagnostic::error(Code::Declaration, summary).at(block.span.clone()))
}

pub fn is_imported(root: &Module, instance: &FullAddress) -> bool {
    let imports = root.blocks.iter().filter(|block| block.kind == "import");
    let mut targets =
        imports.filter_map(|block| FullAddress::of_reference(block.body.formula("to")?.expr.as_reference()?));
    // A key that is computed is not part of the address.
    targets.any(|(to, rest)| {
        to == *instance || (!rest.is_empty() && to.module == instance.module && to.address == instance.address)
    })
}

/// The provisioners that run when an instance is created, and whose failure would be the apply's.
pub fn decisive_provisioners(block: &Repeatable) -> impl Iterator<Item = &Block> {
    block.meta.blocks_of("provisioner").filter(|provisioner| {
        let says = |name: &str, word: &str| {
            provisioner.body.formula(name).and_then(|set| set.expr.name()).is_some_and(|set| set == word)
        };
        !says("when", "destroy") && !says("on_failure", "continue")
    })
}
