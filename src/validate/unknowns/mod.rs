//! Evaluates each block once, with variables, resources and module outputs unknown.

mod deprecations;
mod imports;
mod provisioners;
mod remote_state;
mod resources;
mod scoped;
mod variables;

use super::actions::Action;
use super::outputs::check_root_output;
use super::providers::{ProviderId, Providers};
use super::tree::{Node, Tree, in_written_order};
use super::written::{Outcome, primary_blocks};
use crate::config::tofu::provider_layout;
use crate::config::{Address, Category, Condition, Declaration, Output, Repeatable};
use crate::diagnostic::Errors;
use crate::objects::ProviderName;
use crate::resolve::{Each, Evaluation, Frame, Resource, early, expand, read_body};

pub use imports::check_values as check_import;
use resources::check_dependencies;
pub use variables::check_constants;

pub fn check(evaluation: &Evaluation, tree: &Tree, errors: &mut Errors) {
    tree.nodes.iter().for_each(|node| check_module(evaluation, node, errors));
    tree.distinct().for_each(|node| deprecations::warn(tree, node, &evaluation.inputs.warnings));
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
    let (mut settings, layout) = (block.body.clone(), provider_layout(frame.instance.module().dialect));
    settings.arguments.retain(|argument| layout.named_argument(&argument.name).is_none());
    for escape in settings.blocks.extract_if(.., |inner| inner.kind == "_").collect::<Vec<_>>() {
        settings.arguments.extend(escape.body.arguments);
        settings.blocks.extend(escape.body.blocks);
    }
    // What an empty block lacks may come from elsewhere.
    if settings.arguments.is_empty() && settings.blocks.is_empty() {
        return Ok(());
    }
    let source = frame.instance.module().settings.provider_source(&name.local_name);
    let schema = evaluation.inputs.schemas.find_other(source, "provider", "provider", &block.header)?;
    early::provider_instances(&frame, block)?.instances().iter().try_for_each(|each| {
        read_body(&frame.for_instance(each), &settings, &block.header, schema.as_deref(), &format!("provider.{name}"))
            .map(drop)
    })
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
    Action::all(&node.module, errors).iter().for_each(|action| _ = errors.keep(check_action(frame, action)));
    scoped::check(&node.module, errors);
}

fn check_action(frame: &Frame, Action { kind, block }: &Action) -> Outcome {
    expand(frame, block)?;
    let source = frame.instance.module().settings.provider_source(&ProviderName::used_by(kind, &block.meta).local_name);
    let schema = frame.evaluation.inputs.schemas.find_other(source, "action", kind, &block.span)?;
    Resource { frame: frame.clone(), block, schema }.configured(&Each::unknown(&block.repetition)).map(drop)
}
