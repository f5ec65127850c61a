//! `replace_triggered_by`.

use super::Resource;
use super::ignored::{part, step_to_key, suits};
use crate::config::{Address, Category, Declaration, Key, Repetition};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::resolve::frame::Frame;
use crate::resolve::instance::Computed;
use crate::resolve::lookup::check_attributes;
use crate::syntax::{Access, AccessKind, Expr, Formula, Kind};
use crate::value::{Step, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    No,
    /// Only a provider could tell.
    Perhaps,
    Yes,
}

/// Whether something that the instance's `replace_triggered_by` names is updated or replaced.
pub fn are_pulled(resource: &Resource, frame: &Frame) -> Result<Verdict, Errors> {
    let formula = resource.block.lifecycle().and_then(|lifecycle| lifecycle.formula("replace_triggered_by"));
    let Some((formula, Kind::Tuple(triggers))) = formula.map(|formula| (formula, &formula.expr.kind)) else {
        return Ok(Verdict::No);
    };
    triggers.iter().try_fold(Verdict::No, |verdict, trigger| Ok(verdict.max(is_pulled(frame, formula, trigger)?)))
}

/// What is no resource of the module is left for validation to report.
fn is_pulled(frame: &Frame, formula: &Formula, trigger: &Expr) -> Result<Verdict, Errors> {
    let (evaluation, module) = (frame.evaluation, frame.instance.module());
    let Some(reference) = trigger.as_reference() else { return Ok(Verdict::No) };
    let Some((address, taken)) = Address::of_reference(reference) else { return Ok(Verdict::No) };
    let declaration = module.declarations.get(&address).filter(|_| address.category == Category::Resource);
    let Some(declaration @ Declaration::Resource(block)) = declaration else { return Ok(Verdict::No) };
    let watched = Resource::new(Frame::new(evaluation, frame.instance), block)?;
    let whole = evaluation.value(frame.instance, &address, declaration)?;
    let steps = reference.steps[taken..].iter().map(|step| step_of(frame, formula, step));
    let path = steps.collect::<Result<Option<Vec<Step>>, Errors>>()?;
    let is_open = !whole.is_known() && !matches!(block.repetition, Repetition::Once);
    let Some(path) = path.filter(|_| !is_open) else { return Ok(Verdict::Perhaps) };
    let absent = |key: &Key| {
        let summary = format!("`replace_triggered_by` names {}, which has no instance", watched.address(key));
        Diagnostic::error(Code::Address, summary).at(formula.source.span(trigger.range))
    };
    let has_key = reference.steps.get(taken).is_some_and(|step| step.attribute().is_none());
    let (key, planned, path) = match (&block.repetition, &path[..]) {
        (Repetition::Once, _) if !has_key => (Key::Single, Some(whole).filter(|whole| !whole.is_null()), &path[..]),
        (_, []) if whole.bare().children().next().is_some() => return any_change(&watched, &whole),
        (Repetition::Count(_) | Repetition::ForEach(_), [key, inside @ ..]) if has_key => {
            (Key::from(key), part(&whole, &Key::from(key)), inside)
        }
        (_, [key, ..]) if has_key => (Key::from(key), None, &path[..]),
        _ => (Key::Single, None, &path[..]),
    };
    // Terraform looks at the attribute's name only once the instance changes.
    if let (Some(planned), Some(schema), [_, ..]) = (&planned, &watched.schema, path)
        && let Err(error) = check_attributes(block, schema, reference, taken + usize::from(has_key), &formula.span())
        && change(&watched, &key, planned.clone(), &[])? == Verdict::Yes
    {
        return Err(frame.located(error).into());
    }
    match planned {
        Some(planned) => change(&watched, &key, planned, path),
        // An instance that is destroyed triggers nothing. A deposed object is no instance.
        None if path.is_empty() && !has_key && evaluation.moved()?.has_resource(&watched.address(&key)) => {
            Ok(Verdict::No)
        }
        None if evaluation.moved()?.sources.contains_key(&watched.address(&key))
            && super::existing::object(&watched, &key)?.is_some() =>
        {
            Ok(Verdict::No)
        }
        None => Err(frame.located(absent(&key)).into()),
    }
}

/// `None` if it is unknown.
fn step_of(frame: &Frame, formula: &Formula, step: &Access) -> Result<Option<Step>, Errors> {
    Ok(match &step.kind {
        AccessKind::Attribute(name) => Some(Step::Attribute(name.clone())),
        AccessKind::Index(key) => step_to_key(frame.evaluate(&Formula::new(key.clone(), &formula.source))?.bare()),
        AccessKind::Splat(_) => None,
    })
}

/// Kept, as each of many instances may watch all those of another resource.
fn any_change(watched: &Resource, whole: &Value) -> Result<Verdict, Errors> {
    let (Frame { evaluation, instance, .. }, address) = (&watched.frame, &watched.block.address);
    let computed = evaluation.memo.get_or_compute(&instance.planning, instance, address, || {
        // Read again, so that the verdict goes when the value does.
        evaluation.value(instance, address, &instance.module().declarations[address])?;
        let mut verdict = Verdict::No;
        for (position, planned) in whole.bare().children().enumerate() {
            verdict = verdict.max(change(watched, &Key::from(&whole.bare().step_to(position)), planned.clone(), &[])?);
        }
        Ok(Computed::Value(if verdict == Verdict::Perhaps {
            Value::dynamic()
        } else {
            Value::Bool(verdict == Verdict::Yes)
        }))
    });
    Ok(match computed? {
        Computed::Value(Value::Bool(true)) => Verdict::Yes,
        Computed::Value(Value::Bool(false)) => Verdict::No,
        _ => Verdict::Perhaps,
    })
}

/// Whether a plan changes the part of an instance at this path. Creating it is no change.
fn change(watched: &Resource, key: &Key, planned: Value, path: &[Step]) -> Result<Verdict, Errors> {
    let Some(existing) = super::existing::object(watched, key)? else { return Ok(Verdict::No) };
    let is_unseen = !existing.value.is_wholly_known();
    let enter = |owner: Value, step: &Step| {
        part(&owner, &Key::from(step)).filter(|_| watched.schema.is_none() || suits(&owner, step))
    };
    let follow = |object: Value| path.iter().try_fold(object, enter);
    let [before, after] = [watched.masked(key, existing.value), planned].map(follow);
    let is_known = after.as_ref().is_none_or(Value::is_wholly_known);
    Ok(match () {
        () if existing.is_tainted && path.is_empty() => Verdict::Yes,
        () if is_unseen => Verdict::Perhaps,
        () if before == after => Verdict::No,
        // With no schema, two types can hide one value.
        () if watched.is_built_in() || (watched.schema.is_some() && is_known) => Verdict::Yes,
        () => Verdict::Perhaps,
    })
}
