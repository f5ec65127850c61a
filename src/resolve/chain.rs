//! Long chains of locals.

use std::rc::Rc;

use foldhash::HashSet;

use super::Evaluation;
use super::graph::State;
use super::instance::Instance;
use crate::config::{Address, Declaration, locals_in};
use crate::diagnostic::Errors;
use crate::syntax::Formula;

/// Once references run deep, computes the locals behind a formula from the far end, which
/// takes no stack. It changes no answer: whatever it leaves, recursion still finds.
#[inline(never)]
pub fn resolve_from_far_end(evaluation: &Evaluation, instance: &Rc<Instance>, formula: &Formula) -> Result<(), Errors> {
    const DEEP: usize = 16;
    // A trace must see each value where it is used.
    if evaluation.memo.depth() != DEEP || evaluation.trace().is_some() {
        return Ok(());
    }
    let module = instance.module();
    let is_wanted = |local: &Address| {
        instance.values.borrow().get(local).is_none_or(|node| matches!(*node.state.borrow(), State::Stale))
    };
    let needs = |formula: &Formula| {
        let found = locals_in(formula).into_iter().filter(is_wanted);
        found.filter_map(|local| module.declarations.get_key_value(&local)).map(|local| (local, false))
    };
    let (mut waiting, mut seen): (Vec<_>, HashSet<&Address>) = (needs(formula).collect(), HashSet::default());
    while let Some(((address, declaration), is_ready)) = waiting.pop() {
        match declaration {
            Declaration::Local(formula) if !is_ready && seen.insert(address) => {
                waiting.push(((address, declaration), true));
                waiting.extend(needs(formula));
            }
            _ if is_ready
                && let Some(fatal) =
                    evaluation.value(instance, address, declaration).err().filter(Errors::is_fatal) =>
            {
                return Err(fatal);
            }
            _ => {}
        }
    }
    Ok(())
}
