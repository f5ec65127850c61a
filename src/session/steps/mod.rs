//! `:steps`, and the watching of a question that `:assert` shares.

mod named;

use super::console::Console;
use super::layout::place;
use super::reply::Reply;
use crate::config::Category;
use crate::diagnostic::{Errors, Span};
use crate::eval;
use crate::eval::watch::{Part, Watched, tree};
use crate::resolve::Frame;
use crate::syntax::{Formula, Reference};
use crate::value::Value;
use named::Named;

/// How many named values are opened, one inside another.
const MOST_OPENED: usize = 12;

pub fn steps(console: &mut Console, argument: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let (watched, outcome) = watch_question(console, &console.question(argument)?)?;
    reply.say(tree(&watched, console.columns()))?;
    outcome.map(drop)
}

/// The steps of an expression at the console's place, and what came of it.
pub fn watch_question(console: &Console, formula: &Formula) -> Result<(Watched, Result<Value, Errors>), Errors> {
    watch(&console.frame(console.place()?, &console.evaluation), formula, 0)
}

/// Opens the named value that the formula is, or else the one that it fails by.
fn watch(frame: &Frame, formula: &Formula, depth: usize) -> Result<(Watched, Result<Value, Errors>), Errors> {
    let resolved = frame.resolve_references(formula);
    if resolved.as_ref().is_err_and(Errors::is_fatal) {
        resolved.clone()?;
    }
    let (mut watched, outcome) = eval::watch(formula, frame);
    // A broken reference fails the formula even where `try` or `?:` skips it.
    watched.error = watched.error.or_else(|| resolved.as_ref().err()?.0.first().cloned());
    let step = if formula.expr.ungrouped().is_reference() { Some(&mut watched) } else { watched.failed_leaf() };
    if let Some(step) = step.filter(|_| depth < MOST_OPENED) {
        let is_here = |reference: &Reference| reference.root_range.start == step.span.range.start;
        if let Some(named) =
            formula.expr.references().into_iter().find(is_here).and_then(|found| Named::find(frame, found))
        {
            open(step, frame, &named, depth + 1)?;
        }
    }
    Ok((watched, resolved.and(outcome)))
}

fn open(step: &mut Watched, frame: &Frame, named: &Named, depth: usize) -> Result<(), Errors> {
    if named.is_secret {
        step.parts = vec![Part::Hidden];
        return Ok(());
    }
    let (mut opened, outcome) = watch(&named.frame(frame.evaluation), &named.formula, depth)?;
    if named.is_replaced(frame.evaluation, outcome.ok(), step.error.is_none().then_some(&step.value)) {
        return Ok(());
    }
    opened.headings.insert(0, format!("{} ({})", named.name, place(&named.formula.span())));
    // A declared type or a condition can come between a formula and its value.
    let is_same = match (&step.error, &opened.error) {
        (None, None) => named.address.category == Category::Local || opened.value == step.value,
        (outer, inner) => outer.is_some() && inner.is_some(),
    };
    if named.is_whole && is_same {
        *step = opened;
    } else {
        step.parts = vec![Part::Inner(opened)];
    }
    Ok(())
}
