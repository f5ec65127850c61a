//! Which rules apply at each stage, and in what order.

use std::rc::Rc;

use super::graph::Graph;
use super::providers::{self, Providers};
use super::tree::Tree;
use super::{cycles, forms, plan, tofu, unknowns};
use crate::config::{Address, Declaration};
use crate::diagnostic::{Code, Errors};
use crate::resolve::{Evaluation, Mode};
use crate::syntax::Block;

/// How far Terraform is followed. Each stage includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Stage {
    /// The text of each module, and how they call one another.
    Init,
    /// Cycles, and each block's expressions with the variables unknown.
    Validate,
    /// Every instance, with the values that the variables have.
    Plan,
}

/// Every error up to a stage, under the inputs of this evaluation.
pub fn verdict(given: &Evaluation, stage: Stage) -> Result<(), Errors> {
    let (evaluation, mut errors) = (before_planning(given), Errors::default());
    let tree = Tree::grow(&evaluation, &mut errors);
    tree.distinct().for_each(|node| forms::check(node, &mut errors));
    if errors.is_fatal() {
        return Err(errors);
    }
    let providers = Providers::of(&tree);
    providers::check_calls(&providers, &mut errors);
    unknowns::check_constants(&evaluation, &tree, &mut errors);
    tofu::check_static_values(&evaluation, &tree, &mut errors);
    if stage >= Stage::Validate {
        providers::check_passed_on(&providers, &mut errors);
        let used = providers.used(&mut errors);
        cycles::check(&Graph::new(&tree, &providers, stage == Stage::Plan), &mut errors);
        let mut found = Errors::default();
        unknowns::check(&evaluation, &tree, &mut found);
        used.iter().for_each(|id| _ = found.keep(unknowns::check_provider(&evaluation, &tree, &providers, *id)));
        if stage == Stage::Plan && !found.is_fatal() {
            // Terraform never reads these, but a name that is not declared is a mistake all the same.
            for id in providers.all().filter(|id| used.binary_search(id).is_err()) {
                let all = unknowns::check_provider(&evaluation, &tree, &providers, id).err().unwrap_or_default();
                found.add(Errors(all.0.into_iter().filter(|error| error.is(Code::Undeclared)).collect()));
            }
            let used: Vec<(String, Block)> = used
                .iter()
                .map(|id| (tree.nodes[id.0].module.folder.clone(), providers.block(*id).1.clone()))
                .collect();
            found = with_plan(&evaluation, &tree, &used, found);
            providers::check_root(&providers, &mut found);
        }
        // An evaluation meets a cycle again, from another of its links.
        let has_cycle = errors.0.iter().any(|error| error.is(Code::Cycle));
        found.0.retain(|error| !(has_cycle && error.is(Code::Cycle)));
        errors.add_new_places(found);
    }
    pass_on_warnings(&evaluation, given, stage);
    errors.or(())
}

/// Checks one declaration of the root module as [`Stage::Plan`] would, and all that it needs.
pub fn check_declaration(given: &Evaluation, address: &Address, declaration: &Declaration) -> Result<(), Errors> {
    let evaluation = before_planning(given);
    let following = evaluation.with(|inputs| inputs.follows_depends_on = true);
    let mut errors = plan::run(&following, &[], &|planner, root| planner.declaration(root, address, declaration));
    if errors.0.is_empty() {
        unknowns::check_declaration(&evaluation, address, declaration, &mut errors);
    }
    pass_on_warnings(&evaluation, given, Stage::Plan);
    errors.or(())
}

fn before_planning(given: &Evaluation) -> Evaluation {
    given.with(|inputs| {
        (inputs.mode, inputs.follows_depends_on, inputs.warnings) = (Mode::Validate, false, Rc::default())
    })
}

/// Where both find a mistake, the plan's report is kept, as it has the values.
fn with_plan(evaluation: &Evaluation, tree: &Tree, providers: &[(String, Block)], earlier: Errors) -> Errors {
    tree.nodes.iter().for_each(|node| plan::dropped::warn(evaluation, &node.instance));
    let mut errors = plan::run(evaluation, providers, &|planner, root| planner.instance(root));
    let mut declared = Errors::default();
    plan::check_declared(tree, &mut declared);
    errors.add_new_places(earlier);
    errors.add_new_places(declared);
    errors
}

fn pass_on_warnings(evaluation: &Evaluation, given: &Evaluation, stage: Stage) {
    // A verdict needs no state, and only a plan needs the results of a provider's functions.
    let quiet: &[Code] =
        if stage == Stage::Plan { &[Code::RemoteState] } else { &[Code::RemoteState, Code::ProviderFunction] };
    let warnings = evaluation.inputs.warnings.take().into_iter();
    warnings
        .filter(|warning| !quiet.iter().any(|code| warning.is(*code)))
        .for_each(|warning| given.inputs.warnings.add(warning));
}
