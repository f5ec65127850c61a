//! Values that are needed before there is a plan: a module's source and, in OpenTofu, a few more.

use std::rc::Rc;

use super::Evaluation;
use super::expansion::for_each;
use super::frame::Frame;
use super::graph::Dependency;
use super::inputs::Mode;
use super::instance::{Each, Expansion, Instance};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::dialect::{Dialect, allowed_by_opentofu};
use crate::eval::{Constant, Scope, evaluate};
use crate::syntax::{Block, Formula, Reference};
use crate::value::Value;

/// A formula's value to `init`, which knows less than the frame does. It is wholly known. `name` is its argument's.
pub fn value(frame: &Frame, formula: &Formula, name: &str, code: Code) -> Result<Value, Errors> {
    let refuse = |span: Span, summary: String| Diagnostic::error(code, summary).at(span);
    let (mode, remedy) = match frame.dialect() {
        Dialect::Terraform => {
            (Mode::Init, "each variable that it depends on needs `const = true` (or pass -tofu), and a value")
        }
        Dialect::OpenTofu => (Mode::Static, "each variable that it depends on needs a value"),
    };
    let references = formula.expr.references();
    let is_late = |found: &&Reference| mode == Mode::Init && !matches!(found.root, "var" | "local" | "path");
    if let Some(found) = references.iter().find(is_late) {
        let summary = format!("`{name}` can refer only to const variables, locals and paths");
        return Err(refuse(formula.source.span(found.range(1)), summary).into());
    }
    let value = match formula.expr.literal() {
        Some(literal) => literal.clone(),
        None => {
            // What the other evaluation reads is not recorded in this one.
            frame.evaluation.memo.depend_on(Dependency::Anything);
            let (early, mut ancestors) = (frame.evaluation.with(|inputs| inputs.mode = mode), Vec::new());
            Frame::new(&early, &counterpart(&early, frame.instance, &mut ancestors)).evaluate(formula)?
        }
    };
    if !value.is_wholly_known() {
        let error = refuse(formula.span(), format!("`{name}` is needed before a plan, when this is unknown"));
        return Err(error.hint(remedy).into());
    }
    Ok(value)
}

/// An argument of a `backend` or `cloud` block. `init` records it in the clear, so it may not be a secret.
pub fn backend_setting(frame: &Frame, formula: &Formula, name: &str) -> Result<Value, Errors> {
    let value = match frame.dialect() {
        Dialect::OpenTofu => value(frame, formula, name, Code::Declaration)?,
        Dialect::Terraform => evaluate(formula, &Constant { place: "a backend's setting" }).map_err(|errors| {
            let is_static = |found: &Reference| matches!(found.root, "var" | "local" | "path");
            if formula.expr.references().iter().all(is_static) { errors.map(allowed_by_opentofu) } else { errors }
        })?,
    };
    if value.deep_marks().sensitive {
        return Err(Diagnostic::error(Code::Sensitive, format!("a backend's `{name}` cannot be sensitive"))
            .at(formula.span())
            .into());
    }
    Ok(value)
}

/// Those of a `provider` block: one, unless it has OpenTofu's `for_each`.
pub fn provider_instances(frame: &Frame, provider: &Block) -> Result<Expansion, Errors> {
    let Some(formula) = provider.body.formula("for_each") else { return Ok(Expansion::Known([Each::SINGLE].into())) };
    let value = value(frame, formula, "for_each", Code::ForEach)?;
    for_each(frame, &Formula::literal(value, &formula.span()), "the `for_each` of a provider")
}

/// An instance holds its parent only weakly, so the parents are `kept`.
fn counterpart(early: &Evaluation, instance: &Instance, kept: &mut Vec<Rc<Instance>>) -> Rc<Instance> {
    let Some((caller, parent)) = instance.caller.as_ref().zip(instance.parent()) else { return early.root.clone() };
    let parent = counterpart(early, &parent, kept);
    kept.push(parent.clone());
    parent.child(&caller.call, &instance.module(), Each::unknown(&caller.call.repetition))
}
