//! A run's `plan_options` and `expect_failures`, as addresses.

use super::file::Run;
use super::gaps::doubt;
use super::outline::{Item, Outline};
use super::walk::{Checkable, Failure};
use crate::config::{Address, Category, FullAddress, Key};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::{Access, Formula};

/// The nodes that a run evaluates, in order: all, or its targets and what they need.
pub fn targeted(run: &Run, outline: &Outline) -> Result<Vec<usize>, Diagnostic> {
    let all = 0..outline.nodes.len();
    if run.options.target.is_empty() {
        // Nothing opens an ephemeral resource that nothing reads.
        let is_wanted =
            |node: &usize| !outline.is_of(*node, Category::Ephemeral) && outline.nodes[*node].item != Item::Whole;
        return Ok(outline.in_order(all.filter(is_wanted)));
    }
    let mut targets = Vec::new();
    for formula in &run.options.target {
        let target = address(formula, "`target` takes resources and modules", |category| {
            category.has_type() || category == Category::Module
        })?;
        if target.key != Key::Single || target.module.0.iter().any(|(_, key)| *key != Key::Single) {
            return Err(
                doubt("tfsh cannot target one instance of a block", &formula.span()).hint("run this with Terraform")
            );
        }
        // Of a module, only the resources are targets, and not the outputs.
        let needed =
            outline.in_order(outline.part_at(&target.module).and_then(|part| outline.whole(part, &target.address)));
        targets.extend(
            needed
                .into_iter()
                .filter(|node| outline.is_of(*node, Category::Resource) || outline.is_of(*node, Category::Data)),
        );
    }
    let mut is_taken = vec![false; outline.nodes.len()];
    outline.in_order(targets.clone()).into_iter().for_each(|node| is_taken[node] = true);
    // An output comes along if it has resources behind it, and they are all taken.
    let outputs =
        all.filter(|node| outline.nodes[*node].part == 0 && outline.is_of(*node, Category::Output)).filter(|output| {
            let mut behind = outline.in_order([*output]);
            behind.retain(|node| outline.is_of(*node, Category::Resource) || outline.is_of(*node, Category::Data));
            !behind.is_empty() && behind.iter().all(|node| is_taken[*node])
        });
    Ok(outline.in_order(targets.into_iter().chain(outputs)))
}

pub fn replaced(run: &Run) -> Result<Vec<FullAddress>, Diagnostic> {
    let instance = |formula| {
        address(formula, "`replace` takes instances of `resource` blocks", |category| category == Category::Resource)
    };
    run.options.replace.iter().map(instance).collect()
}

fn address(formula: &Formula, rule: &str, is_taken: fn(Category) -> bool) -> Result<FullAddress, Diagnostic> {
    let found = FullAddress::written(&formula.expr).filter(|found| is_taken(found.address.category));
    found.ok_or_else(|| Diagnostic::error(Code::Address, rule).at(formula.span()))
}

pub struct Expected(Vec<(Checkable, Span)>);

impl Expected {
    pub fn of(run: &Run) -> Result<Self, Diagnostic> {
        let refuse = |formula: &Formula| {
            let summary = "only a variable, an output, a resource, a data source or a check can be expected to fail";
            Diagnostic::error(Code::Address, summary).at(formula.span())
        };
        let all = run
            .expected_failures
            .iter()
            .map(|formula| Ok((checkable(formula).ok_or_else(|| refuse(formula))?, formula.span())));
        all.collect::<Result<_, _>>().map(Self)
    }

    /// The failures that are not expected, and an error for each expected one that is missing.
    pub fn compare(&self, failures: &[Failure]) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        let (mut met, mut unexpected) = (Vec::new(), Vec::new());
        for failure in failures {
            match self.matching(failure) {
                Some(expected) => met.push(expected),
                None => unexpected.push(failure.error.clone()),
            }
        }
        let missing = self.0.iter().filter(|(expected, _)| !met.contains(&expected)).map(|(_, span)| {
            Diagnostic::error(Code::Expectation, format!("{} is expected to fail, but does not", span.text()))
                .at(span.clone())
        });
        (unexpected, missing.collect())
    }

    /// An instance's own address comes before that of its block.
    pub fn matching(&self, failure: &Failure) -> Option<&Checkable> {
        let whole = match &failure.owner {
            Checkable::Declared(address, _) => Checkable::Declared(address.clone(), Key::Single),
            check => check.clone(),
        };
        let find = |owner: &Checkable| self.0.iter().map(|(expected, _)| expected).find(|expected| *expected == owner);
        find(&failure.owner).or_else(|| find(&whole)).filter(|_| failure.is_in_root)
    }
}

fn checkable(formula: &Formula) -> Option<Checkable> {
    let reference = formula.expr.as_reference()?;
    if reference.root == "check" {
        return reference.part(0).cloned().map(Checkable::Check);
    }
    let (address, taken) = Address::of_reference(reference)?;
    let key = reference
        .steps
        .get(taken)
        .and_then(Access::literal_key)
        .and_then(Key::of)
        .filter(|_| address.category.has_type());
    let has_no_conditions = matches!(address.category, Category::Local | Category::Module)
        || matches!(reference.root, "run" | "path" | "terraform" | "count" | "each" | "self");
    (!has_no_conditions).then(|| Checkable::Declared(address, key.unwrap_or(Key::Single)))
}
