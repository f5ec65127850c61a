//! Variables: what callers pass, validations, and `const`.

use crate::config::{Address, Category, Declaration, Input, Variable};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::resolve::{Evaluation, Frame, Mode, variables};
use crate::validate::tree::Tree;
use crate::validate::written::Outcome;

/// Everything else reads a variable as unknown. Its own validations see what a caller passes.
pub fn check(frame: &Frame, variable: &Variable) -> Outcome {
    let Frame { evaluation, instance, .. } = *frame;
    // Whatever its type, a given value must at least be a constant.
    if let (None, Some(input @ Input::File(_))) = (&instance.caller, evaluation.inputs.given.winner(&variable.name)) {
        input.value(variable)?;
    }
    let value = match instance.caller {
        None if !variable.is_const => variables::unset(evaluation, instance, variable),
        _ => variables::converted(evaluation, instance, variable)?,
    };
    variables::enforce_validations(frame, variable, &value)
}

/// A `const` variable must be known to `terraform init`.
pub fn check_constants(given: &Evaluation, tree: &Tree, errors: &mut Errors) {
    let is_const = |found: &Declaration| matches!(found, Declaration::Variable(variable) if variable.is_const);
    if !tree.distinct().any(|node| node.module.declarations.values().any(is_const)) {
        return;
    }
    let evaluation = given.with(|inputs| inputs.mode = Mode::Init);
    for node in &Tree::grow(&evaluation, &mut Errors::default()).nodes {
        for variable in node.module.variables().filter(|variable| variable.is_const) {
            let value = errors.keep(variables::converted(&evaluation, &node.instance, variable));
            if value.is_none_or(|value| value.is_wholly_known()) {
                continue;
            }
            let name = node.instance.qualify(Address::new(Category::Variable, variable.name.clone()));
            errors.add(match variables::supply(&evaluation, &node.instance, variable) {
                Some((_, at)) => Diagnostic::error(
                    Code::NotAllowedHere,
                    format!("{name} is const, but this is unknown before a plan"),
                )
                .at(at)
                .hint("it can depend only on constants, paths and other const variables"),
                None => Diagnostic::error(Code::MissingArgument, format!("{name} is const, so it needs a value"))
                    .at(variable.span.clone())
                    .hint("give it a default, or set it with -var or a tfvars file"),
            });
        }
    }
}
