//! The modules of a configuration: one for each call, whatever its `count` or `for_each`.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::config::{Address, Category, Declaration, Module, ModulePath, Repeatable, Repetition};
use crate::diagnostic::{Diagnostic, Errors};
use crate::limits;
use crate::resolve::{Each, Evaluation, Frame, Instance, child_module};
use crate::value::{Text, Type, Value};

pub struct Tree {
    /// The root is first, and each caller comes before the modules that it calls.
    pub nodes: Vec<Node>,
}

pub struct Node {
    pub position: usize,
    pub instance: Rc<Instance>,
    pub module: Rc<Module>,
    /// The position of the calling module, and its `module` block.
    pub caller: Option<(usize, Rc<Repeatable>)>,
    /// By the name of the call. A module that is not installed, or is broken, has no node.
    pub children: HashMap<Text, usize>,
    /// No earlier node has the same folder. What is wrong with a module's own text is found there.
    pub is_first: bool,
}

/// What a path from some module leads to.
pub enum Destination<'a> {
    Module(&'a Node),
    Undeclared,
    NotInstalled,
}

impl Tree {
    pub fn grow(evaluation: &Evaluation, errors: &mut Errors) -> Self {
        Self::grow_from(evaluation, &|_| true, errors)
    }

    /// With only some of the root module's calls.
    pub fn grow_from(evaluation: &Evaluation, is_wanted: &dyn Fn(&Repeatable) -> bool, errors: &mut Errors) -> Self {
        let mut folders = HashSet::default();
        let mut node = |position: usize, instance: Rc<Instance>, caller: Option<(usize, Rc<Repeatable>)>| {
            let module = instance.module();
            let is_first = folders.insert(module.folder.clone());
            Node { position, instance, module, caller, children: HashMap::default(), is_first }
        };
        let (mut nodes, mut next) = (vec![node(0, evaluation.root.clone(), None)], 0);
        while let Some(parent) = nodes.get(next).map(|node| node.instance.clone()).filter(|_| !errors.is_fatal()) {
            for (_, declaration) in parent.module().all(Category::Module) {
                let Declaration::Module(call) = declaration else { continue };
                if next == 0 && !is_wanted(call) {
                    continue;
                }
                let spent = limits::spend(limits::STEPS_PER_MODULE_CALL);
                errors.keep(spent.map_err(|limit| Diagnostic::from(limit).at(call.span.clone())));
                if errors.is_fatal() {
                    break;
                }
                if let Some(Some(module)) = errors.keep(child_module(&Frame::new(evaluation, &parent), call)) {
                    let position = nodes.len();
                    nodes[next].children.insert(call.address.name.clone(), position);
                    nodes.push(node(position, parent.child(call, &module, any_instance()), Some((next, call.clone()))));
                }
            }
            next += 1;
        }
        Self { nodes }
    }

    /// One node for each folder.
    pub fn distinct(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.is_first)
    }

    /// The keys in the path are ignored.
    pub fn follow<'a>(&'a self, mut node: &'a Node, path: &ModulePath) -> Destination<'a> {
        for (name, _) in path.0.iter() {
            node = match node.children.get(name) {
                Some(child) => &self.nodes[*child],
                None if node.call(name).is_some() => return Destination::NotInstalled,
                None => return Destination::Undeclared,
            };
        }
        Destination::Module(node)
    }

    /// The calls that lead to a module, nearest first.
    pub fn calls_to<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Rc<Repeatable>> {
        let callers = std::iter::successors(node.caller.as_ref(), |(parent, _)| self.nodes[*parent].caller.as_ref());
        callers.map(|(_, call)| call)
    }
}

impl Node {
    pub fn call(&self, name: &Text) -> Option<&Rc<Repeatable>> {
        self.block(&Address::new(Category::Module, name.clone()))
    }

    pub fn block(&self, address: &Address) -> Option<&Rc<Repeatable>> {
        match self.module.declarations.get(address)? {
            Declaration::Module(block) | Declaration::Resource(block) => Some(block),
            _ => None,
        }
    }
}

/// Until it plans, Terraform lets the arguments of any module call read both `count` and `each`.
fn any_instance() -> Each {
    Each {
        index: Some(Value::unknown(Type::Number)),
        entry: Some((Value::unknown(Type::String), Value::dynamic())),
        ..Each::unknown(&Repetition::Once)
    }
}

/// A module's declarations, in the order that they are written.
pub fn in_written_order(module: &Module) -> Vec<(&Address, &Declaration)> {
    let mut declarations: Vec<_> = module.declarations.iter().collect();
    declarations.sort_by_cached_key(|(address, declaration)| {
        let span = declaration.span();
        (span.source.name.clone(), span.range.start, *address)
    });
    declarations
}
