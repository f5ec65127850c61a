//! Where existing objects end up: the `moved` blocks of all modules, and the move that `count` implies.

mod order;
mod statement;
mod tree;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use statement::Move;
use statement::{address_of, steps_of};
use tree::Tree;

use super::address::Key;
use super::declaration::{Declaration, Repetition};
use super::module::Module;
use super::path::FullAddress;
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::value::Text;

/// Each module of a configuration, by the names of the calls that lead to it.
pub type ModulesByCalls = BTreeMap<Vec<Text>, Rc<Module>>;

pub struct Moves {
    pub statements: Vec<Move>,
    modules: ModulesByCalls,
}

impl Moves {
    pub fn read(modules: ModulesByCalls) -> Result<Self, Errors> {
        let (mut statements, mut errors) = (Vec::new(), Errors::default());
        for (calls, module) in &modules {
            let blocks = module.blocks.iter().filter(|block| block.kind == "moved");
            statements.extend(blocks.filter_map(|block| errors.keep(Move::read(block, calls)).flatten()));
        }
        errors.or(Self { statements, modules })
    }

    /// The new address of each of these instances of resources or module calls, which are all that exist.
    /// One stays where it is if another is in its way. Fails if the moves go round in a circle.
    pub fn apply(&self, existing: &[FullAddress]) -> Result<Vec<FullAddress>, Diagnostic> {
        let order = order::in_order(&self.statements).map_err(|position| {
            let Move { from, to, span, .. } = &self.statements[position];
            let summary = format!("the move from {from} to {to} is part of a cycle, so it has no last destination");
            Diagnostic::error(Code::Cycle, summary).at(span.clone())
        })?;
        let mut objects = Tree::default();
        existing.iter().enumerate().for_each(|(position, address)| objects.insert(&steps_of(address), position));
        let mentioned = self.mentioned_resources();
        for address in existing {
            let Some(key) = self.implied_key(address) else { continue };
            let from = steps_of(address);
            if mentioned.along(&from).is_empty() {
                objects.move_resource(&from, &steps_of(&FullAddress { key, ..address.clone() }));
            }
        }
        for statement in order.into_iter().map(|position| &self.statements[position]) {
            for home in objects.paths(&statement.home()) {
                let [from, to] = statement.ends(&home);
                if statement.is_of_modules() {
                    objects.move_modules(&from, &to)
                } else {
                    objects.move_resource(&from, &to)
                }
            }
        }
        let mut destinations = existing.to_vec();
        objects.visit(&mut Vec::new(), &mut |steps, position| {
            destinations[position] = address_of(steps).expect("a move keeps names and keys in turn");
        });
        Ok(destinations)
    }

    /// A resource that gains `count` keeps its one instance as the first, and one that loses it keeps the first.
    fn implied_key(&self, instance: &FullAddress) -> Option<Key> {
        let Declaration::Resource(block) =
            self.modules.get(&instance.module.calls())?.declarations.get(&instance.address)?
        else {
            return None;
        };
        match (&block.repetition, &instance.key) {
            (Repetition::Count(_), Key::Single) => Some(Key::Index(0)),
            (Repetition::Once, Key::Index(0)) => Some(Key::Single),
            _ => None,
        }
    }

    /// Nothing is implied for a resource that any `moved` block names.
    fn mentioned_resources(&self) -> Tree {
        let mut mentioned = Tree::default();
        for (position, statement) in
            self.statements.iter().enumerate().filter(|(_, statement)| !statement.is_of_modules())
        {
            for end in statement.ends(&statement.home()) {
                mentioned.insert(&end[..end.len() - usize::from(!statement.is_whole())], position);
            }
        }
        mentioned
    }
}
