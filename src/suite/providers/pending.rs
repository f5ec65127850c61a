//! What the changes planned so far mean for the blocks that follow them.

use foldhash::HashSet;

use crate::config::{Category, FullAddress, ModulePath, Repeatable};
use crate::suite::outline::{Outline, formulas_in};

/// The resource blocks that have a change: anywhere, and in each module instance.
#[derive(Default)]
pub struct Pending(HashSet<(usize, Option<ModulePath>)>);

impl Pending {
    pub fn add(&mut self, node: usize, address: &FullAddress) {
        self.0.extend([(node, None), (node, Some(address.module.clone()))]);
    }

    /// Whether a data source must wait for an apply, although its arguments may be known.
    pub fn defers(&self, outline: &Outline, node: usize, address: &FullAddress, block: &Repeatable) -> bool {
        let part = outline.nodes[node].part;
        let is_managed = |node: &usize| outline.is_of(*node, Category::Resource);
        let callers = std::iter::successors(outline.parts[part].caller.as_ref(), |(parent, _)| {
            outline.parts[*parent].caller.as_ref()
        });
        let blocks = callers.map(|(parent, call)| (*parent, &**call)).chain([(part, block)]);
        let ordered = blocks.flat_map(|(part, block)| outline.referred_to_in(part, block.meta.formula("depends_on")));
        // A resource that is named is waited for, and anything else stands for the resources behind it.
        let (mut awaited, mut indirect): (Vec<usize>, Vec<usize>) = ordered.partition(is_managed);
        indirect.retain(|node| !outline.is_of(*node, Category::Data));
        indirect.extend(block.lifecycle().filter(|conditions| !conditions.blocks.is_empty()).map(|_| node));
        awaited.extend(outline.referred_to_in(part, [formulas_in(&block.content), formulas_in(&block.meta)].concat()));
        awaited.extend(outline.in_order(indirect));
        awaited
            .into_iter()
            .filter(is_managed)
            .any(|other| self.0.contains(&(other, (outline.nodes[other].part == part).then(|| address.module.clone()))))
    }
}
