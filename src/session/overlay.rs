//! The session's declarations, which lie over the folder's.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::config::{Address, Declaration, Module, Variable, locals_in};
use crate::diagnostic::{Diagnostic, Span};
use crate::resolve::cycle_error;
use crate::syntax::Formula;
use crate::value::Value;

/// What the session has entered for one address.
#[derive(Clone, Default)]
pub struct Entered {
    pub declaration: Option<Declaration>,
    /// The block, if it was declared as one.
    pub block: Option<Span>,
    /// For a variable, the value given by `var.x = …`.
    pub value: Option<(Value, Span)>,
}

#[derive(Default)]
pub struct Overlay {
    pub entered: BTreeMap<Address, Entered>,
    /// Every local that some local refers to. A new one that is not among them closes no cycle.
    mentioned: OnceCell<HashSet<Address>>,
}

impl Overlay {
    /// Replaces what is entered for an address, and returns what was before.
    pub fn set(&mut self, address: &Address, entered: Option<Entered>) -> Option<Entered> {
        let Some(entered) = entered else {
            // The folder's own local shows again, and may mention others.
            self.mentioned.take();
            return self.entered.remove(address);
        };
        if let (Some(Declaration::Local(formula)), Some(mentioned)) = (&entered.declaration, self.mentioned.get_mut()) {
            mentioned.extend(locals_in(formula));
        }
        self.entered.insert(address.clone(), entered)
    }

    /// The declaration in force: the session's, the folder's, or the one that a value implies.
    pub fn declaration(&self, address: &Address, folder: &Module) -> Option<Declaration> {
        let Entered { declaration, value, .. } = self.entered.get(address).cloned().unwrap_or_default();
        let implied = || Variable::named(address.name.clone(), value.as_ref()?.1.clone()).ok();
        declaration
            .or_else(|| folder.declarations.get(address).cloned())
            .or_else(|| Some(Declaration::Variable(Rc::new(implied()?))))
    }

    /// A new reading of the folder's module, with the session's declarations in it.
    pub fn laid_over(&mut self, folder: &Rc<Module>) -> Rc<Module> {
        self.mentioned.take();
        let mut merged = folder.clone();
        for address in self.entered.keys() {
            let declaration = self.declaration(address, folder);
            Rc::make_mut(&mut merged)
                .declarations
                .extend(declaration.map(|declaration| (address.clone(), declaration)));
        }
        merged
    }

    /// Fails if any of these leads to a cycle of locals.
    pub fn check_cycles(&self, module: &Module, changed: &[Address]) -> Result<(), Diagnostic> {
        let formula = |address: &Address| match module.declarations.get(address) {
            Some(Declaration::Local(formula)) => Some(formula),
            _ => None,
        };
        let needs = |address: &Address| formula(address).map(locals_in).unwrap_or_default();
        let mentioned = self.mentioned.get_or_init(|| module.declarations.keys().flat_map(needs).collect());
        // For each local reached, its position on the path while it is there.
        let mut positions: HashMap<Address, Option<usize>> = HashMap::default();
        let mut path: Vec<(Option<Address>, Vec<Address>)> =
            vec![(None, changed.iter().filter(|address| mentioned.contains(address)).cloned().collect())];
        while let Some((current, unvisited)) = path.last_mut() {
            let Some(next) = unvisited.pop() else {
                positions.extend(current.take().map(|done| (done, None)));
                path.pop();
                continue;
            };
            match positions.get(&next) {
                Some(Some(start)) => {
                    let links = path[*start..].iter().filter_map(|(address, _)| address.as_ref());
                    return Err(cycle_error(
                        links.map(|link| (link.to_string(), formula(link).map(Formula::span))).collect(),
                    ));
                }
                Some(None) => {}
                None => {
                    positions.insert(next.clone(), Some(path.len()));
                    path.push((Some(next.clone()), needs(&next)));
                }
            }
        }
        Ok(())
    }
}
