//! Things filed by address, so that all which lie under an address can be found or moved at once.

use std::collections::BTreeMap;

use crate::config::address::{Address, Category, Key};

/// One step of an address. A name leads to a whole resource or module call, and the key after it to an instance.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Name(Address),
    Key(Key),
    AnyKey,
}

#[derive(Default)]
pub struct Tree {
    /// Positions in a list that the owner keeps.
    items: Vec<usize>,
    branches: BTreeMap<Step, Tree>,
}

impl Tree {
    pub fn insert(&mut self, path: &[Step], item: usize) {
        self.grow(path).items.push(item);
    }

    /// Each item whose path is the start of this one or all of it, with the length of its path.
    pub fn along(&self, path: &[Step]) -> Vec<(usize, usize)> {
        let (mut found, mut level) = (Vec::new(), vec![self]);
        for (position, step) in path.iter().enumerate() {
            level = level.into_iter().flat_map(|tree| tree.matching(step)).map(|(_, branch)| branch).collect();
            found.extend(level.iter().flat_map(|tree| &tree.items).map(|item| (*item, position + 1)));
        }
        found
    }

    /// The paths that lead somewhere and fit this pattern.
    pub fn paths(&self, pattern: &[Step]) -> Vec<Vec<Step>> {
        let Some((first, rest)) = pattern.split_first() else { return vec![Vec::new()] };
        let inside = |(step, branch): (&Step, &Tree)| {
            branch
                .paths(rest)
                .into_iter()
                .map(|path| [step.clone()].into_iter().chain(path).collect())
                .collect::<Vec<_>>()
        };
        self.matching(first).into_iter().flat_map(inside).collect()
    }

    pub fn visit(&self, path: &mut Vec<Step>, visitor: &mut impl FnMut(&[Step], usize)) {
        self.items.iter().for_each(|item| visitor(path, *item));
        for (step, branch) in &self.branches {
            path.push(step.clone());
            branch.visit(path, visitor);
            path.pop();
        }
    }

    /// Moves a resource, or one instance of it, unless something is there already.
    pub fn move_resource(&mut self, from: &[Step], to: &[Step]) {
        let is_occupied = to.iter().try_fold(&*self, |tree, step| tree.branches.get(step)).is_some();
        if !is_occupied && let Some(moving) = self.take(from) {
            *self.grow(to) = moving;
        }
    }

    /// Moves each module instance at or under `from`, but for those whose destination has resources of its own.
    pub fn move_modules(&mut self, from: &[Step], to: &[Step]) {
        let Some(moving) = self.take(from) else { return };
        let staying = self.grow(to).admit(moving);
        if !staying.is_empty() {
            self.grow(from).admit(staying);
        }
    }

    /// Gives back what it has no room for.
    fn admit(&mut self, newcomer: Tree) -> Tree {
        let is_resource = |step: &Step| matches!(step, Step::Name(name) if name.category != Category::Module);
        let (is_occupied, mut refused) =
            (!self.items.is_empty() || self.branches.keys().any(is_resource), Tree::default());
        if is_occupied { &mut refused } else { &mut *self }.items = newcomer.items;
        for (step, branch) in newcomer.branches {
            if is_resource(&step) {
                if is_occupied { &mut refused } else { &mut *self }.branches.insert(step, branch);
            } else {
                let rest = self.branches.entry(step.clone()).or_default().admit(branch);
                refused.branches.extend((!rest.is_empty()).then_some((step, rest)));
            }
        }
        refused
    }

    fn matching(&self, step: &Step) -> Vec<(&Step, &Tree)> {
        match step {
            Step::Name(_) => self.branches.get_key_value(step).into_iter().collect(),
            Step::Key(_) => {
                [step, &Step::AnyKey].into_iter().filter_map(|key| self.branches.get_key_value(key)).collect()
            }
            Step::AnyKey => self.branches.iter().collect(),
        }
    }

    fn grow(&mut self, path: &[Step]) -> &mut Tree {
        path.iter().fold(self, |tree, step| tree.branches.entry(step.clone()).or_default())
    }

    /// Leaves no empty branch behind.
    fn take(&mut self, path: &[Step]) -> Option<Tree> {
        let Some((first, rest)) = path.split_first() else { return Some(std::mem::take(self)) };
        let branch = self.branches.get_mut(first)?;
        let taken = branch.take(rest);
        if branch.is_empty() {
            self.branches.remove(first);
        }
        taken
    }

    fn is_empty(&self) -> bool {
        self.items.is_empty() && self.branches.is_empty()
    }
}
