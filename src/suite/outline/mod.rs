//! What each block of a configuration waits for, read from its references before anything is evaluated.
//!
//! Terraform evaluates a block only if all that it refers to has succeeded, in every instance. That decides which
//! failures an expected one hides, what a `target` takes along, and when a data source is read.

mod parts;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
pub use parts::{Part, provider_home, renamed, without_host};

use crate::config::{Address, Category, Declaration, Module, ModulePath, Repeatable};
use crate::diagnostic::{Diagnostic, Errors};
use crate::limits;
use crate::resolve::{Each, Evaluation, Frame, Instance, child_module};
use crate::syntax::{Body, Formula, Reference};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Declared(Address),
    /// A `check` or `provider` block, by its position among the module's blocks.
    Block(usize),
    /// All that is in the part.
    Whole,
}

pub struct Node {
    pub part: usize,
    pub item: Item,
    pub needs: Vec<usize>,
}

#[derive(Default)]
pub struct Outline {
    /// The root is first.
    pub parts: Vec<Part>,
    pub nodes: Vec<Node>,
    positions: HashMap<(usize, Item), usize>,
}

impl Outline {
    pub fn of(evaluation: &Evaluation) -> Result<Self, Errors> {
        let mut outline = Self::default();
        outline.add_part(evaluation, &evaluation.root, None)?;
        for node in 0..outline.nodes.len() {
            outline.nodes[node].needs = outline.needs_of(&outline.nodes[node]);
        }
        Ok(outline)
    }

    fn add_part(
        &mut self,
        evaluation: &Evaluation,
        instance: &Rc<Instance>,
        caller: Option<(usize, Rc<Repeatable>)>,
    ) -> Result<usize, Errors> {
        limits::spend(limits::STEPS_PER_MODULE_CALL).map_err(Diagnostic::from)?;
        let (part, module) = (self.parts.len(), instance.module());
        self.parts.push(Part { module: module.clone(), caller, children: HashMap::default() });
        for item in items(&module) {
            self.positions.insert((part, item.clone()), self.nodes.len());
            self.nodes.push(Node { part, item, needs: Vec::new() });
        }
        for (address, declaration) in module.all(Category::Module) {
            let Declaration::Module(call) = declaration else { continue };
            // Whatever is wrong with a call comes up again when it is evaluated.
            if let Ok(Some(child)) = child_module(&Frame::new(evaluation, instance), call) {
                let child = instance.child(call, &child, Each::SINGLE);
                let child = limits::with_stack(|| self.add_part(evaluation, &child, Some((part, call.clone()))))?;
                self.parts[part].children.insert(address.name.clone(), child);
            }
        }
        Ok(part)
    }

    pub fn part_at(&self, path: &ModulePath) -> Option<usize> {
        path.0.iter().try_fold(0, |part, (name, _)| self.parts[part].children.get(name).copied())
    }

    pub fn declared(&self, part: usize, address: &Address) -> Option<usize> {
        self.positions.get(&(part, Item::Declared(address.clone()))).copied()
    }

    /// For a module call, all that is in it.
    pub fn whole(&self, part: usize, address: &Address) -> Option<usize> {
        match self.parts[part].children.get(&address.name).filter(|_| address.category == Category::Module) {
            Some(child) => self.positions.get(&(*child, Item::Whole)).copied(),
            None => self.declared(part, address),
        }
    }

    /// What a reference in a part waits for. One that names a module's output waits for that alone.
    pub fn referred_to(&self, part: usize, reference: Reference<'_>) -> Option<usize> {
        let (address, _) = Address::of_reference(reference)?;
        let has_key = reference.steps.get(1).is_some_and(|step| step.literal_key().is_some());
        let output =
            self.parts[part].children.get(&address.name).filter(|_| address.category == Category::Module).and_then(
                |child| {
                    self.declared(
                        *child,
                        &Address::new(Category::Output, reference.part(1 + usize::from(has_key))?.clone()),
                    )
                },
            );
        output.or_else(|| self.whole(part, &address))
    }

    pub fn referred_to_in<'f>(&self, part: usize, formulas: impl IntoIterator<Item = &'f Formula>) -> Vec<usize> {
        let references = formulas.into_iter().flat_map(|formula| formula.expr.references());
        references.filter_map(|reference| self.referred_to(part, reference)).collect()
    }

    pub fn is_of(&self, node: usize, category: Category) -> bool {
        matches!(&self.nodes[node].item, Item::Declared(address) if address.category == category)
    }

    /// These nodes and all that they need, each after what it needs.
    pub fn in_order(&self, wanted: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let (mut order, mut seen) = (Vec::new(), HashSet::default());
        let mut waiting: Vec<(usize, bool)> = wanted.into_iter().map(|node| (node, false)).collect();
        waiting.reverse();
        while let Some((node, is_ready)) = waiting.pop() {
            if is_ready {
                order.push(node);
            } else if seen.insert(node) {
                waiting.push((node, true));
                waiting.extend(self.nodes[node].needs.iter().rev().map(|need| (*need, false)));
            }
        }
        order
    }

    fn needs_of(&self, Node { part, item, .. }: &Node) -> Vec<usize> {
        let Part { module, caller, .. } = &self.parts[*part];
        let mut needs = match item {
            Item::Declared(address) => self.referred_to_in(*part, formulas_of(&module.declarations[address])),
            Item::Block(position) => self.referred_to_in(*part, formulas_in(&module.blocks[*position].body)),
            Item::Whole => module.declarations.keys().filter_map(|address| self.whole(*part, address)).collect(),
        };
        // A provider block counts even if a test file replaces it.
        if let Item::Declared(address) = item
            && let Declaration::Resource(block) = &module.declarations[address]
        {
            let (home, name) = provider_home(&self.parts, *part, block);
            needs.extend(
                self.parts[home].provider_block(&name).map(|position| self.positions[&(home, Item::Block(position))]),
            );
        }
        if let Some((parent, call)) = caller {
            needs.extend(self.declared(*parent, &call.address));
            if let Item::Declared(Address { category: Category::Variable, name, .. }) = item {
                needs.extend(self.referred_to_in(*parent, call.content.formula(name)));
            }
        }
        let own = self.positions[&(*part, item.clone())];
        needs.retain(|need| *need != own);
        needs.sort_unstable();
        needs.dedup();
        needs
    }
}

fn items(module: &Module) -> Vec<Item> {
    let mut addresses: Vec<&Address> = module.declarations.keys().collect();
    addresses.sort();
    let blocks =
        module.blocks.iter().enumerate().filter(|(_, block)| matches!(block.kind.as_str(), "check" | "provider"));
    let declared = addresses.into_iter().cloned().map(Item::Declared);
    declared.chain(blocks.map(|(position, _)| Item::Block(position))).chain([Item::Whole]).collect()
}

pub fn formulas_in(body: &Body) -> Vec<&Formula> {
    body.all_arguments().into_iter().map(|argument| &argument.value).collect()
}

/// A module call's arguments are left to its variables.
fn formulas_of(declaration: &Declaration) -> Vec<&Formula> {
    match declaration {
        Declaration::Module(call) => formulas_in(&call.meta),
        other => other.formulas(),
    }
}
