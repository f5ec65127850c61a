//! The session's declarations, which lie over the folder's.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::config::{Address, Category, Declaration, Module, Variable, locals_in};
use crate::diagnostic::{Diagnostic, Span};
use crate::resolve::{Assigned, cycle_error};
use crate::syntax::Formula;
use crate::value::Value;

/// What the session says about one address.
#[derive(Clone, Default)]
pub struct Said {
    pub declaration: Option<Declaration>,
    /// The block, if it was declared as one.
    pub block: Option<Span>,
    /// For a variable, the value given by `var.x = …`.
    pub value: Option<(Value, Span)>,
}

pub struct Overlay {
    folder: Rc<Module>,
    pub said: BTreeMap<Address, Said>,
    /// The folder's module with the session's declarations in it.
    pub merged: Rc<Module>,
    pub assigned: Rc<Assigned>,
    /// Every local that some local refers to. A new one that is not among them closes no cycle.
    mentioned: OnceCell<HashSet<Address>>,
}

impl Overlay {
    pub fn new(folder: Rc<Module>) -> Self {
        Self {
            merged: folder.clone(),
            folder,
            said: BTreeMap::new(),
            assigned: Rc::default(),
            mentioned: OnceCell::new(),
        }
    }

    /// The same declarations over another reading of the folder.
    pub fn moved_onto(&self, folder: Rc<Module>) -> Self {
        let mut moved = Self::new(folder);
        self.said.iter().for_each(|(address, said)| drop(moved.set(address, Some(said.clone()))));
        moved
    }

    /// Replaces what the session says about an address, and returns what it said before.
    pub fn set(&mut self, address: &Address, said: Option<Said>) -> Option<Said> {
        let Said { declaration, value, .. } = said.clone().unwrap_or_default();
        let implied = || {
            Variable::named(address.name.clone(), value.as_ref()?.1.clone())
                .ok()
                .map(Rc::new)
                .map(Declaration::Variable)
        };
        let declaration = declaration.or_else(|| self.folder.declarations.get(address).cloned()).or_else(implied);
        match (&declaration, &value, self.mentioned.get_mut()) {
            (Some(Declaration::Local(formula)), _, Some(mentioned)) => mentioned.extend(locals_in(formula)),
            (Some(Declaration::Variable(variable)), Some((_, span)), _) if variable.is_secret() => span.conceal(),
            _ => {}
        }
        let declarations = &mut Rc::make_mut(&mut self.merged).declarations;
        match declaration {
            Some(declaration) => declarations.insert(address.clone(), declaration),
            None => declarations.remove(address),
        };
        if address.category == Category::Variable {
            match value {
                Some(value) => Rc::make_mut(&mut self.assigned).insert(address.name.clone(), value),
                None => Rc::make_mut(&mut self.assigned).remove(&address.name),
            };
        }
        match said {
            Some(said) => self.said.insert(address.clone(), said),
            None => self.said.remove(address),
        }
    }

    fn formula(&self, address: &Address) -> Option<&Formula> {
        if let Some(Declaration::Local(formula)) = self.merged.declarations.get(address) { Some(formula) } else { None }
    }

    /// Fails if any of these leads to a cycle of locals.
    pub fn check_cycles(&self, changed: &[Address]) -> Result<(), Diagnostic> {
        let needs = |address: &Address| self.formula(address).map(locals_in).unwrap_or_default();
        let mentioned = self.mentioned.get_or_init(|| self.merged.declarations.keys().flat_map(needs).collect());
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
                        links.map(|link| (link.to_string(), self.formula(link).map(Formula::span))).collect(),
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
