//! Entries such as `data.aws_region.here.region = "eu-west-1"`. One that fails changes nothing.

use std::rc::Rc;
use std::sync::Arc;

use super::instances::{holders, missing_instance};
use crate::config::{Address, Category, Declaration, Key};
use crate::diagnostic::{Code, Diagnostic, Errors, Source};
use crate::resolve::{Assignment, Each, Evaluation, Frame, Instance, Mode, Target, expand};
use crate::session::console::Console;
use crate::syntax::{Expr, Formula, Kind, parse_expression};
use crate::value::{Path, Step, Text, Type, Value};

pub fn assign(console: &mut Console, written: &Formula, formula: &Formula) -> Result<(), Errors> {
    let target = Target::find(&console.evaluation, &console.place()?.instance, written)?;
    commit(console, &target, formula)
}

/// `local.name = …` in the scope of a child module.
pub fn replace_local(console: &mut Console, name: &Text, formula: &Formula) -> Result<(), Errors> {
    let source = Source::from_line(formula.source.name.clone(), format!("local.{name}"), formula.span().line());
    assign(console, &parse_expression(&source.whole())?, formula)
}

fn commit(console: &mut Console, target: &Target, formula: &Formula) -> Result<(), Errors> {
    let (place, address) = (console.place()?.clone(), &target.address.address);
    let (mut new, mut earlier) = (Vec::new(), Vec::new());
    let parts = split(target, formula);
    for (path, formula) in parts.iter().cloned() {
        let (depth, each) = (place.instance.path.0.len(), place.each.clone());
        let assignment = Assignment { target: target.address.clone(), path, formula, depth, each };
        target.admit(&assignment)?;
        new.push(assignment);
    }
    console.reassign([&target.address], |all| {
        earlier.clone_from(all.naming(address));
        new.into_iter().for_each(|assignment| all.add(assignment));
    });
    let outcome = parts
        .iter()
        .try_for_each(|(_, part)| check_names(&console.evaluation, &place.instance, part))
        .and_then(|()| verify(&console.evaluation, target, formula));
    if outcome.is_err() {
        console.reassign([&target.address], |all| *all.naming(address) = earlier);
    }
    outcome
}

/// An object that is written out sets each attribute apart, so that each can be listed and taken back.
fn split(target: &Target, formula: &Formula) -> Vec<(Path, Formula)> {
    let apart = match &formula.expr.kind {
        Kind::Object(items) if target.path.is_empty() && target.address.address.category != Category::Local => {
            let part = |(key, value): &(Expr, Expr)| {
                let name = Step::Attribute(key.literal()?.as_str()?.into());
                Some((Path(vec![name]), Formula::new(value.clone(), &formula.source)))
            };
            items.iter().map(part).collect()
        }
        _ => None,
    };
    apart.unwrap_or_else(|| vec![(target.path.clone(), formula.clone())])
}

/// Finds a misspelt name even if the target has no instance to try the formula on.
fn check_names(evaluation: &Evaluation, instance: &Rc<Instance>, formula: &Formula) -> Result<(), Errors> {
    let (index, entry) = (Value::unknown(Type::Number), (Value::unknown(Type::String), Value::dynamic()));
    let each = Each { key: Key::Single, index: Some(index), entry: Some(entry), is_stand_in: true };
    let extras = [(Text::from("self"), Value::dynamic())];
    let outcome = Frame { each: &each, extras: &extras, ..Frame::new(evaluation, instance) }.evaluate(formula);
    own_errors(outcome, formula)
}

fn verify(evaluation: &Evaluation, target: &Target, formula: &Formula) -> Result<(), Errors> {
    let (address, key) = (&target.address.address, &target.address.key);
    let holders = holders(evaluation, &target.address).map_err(|error| error.at(target.span.clone()))?;
    let (mut missing, mut is_found) = (None, false);
    for instance in &holders {
        let outcome = match (&target.declaration, target.path.0.first(), &target.module) {
            // The other outputs may well depend on the formula.
            (Declaration::Module(call), Some(Step::Attribute(name)), Some(module)) => {
                let output = Address::new(Category::Output, name.clone());
                evaluation.children(instance, call).and_then(|children| {
                    let value = |child| evaluation.value(child, &output, &module.declarations[&output]).map(drop);
                    children.instances.iter().try_for_each(value).map(|()| Value::dynamic())
                })
            }
            _ => evaluation.value(instance, address, &target.declaration),
        };
        let fault = absence(evaluation, instance, &target.declaration, key, outcome.as_ref().ok());
        own_errors(outcome, formula)?;
        is_found |= fault.is_none();
        missing = missing.or(fault);
    }
    missing.filter(|_| !is_found).map_or(Ok(()), |error| Err(error.at(target.span.clone()).into()))
}

/// An error if the block, whose value is `whole`, has no instance with this key.
fn absence(
    evaluation: &Evaluation,
    instance: &Rc<Instance>,
    declaration: &Declaration,
    key: &Key,
    whole: Option<&Value>,
) -> Option<Diagnostic> {
    let (Declaration::Resource(block) | Declaration::Module(block)) = declaration else { return None };
    let is_stored = whole.filter(|whole| whole.is_known()).map(|whole| match key {
        Key::Single => true,
        Key::Index(index) => *index < whole.bare().children().count(),
        Key::Name(name) => whole.bare().get(name).is_some(),
    });
    if is_stored == Some(true) {
        return None;
    }
    let wanted = instance.path.at(&block.address, key);
    missing_instance(&expand(&Frame::new(evaluation, instance), block).ok()?, &wanted).or_else(|| {
        let error = Diagnostic::error(Code::Address, format!("the state has no instance {wanted}"));
        (is_stored.is_some() && evaluation.inputs.mode == Mode::State)
            .then(|| error.hint("`:plan on` gives it the instances of the configuration"))
    })
}

/// What else is wrong with the target was so before, and the assignment may be a step towards mending it.
fn own_errors(outcome: Result<Value, Errors>, formula: &Formula) -> Result<(), Errors> {
    let is_own = |error: &Diagnostic| {
        error.is_fatal()
            || error.is(Code::Cycle)
            || error.span().is_some_and(|span| Arc::ptr_eq(&span.source, &formula.source))
    };
    let explained = |error: Diagnostic| match error.is(Code::Cycle) {
        true => error.hint("in an assignment, `self` is the resource as it was before"),
        false => error,
    };
    Errors(outcome.err().unwrap_or_default().0.into_iter().filter(is_own).map(explained).collect()).or(())
}
