//! What Terraform waits for before each piece of its work, which holds even where nothing is evaluated.

use foldhash::HashMap;

use super::actions::{invoked, named_by, runs_before, triggers};
use super::forms::import_target;
use super::providers::{ProviderId, Providers};
use super::tree::{Destination, Tree, in_written_order};
use super::written::{formulas, listed, primary_blocks};
use crate::config::{Address, Category, Condition, Declaration, Repeatable, Repetition};
use crate::diagnostic::Span;
use crate::objects::ProviderName;
use crate::syntax::{Access, Formula, Reference};

/// A piece of work. The number is the position of its module in the tree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Task<'a> {
    /// For a module call, this is finding its instances.
    Declared(usize, &'a Address),
    /// All that is in a module.
    Whole(usize),
    Provider(ProviderId),
    /// With its position among the module's blocks.
    Action(usize, usize),
}

pub struct Graph<'a> {
    tree: &'a Tree,
    providers: &'a Providers<'a>,
    /// Only a plan makes a resource wait for the actions that run before it.
    is_planning: bool,
    /// What the imports of each resource read. Only the root module's count.
    imports: HashMap<Task<'a>, Vec<&'a Formula>>,
}

impl<'a> Graph<'a> {
    pub fn new(tree: &'a Tree, providers: &'a Providers<'a>, is_planning: bool) -> Self {
        let mut imports = HashMap::<_, Vec<_>>::default();
        let root = &tree.nodes[0];
        for import in primary_blocks(&root.module, "import") {
            if let Some(target) = import_target(import)
                && let Destination::Module(home) = tree.follow(root, &target.module)
                && let Some(resource) = home.block(&target.address)
            {
                let read = ["id", "identity", "for_each"].into_iter().filter_map(|name| import.body.formula(name));
                imports.entry(Task::Declared(home.position, &resource.address)).or_default().extend(read);
            }
        }
        Self { tree, providers, is_planning, imports }
    }

    pub fn needs(&self, task: Task<'a>) -> Vec<Task<'a>> {
        let (Task::Declared(position, _)
        | Task::Whole(position)
        | Task::Provider((position, _))
        | Task::Action(position, _)) = task;
        let (node, mut needs) = (&self.tree.nodes[position], Vec::new());
        let mut read = |position: usize, formula: &Formula| {
            needs.extend(formula.expr.references().into_iter().filter_map(|found| self.task_of(position, found)));
        };
        match task {
            Task::Provider(id) => formulas(&self.providers.block(id).1.body).for_each(|found| read(position, found)),
            Task::Action(_, block) => formulas(&node.module.blocks[block].body).for_each(|found| read(position, found)),
            Task::Declared(_, address) => {
                let declaration = &node.module.declarations[address];
                read_by(declaration).iter().for_each(|formula| read(position, formula));
                match (declaration, &node.caller) {
                    (Declaration::Variable(_), Some((parent, call))) => {
                        call.argument(&address.name).into_iter().for_each(|formula| read(*parent, formula));
                    }
                    (Declaration::Resource(block), _) => {
                        self.imports.get(&task).into_iter().flatten().for_each(|formula| read(0, formula));
                        needs.extend(self.providers.find(position, &ProviderName::of(block)).map(Task::Provider));
                        for action in
                            triggers(block).filter(|trigger| self.is_planning && runs_before(trigger)).flat_map(invoked)
                        {
                            let found =
                                action.expr.as_reference().and_then(|reference| named_by(&node.module, reference));
                            needs.extend(found.map(|(block, _)| Task::Action(position, block)));
                        }
                    }
                    _ => {}
                }
                // Other rules say where a block may name itself.
                needs.retain(|other| *other != task || matches!(address.category, Category::Local | Category::Module));
            }
            Task::Whole(_) => {
                for (address, _) in in_written_order(&node.module) {
                    let child = node.children.get(&address.name).filter(|_| address.category == Category::Module);
                    needs.push(child.map_or(Task::Declared(position, address), |child| Task::Whole(*child)));
                }
            }
        }
        needs.extend(node.caller.as_ref().map(|(parent, call)| Task::Declared(*parent, &call.address)));
        needs
    }

    fn task_of(&self, position: usize, reference: Reference<'_>) -> Option<Task<'a>> {
        let node = &self.tree.nodes[position];
        let (address, _) = node.module.declarations.get_key_value(&Address::of_reference(reference)?.0)?;
        let Some(&child) = node.children.get(&address.name).filter(|_| address.category == Category::Module) else {
            return (address.category != Category::Output).then_some(Task::Declared(position, address));
        };
        let is_keyed = reference.steps.get(1).and_then(Access::literal_key).is_some();
        let Some(name) = reference.part(1 + usize::from(is_keyed)) else { return Some(Task::Whole(child)) };
        let output =
            self.tree.nodes[child].module.declarations.get_key_value(&Address::new(Category::Output, name.clone()));
        Some(output.map_or(Task::Whole(child), |(output, _)| Task::Declared(child, output)))
    }

    pub fn describe(&self, task: Task) -> (String, Option<Span>) {
        match task {
            Task::Declared(position, address) => {
                let node = &self.tree.nodes[position];
                (node.instance.qualify(address), Some(node.module.declarations[address].span()))
            }
            Task::Whole(position) => {
                let node = &self.tree.nodes[position];
                (node.instance.path.to_string(), node.caller.as_ref().map(|(_, call)| call.span.clone()))
            }
            Task::Action(position, block) => {
                let (node, block) = (&self.tree.nodes[position], &self.tree.nodes[position].module.blocks[block]);
                (node.instance.qualify(format_args!("action.{}", block.labels.join("."))), Some(block.header.clone()))
            }
            Task::Provider(id) => {
                let (name, block) = self.providers.block(id);
                (self.tree.nodes[id.0].instance.qualify(format_args!("provider.{name}")), Some(block.header.clone()))
            }
        }
    }
}

/// All that a declaration reads in its own module. A call's arguments belong to the variables that they set.
fn read_by(declaration: &Declaration) -> Vec<Formula> {
    let conditions =
        |all: &[Condition]| all.iter().flat_map(|one| [one.test.clone(), one.message.clone()]).collect::<Vec<_>>();
    let of_block = |block: &Repeatable| {
        let mut read = listed(block.meta.formula("depends_on"));
        if let Repetition::Count(formula) | Repetition::ForEach(formula) = &block.repetition {
            read.push(formula.clone());
        }
        read.extend(block.enabled().cloned());
        read
    };
    match declaration {
        Declaration::Local(formula) => vec![formula.clone()],
        Declaration::Variable(variable) => conditions(&variable.validations),
        Declaration::Output(output) => {
            [vec![output.value.clone()], listed(output.depends_on.as_ref()), conditions(&output.preconditions)].concat()
        }
        Declaration::Module(call) => of_block(call),
        Declaration::Resource(block) => {
            let lifecycle = block.lifecycle().into_iter();
            let triggers = lifecycle.clone().filter_map(|body| body.formula("replace_triggered_by"));
            let inner = block.meta.blocks.iter().chain(lifecycle.flat_map(|body| &body.blocks));
            let inner = inner.filter(|inner| !matches!(inner.kind.as_str(), "lifecycle" | "action_trigger"));
            let meta = inner.flat_map(|inner| formulas(&inner.body)).chain(triggers);
            formulas(&block.content).chain(meta).cloned().chain(of_block(block)).collect()
        }
    }
}
