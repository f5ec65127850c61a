//! Evaluates each block once, with variables, resources and module outputs unknown.

mod imports;
mod provisioners;
mod remote_state;
mod resources;
mod scoped;
mod variables;

use super::outputs::check_root_output;
use super::providers::{ProviderId, Providers};
use super::tree::{Node, Tree, in_written_order};
use super::written::{Outcome, primary_blocks};
use crate::config::{Address, Category, Condition, Declaration, Output, Repeatable, Repetition, layouts};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::resolve::{Each, Evaluation, Frame, expand, read_free_form};
use crate::syntax::Block;

use resources::check_dependencies;
pub use variables::check_constants;

pub fn check(evaluation: &Evaluation, tree: &Tree, errors: &mut Errors) {
    tree.nodes.iter().for_each(|node| check_module(evaluation, node, errors));
    imports::check(&Frame::new(evaluation, &evaluation.root), tree, errors);
}

/// One declaration of the root module and, if it is a call, all that it leads to.
pub fn check_declaration(evaluation: &Evaluation, address: &Address, declaration: &Declaration, errors: &mut Errors) {
    let is_wanted = |call: &Repeatable| call.address == *address;
    let tree = Tree::grow_from(evaluation, &is_wanted, errors);
    errors.keep(check_one(evaluation, &tree.nodes[0], address, declaration));
    tree.nodes[1..].iter().for_each(|node| check_module(evaluation, node, errors));
}

fn check_module(evaluation: &Evaluation, node: &Node, errors: &mut Errors) {
    for (address, declaration) in in_written_order(&node.module) {
        // Only the arguments differ between two calls of a module.
        if !errors.is_fatal() && (node.is_first || address.category == Category::Variable) {
            errors.keep(check_one(evaluation, node, address, declaration));
        }
    }
    if node.is_first {
        check_other_blocks(&Frame::new(evaluation, &node.instance), node, errors);
    }
}

fn check_one(evaluation: &Evaluation, node: &Node, address: &Address, declaration: &Declaration) -> Outcome {
    let frame = &Frame::new(evaluation, &node.instance);
    match declaration {
        Declaration::Variable(variable) => variables::check(frame, variable),
        Declaration::Local(_) => evaluation.value(&node.instance, address, declaration).map(drop),
        Declaration::Output(output) => check_output(frame, address, declaration, output),
        Declaration::Module(call) => check_call(frame, node, call),
        Declaration::Resource(block) => resources::check(frame, block),
    }
}

/// Terraform reads only the `provider` blocks that something uses.
pub fn check_provider(evaluation: &Evaluation, tree: &Tree, providers: &Providers, id: ProviderId) -> Outcome {
    let frame = Frame::new(evaluation, &tree.nodes[id.0].instance);
    let (name, block) = providers.block(id);
    if frame.instance.module().settings.provider_source(&name.local) == crate::config::BUILT_IN_PROVIDER
        && let Some(argument) =
            block.body.arguments.iter().find(|found| layouts::PROVIDER.named_argument(&found.name).is_none())
    {
        let summary = format!("the built-in provider takes no `{}`", argument.name);
        return Err(Diagnostic::error(Code::UnexpectedArgument, summary).at(argument.name_span()).into());
    }
    read_free_form(&frame, block, &layouts::PROVIDER).map(drop)
}

fn check_output(frame: &Frame, address: &Address, declaration: &Declaration, output: &Output) -> Outcome {
    let mut errors = Errors::default();
    errors.keep(check_dependencies(frame, output.depends_on.as_ref()));
    let value = errors.keep(frame.evaluation.value(frame.instance, address, declaration));
    if let (Some(value), None) = (value, &frame.instance.caller) {
        errors.keep(check_root_output(address, output, &value));
    }
    errors.or(())
}

fn check_call(frame: &Frame, node: &Node, call: &Repeatable) -> Outcome {
    let mut errors = Errors::default();
    errors.keep(expand(frame, call));
    errors.keep(check_dependencies(frame, call.meta.formula("depends_on")));
    // Otherwise the module's variables read them.
    if !node.children.contains_key(&call.address.name) {
        let each = Each::unknown(&call.repetition);
        for argument in &call.content.arguments {
            errors.keep(frame.for_instance(&each).evaluate(&argument.value));
        }
    }
    errors.or(())
}

fn check_other_blocks(frame: &Frame, node: &Node, errors: &mut Errors) {
    for check in primary_blocks(&node.module, "check") {
        for Condition { test, message } in Condition::all(&check.body, "assert") {
            errors.keep(frame.resolve_references(&test).and(frame.resolve_references(&message)));
        }
    }
    primary_blocks(&node.module, "action").for_each(|action| _ = errors.keep(check_action(frame, action)));
    scoped::check(&node.module, errors);
}

fn check_action(frame: &Frame, action: &Block) -> Outcome {
    let each = Each::unknown(&Repetition::of(&action.body)?);
    let mut errors = Errors::default();
    for formula in ["count", "for_each"].into_iter().filter_map(|name| action.body.formula(name)) {
        errors.keep(frame.evaluate(formula));
    }
    for config in &action.body.blocks {
        errors.keep(read_free_form(&frame.for_instance(&each), config, &layouts::NESTED));
    }
    errors.or(())
}
