//! Text that is compared with a secret, and so is likely to be that secret.

use std::cell::{LazyCell, RefCell};

use foldhash::HashSet;

use super::names::{Names, Verdict};
use crate::diagnostic::Range;
use crate::syntax::{Expr, Formula, Kind, Operator};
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
        let mut formulas = self.0.borrow_mut();
        formulas.iter().for_each(|formula| formula.source.doubt(false));
        formulas.retain(|formula| in_comparisons(formula, names) != Verdict::Secret);
    }
}

/// Conceals each comparison of a secret with a literal, and gives the gravest verdict on any.
pub(super) fn in_comparisons(formula: &Formula, names: &Names) -> Verdict {
    let free: HashSet<Range> = formula.expr.references().iter().map(|found| found.root_range).collect();
    // A loop's variable may stand for a part of anything that the formula reads.
    let of_loop = LazyCell::new(|| names.judge(formula.expr.references(), formula));
    let judge = |sides: Vec<&Expr>| {
        let references = sides.iter().flat_map(|side| side.references());
        let (named, bound): (Vec<_>, Vec<_>) = references.partition(|found| free.contains(&found.root_range));
        let verdict = names.judge(named, formula).max(if bound.is_empty() { Verdict::Plain } else { *of_loop });
        match verdict {
            Verdict::Plain => {}
            Verdict::InDoubt => formula.source.doubt(true),
            Verdict::Secret => sides.iter().for_each(|side| formula.source.span(side.range).conceal()),
        }
        verdict
    };
    compared(&formula.expr).map(judge).max().unwrap_or(Verdict::Plain)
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
