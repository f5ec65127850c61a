//! Values that the user puts in the place of attributes, outputs and locals. They beat every other source.

mod apply;
mod fitting;
mod patch;
mod target;

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

pub use apply::{assigned_local, assigned_output, with_assigned};
pub use target::Target;

use super::instance::{Each, Instance};
use crate::config::{Address, Category, FullAddress, Key, ModulePath};
use crate::syntax::Formula;
use crate::value::{Path, Text};

pub struct Assignment {
    /// A key that is left out stands for every instance.
    pub target: FullAddress,
    /// The part that is set. If it is empty, the value is an object of attributes, or the whole of a local.
    pub path: Path,
    pub formula: Formula,
    /// How many calls deep the module is in which the formula was entered.
    pub depth: usize,
    /// What `each` and `count` mean there.
    pub each: Each,
}

/// For each address within a module, those that name it, the oldest and weakest first.
#[derive(Clone, Default)]
pub struct Assignments(BTreeMap<Address, Vec<Rc<Assignment>>>);

/// Whether a key as it is written stands for this one.
pub fn key_covers(written: &Key, key: &Key) -> bool {
    *written == Key::Single || written == key
}

impl Assignment {
    pub fn is_in(&self, module: &ModulePath) -> bool {
        let (own, other) = (&self.target.module.0, &module.0);
        own.len() == other.len() && own.iter().zip(other.iter()).all(|(a, b)| a.0 == b.0 && key_covers(&a.1, &b.1))
    }

    /// Whether this leaves nothing of an earlier one to the same address.
    fn hides(&self, earlier: &Self) -> bool {
        self.is_in(&earlier.target.module)
            && key_covers(&self.target.key, &earlier.target.key)
            && earlier.path.0.starts_with(&self.path.0)
            && (!self.path.is_empty() || self.target.address.category == Category::Local)
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.target, self.path)
    }
}

impl Assignments {
    pub fn iter(&self) -> impl Iterator<Item = &Rc<Assignment>> {
        self.0.values().flatten()
    }

    pub fn add(&mut self, new: Assignment) {
        let all = self.naming(&new.target.address);
        all.retain(|earlier| !new.hides(earlier));
        all.push(Rc::new(new));
    }

    /// All that name this address, in whichever module.
    pub fn naming(&mut self, address: &Address) -> &mut Vec<Rc<Assignment>> {
        self.0.entry(address.clone()).or_default()
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&Assignment) -> bool) {
        self.0.values_mut().for_each(|all| all.retain(|assignment| is_kept(assignment)));
    }

    /// Those to any instance of a declaration in one module instance.
    pub fn to(&self, module: &ModulePath, address: &Address) -> impl Iterator<Item = &Rc<Assignment>> {
        self.0.get(address).into_iter().flatten().filter(move |assignment| assignment.is_in(module))
    }
}

/// Drops the values that an assignment to this target, or its removal, may change.
pub(super) fn invalidate(instance: &Instance, calls: &[(Text, Key)], address: &Address) {
    let Some(((name, _), deeper)) = calls.split_first() else {
        for child in instance.computed_children(address) {
            child.module().all(Category::Output).iter().for_each(|(output, _)| child.forget_value(output));
        }
        return instance.forget_value(address);
    };
    for child in instance.computed_children(&Address::new(Category::Module, name.clone())) {
        invalidate(&child, deeper, address);
    }
}
