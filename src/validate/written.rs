//! Reads the arguments that Terraform takes as they are written, and never evaluates.

use crate::config::Module;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::{Block, Body, Formula, Kind};

pub type Outcome = Result<(), crate::diagnostic::Errors>;

pub fn refuse(span: Span, summary: impl Into<String>) -> Outcome {
    Err(Diagnostic::error(Code::Declaration, summary).at(span).into())
}

/// The items of a list that is written out in brackets.
pub fn items(formula: &Formula) -> Option<Vec<Formula>> {
    let Kind::Tuple(items) = &formula.expr.kind else { return None };
    Some(items.iter().map(|item| Formula::new(item.clone(), &formula.source)).collect())
}

/// The keys and values of an object that is written out in braces.
pub fn entries(formula: &Formula) -> Option<Vec<[Formula; 2]>> {
    let (Kind::Object(items) | Kind::JsonObject(items)) = &formula.expr.kind else { return None };
    Some(
        items.iter().map(|(key, value)| [key, value].map(|part| Formula::new(part.clone(), &formula.source))).collect(),
    )
}

/// The items of a list of references, such as `depends_on`.
pub fn listed(formula: Option<&Formula>) -> Vec<Formula> {
    formula.and_then(items).unwrap_or_default().iter().map(Formula::unquoted).collect()
}

pub fn is_word(formula: &Formula, word: &str) -> bool {
    formula.unquoted().expr.name().is_some_and(|name| name == word)
}

pub fn runs_at_destruction(provisioner: &Block) -> bool {
    provisioner.body.formula("when").is_some_and(|when| is_word(when, "destroy"))
}

/// The top-level blocks of one kind, without those that override.
pub fn primary_blocks<'a>(module: &'a Module, kind: &'a str) -> impl Iterator<Item = &'a Block> {
    module.layers().0.iter().filter(move |block| block.kind == kind)
}

/// The arguments in a body and its blocks, at any depth.
pub fn formulas(body: &Body) -> impl Iterator<Item = &Formula> {
    body.all_arguments().into_iter().map(|argument| &argument.value)
}
