//! What a plan refuses of `moved`, `removed` and `import` blocks, whatever the state.

use std::rc::Rc;

use foldhash::HashMap;

use crate::config::moves::{Move, Moves};
use crate::config::{Declaration, FullAddress, Key};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::resolve::{Evaluation, Frame, Instance, expand};
use crate::validate::forms::{import_target, removed_object};
use crate::validate::tree::{Destination, Node, Tree};
use crate::validate::written::primary_blocks;

pub fn check_declared(tree: &Tree, errors: &mut Errors) {
    let calls = |node: &Node| node.instance.path.0.iter().map(|(name, _)| name.clone()).collect();
    let moves = Moves::read(tree.nodes.iter().map(|node| (calls(node), node.module.clone())).collect());
    if let Some(moves) = errors.keep(moves) {
        errors.keep(moves.apply(&[]));
    }
    let is_declared = |node: &Node, object: &FullAddress| match tree.follow(node, &object.module) {
        Destination::Module(home) => home.block(&object.address).is_some(),
        _ => false,
    };
    for node in tree.distinct() {
        for block in primary_blocks(&node.module, "removed") {
            if let Some(object) = removed_object(block).filter(|object| is_declared(node, object)) {
                let error = Diagnostic::error(Code::Move, format!("{object} is removed, but is still declared"));
                errors.add(error.at(block.header.clone()));
            }
        }
    }
    let root = &tree.nodes[0];
    for block in primary_blocks(&root.module, "import") {
        if let (Some(target), Some(to)) = (import_target(block), block.body.formula("to"))
            && target.module.is_root()
            && !is_declared(root, &target)
        {
            let summary = format!("{} is imported, but not declared", target.address);
            errors.add(Diagnostic::error(Code::Undeclared, summary).at(to.span()));
        }
    }
}

/// The moves met so far, by the whole address of each end and whether it stands for all instances.
#[derive(Default)]
pub struct Ends {
    destinations: HashMap<(FullAddress, bool), (FullAddress, Rc<Move>)>,
    sources: HashMap<(FullAddress, bool), (FullAddress, Rc<Move>)>,
    /// The keys of each block that a move names, or `None` if they are not known.
    keys: HashMap<FullAddress, Option<crate::resolve::Expansion>>,
}

impl Ends {
    /// Checks the moves of one module instance.
    pub fn check(&mut self, evaluation: &Evaluation, instance: &Rc<Instance>, errors: &mut Errors) {
        for block in primary_blocks(&instance.module(), "moved") {
            if let Ok(Some(statement)) = Move::read(block, &[]) {
                errors.keep(self.check_move(evaluation, instance, Rc::new(statement)));
            }
        }
    }

    fn check_move(
        &mut self,
        evaluation: &Evaluation,
        instance: &Instance,
        statement: Rc<Move>,
    ) -> Result<(), Diagnostic> {
        let whole = |end: &FullAddress| {
            let module = end
                .module
                .0
                .iter()
                .fold(instance.path.clone(), |path, (name, key)| path.child(name.clone(), key.clone()));
            FullAddress { module, ..end.clone() }
        };
        let (from, to, is_whole) = (whole(&statement.from), whole(&statement.to), statement.is_whole());
        let refuse = |summary: String| Diagnostic::error(Code::Move, summary).at(statement.span.clone());
        if from == to {
            return Err(refuse(format!("{from} is moved to itself")));
        }
        if self.is_declared(evaluation, &from, is_whole) {
            return Err(refuse(format!("{from} is moved to {to}, but is still declared")));
        }
        let first = self.destinations.entry((from.clone(), is_whole)).or_insert((to.clone(), statement.clone()));
        if first.0 != to {
            return Err(refuse(format!("{from} is moved both to {} and to {to}", first.0))
                .label(first.1.span.clone(), "also here"));
        }
        let first = self.sources.entry((to.clone(), is_whole)).or_insert((from.clone(), statement.clone()));
        if first.0 != from {
            return Err(refuse(format!("both {} and {from} are moved to {to}", first.0))
                .label(first.1.span.clone(), "also here"));
        }
        Ok(())
    }

    fn is_declared(&mut self, evaluation: &Evaluation, object: &FullAddress, is_whole: bool) -> bool {
        let Ok(Some(home)) = evaluation.instance_at(&object.module) else { return false };
        let module = home.module();
        let Some(Declaration::Module(block) | Declaration::Resource(block)) = module.declarations.get(&object.address)
        else {
            return false;
        };
        let keys = self.keys.entry(FullAddress { key: Key::Single, ..object.clone() });
        is_whole
            || keys
                .or_insert_with(|| expand(&Frame::new(evaluation, &home), block).ok())
                .as_ref()
                .is_some_and(|keys| keys.position(&object.key).is_some())
    }
}
