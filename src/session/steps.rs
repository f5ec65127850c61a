//! `:steps`, and the watching of a question that `:assert` shares.

use std::rc::Rc;

use super::console::Console;
use super::layout::place;
use super::reply::Reply;
use crate::config::{Address, Category, Declaration, Key, Repetition};
use crate::diagnostic::{Errors, Span};
use crate::eval;
use crate::eval::watch::{Part, Watched, tree};
use crate::resolve::{Each, Frame, Instance};
use crate::syntax::{Access, Formula, Reference};
use crate::value::Value;
use crate::value::convert::convert;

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
        if let Some(named) = formula.expr.references().into_iter().find(is_here).and_then(|found| named(frame, found)) {
            open(step, frame, &named, depth + 1)?;
        }
    }
    Ok((watched, resolved.and(outcome)))
}

/// A value that a formula gives: a local, an output, or a variable that a module call sets.
struct Named {
    address: Address,
    name: String,
    formula: Formula,
    /// Where the formula is evaluated.
    instance: Rc<Instance>,
    each: Each,
    is_secret: bool,
    /// The reference takes no further steps into the value.
    is_whole: bool,
}

fn named(frame: &Frame, reference: Reference) -> Option<Named> {
    let (mut address, mut taken) = Address::of_reference(reference)?;
    let mut owner = frame.instance.clone();
    if let Declaration::Module(call) = owner.module().declarations.get(&address)? {
        let key = match call.repetition {
            Repetition::Once => Key::Single,
            _ => reference.steps.get(taken).and_then(Access::literal_key).and_then(Key::of)?,
        };
        taken += usize::from(key != Key::Single);
        (address, taken) = (Address::new(Category::Output, reference.part(taken)?.clone()), taken + 1);
        owner = frame.evaluation.children(&owner, call).ok()?.get(&key)?.clone();
    }
    let (formula, instance, each, is_secret) = match owner.module().declarations.get(&address)? {
        Declaration::Local(formula) => (formula.clone(), owner.clone(), Each::SINGLE, false),
        Declaration::Output(output) => (output.value.clone(), owner.clone(), Each::SINGLE, !output.marks.is_empty()),
        Declaration::Variable(variable) => {
            let caller = owner.caller.as_ref()?;
            (caller.call.argument(&variable.name)?.clone(), owner.parent()?, caller.each.clone(), variable.is_secret())
        }
        _ => return None,
    };
    let (name, is_whole) = (owner.qualify(&address), taken == reference.steps.len());
    Some(Named { address, name, formula, instance, each, is_secret, is_whole })
}

fn open(step: &mut Watched, frame: &Frame, named: &Named, depth: usize) -> Result<(), Errors> {
    if named.is_secret {
        step.parts = vec![Part::Hidden];
        return Ok(());
    }
    let inside = Frame::new(frame.evaluation, &named.instance).for_instance(&named.each);
    let (mut opened, outcome) = watch(&inside, &named.formula, depth)?;
    if is_mocked(frame, named, outcome.ok()) {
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

/// Whether something stands in for the formula, which gives `own`, so that it has no part in the answer.
fn is_mocked(frame: &Frame, Named { address, instance, .. }: &Named, own: Option<Value>) -> bool {
    match instance.module().declarations.get(address) {
        _ if address.category == Category::Variable => false,
        Some(declaration @ Declaration::Output(output)) if !instance.path.is_root() => {
            let own = own.and_then(|own| convert(&own, &output.ty).ok());
            frame.evaluation.value(instance, address, declaration).is_ok_and(|value| Some(value) != own)
        }
        _ => frame.evaluation.inputs.assignments.to(&instance.path, address).next().is_some(),
    }
}
