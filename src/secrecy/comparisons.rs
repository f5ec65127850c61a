//! Text that is compared with a secret, and so is likely to be that secret.

use std::cell::RefCell;

use super::secrets::Secrets;
use crate::diagnostic::{Code, Span};
use crate::eval::Scope;
use crate::syntax::{Expr, Formula, Kind, Operator, Reference};
use crate::value::Value;

const COMPARING_FUNCTIONS: [&str; 9] = [
    "contains",
    "endswith",
    "index",
    "replace",
    "setintersection",
    "startswith",
    "strcontains",
    "trimprefix",
    "trimsuffix",
];

/// Tells which names stand for secrets.
pub struct Names<'a> {
    pub secrets: &'a Secrets,
    /// Each place where a name may be meant.
    pub scopes: Vec<&'a dyn Scope>,
}

impl Names<'_> {
    /// Whether a reference leads to a value with a secret in it. `None` if its value fails.
    pub(super) fn is_secret(&self, reference: Reference<'_>, root: &Span) -> Option<bool> {
        if reference.root == "var" && reference.part(0).is_some_and(|name| self.secrets.holds(name)) {
            return Some(true);
        }
        let verdicts = self.scopes.iter().map(|scope| match scope.lookup(reference, root) {
            Ok((value, taken)) => Some(holds_secret(&value, reference, taken)),
            Err(errors) => {
                errors.0.iter().all(|error| error.is(Code::Undeclared) || error.is(Code::Reference)).then_some(false)
            }
        });
        verdicts.max_by_key(|verdict| verdict.map_or(1, |is_secret| 2 * usize::from(is_secret))).flatten()
    }
}

fn holds_secret(value: &Value, reference: Reference<'_>, position: usize) -> bool {
    let part = reference.steps.get(position).and_then(|step| {
        let holder = value.open_attributes().filter(|_| !value.is_marked()).unwrap_or(value);
        match step.literal_key() {
            Some(Value::Number(index)) => holder.items()?.get(usize::try_from(index.to_i64()?).ok()?),
            Some(key) => holder.get(key.as_str()?),
            None => holder.get(step.attribute()?),
        }
    });
    part.map_or_else(|| value.contains_marks(), |part| holds_secret(part, reference, position + 1))
}

/// The session's formulas that compare a name with a literal. A name may become secret at any time.
#[derive(Default)]
pub struct Comparisons(RefCell<Vec<Formula>>);

impl Comparisons {
    pub(super) fn watch(&self, formulas: Vec<Formula>) {
        let compares = |formula: &Formula| compared(&formula.expr).next().is_some();
        self.0.borrow_mut().extend(formulas.into_iter().filter(compares));
    }

    /// Call before any of them may be quoted or saved.
    pub(super) fn review(&self, names: &Names) {
        self.0.borrow_mut().retain(|formula| !in_comparisons(formula, names));
    }
}

/// Conceals each comparison of a secret with a literal, and tells whether there is one.
pub(super) fn in_comparisons(formula: &Formula, names: &Names) -> bool {
    let free = formula.expr.references();
    let is_secret = |found: &Reference| names.is_secret(*found, &formula.source.span(found.root_range)) == Some(true);
    // A loop's variable may stand for a part of anything that the formula reads.
    let may_be_secret = |found: &Reference| match free.iter().any(|other| other.root_range == found.root_range) {
        true => is_secret(found),
        false => free.iter().any(is_secret),
    };
    let telling = compared(&formula.expr)
        .filter(|sides| sides.iter().flat_map(|side| side.references()).any(|found| may_be_secret(&found)));
    telling.map(|sides| sides.iter().for_each(|side| formula.source.span(side.range).conceal())).count() > 0
}

/// The sides of each comparison that has a literal on one of them.
fn compared(expr: &Expr) -> impl Iterator<Item = Vec<&Expr>> {
    let is_length = |side: &&Expr| matches!(&side.kind, Kind::Call(call) if call.name == "length");
    let comparisons = expr.descendants().filter_map(sides);
    comparisons.filter(move |sides| sides.iter().any(|side| spells(side, !sides.iter().any(is_length))))
}

fn sides(expr: &Expr) -> Option<Vec<&Expr>> {
    match &expr.kind {
        Kind::Call(call) if COMPARING_FUNCTIONS.contains(&call.name.trim_start_matches("core::")) => Some(expr.parts()),
        // Its operators apply from the left, so all before the last `==` is one side.
        Kind::Chain(chain) => {
            let links: Vec<_> = [&chain.second].into_iter().chain(&chain.rest).collect();
            let last = links.iter().rposition(|link| matches!(link.0, Operator::Equal | Operator::NotEqual))?;
            Some(expr.parts()[..last + 2].to_vec())
        }
        _ => None,
    }
}

/// Whether it holds a literal that could be a secret. The keys of a reference do not count.
pub(super) fn spells(expr: &Expr, counts_numbers: bool) -> bool {
    match expr.literal() {
        Some(Value::String(text)) => !text.is_empty() && !matches!(expr.kind, Kind::Key(_)),
        Some(Value::Number(number)) => counts_numbers && !number.is_zero(),
        _ => !expr.is_reference() && expr.parts().into_iter().any(|part| spells(part, counts_numbers)),
    }
}
