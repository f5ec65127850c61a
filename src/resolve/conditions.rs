//! Validations, preconditions, postconditions and assertions.

use super::frame::Frame;
use super::instance::{Finding, FindingKind};
use crate::config::{Address, Condition};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::syntax::Formula;
use crate::value::convert::convert;
use crate::value::{Type, Value};

/// Fails with every condition of `owner` that is false or broken. An unknown one passes.
pub fn enforce(
    frame: &Frame,
    owner: &Address,
    conditions: &[Condition],
    failure: &dyn Fn(&str) -> Diagnostic,
) -> Result<(), Errors> {
    let mut errors = Errors::default();
    for condition in conditions.iter().filter(|_| frame.evaluation.inputs.enforces_conditions) {
        if let Some(Some(message)) = errors.keep(complaint(frame, condition)) {
            let error = failure(&message).label(condition.test.span(), "this is false");
            let address = frame.instance.path.at(owner, &frame.each.key);
            frame.evaluation.memo.record(Finding { address, error: error.clone(), kind: FindingKind::FailedCondition });
            errors.add(error);
        }
    }
    errors.or(())
}

/// The condition's message, if it is false.
pub fn complaint(frame: &Frame, condition: &Condition) -> Result<Option<String>, Errors> {
    let (verdict, text) = (frame.evaluate(&condition.test)?, frame.evaluate(&condition.message)?);
    frame.evaluation.inputs.listener.iter().for_each(|listener| listener.judged(&condition.test.span(), &verdict));
    // A variable's validation minds its message only when it needs it.
    Ok(judge(condition, &verdict, &text, frame.validated.is_none()).map_err(|error| frame.located(error))?)
}

/// The same, given the values of its two arguments.
pub fn judge(
    Condition { test, message }: &Condition,
    verdict: &Value,
    text: &Value,
    minds_unused_message: bool,
) -> Result<Option<String>, Diagnostic> {
    let refuse_null = |value: &Value, formula: &Formula, need: &str| match value.is_null() {
        true => Err(Diagnostic::error(Code::Null, format!("{need}, but this is null")).at(formula.span())),
        false => Ok(()),
    };
    refuse_null(verdict, test, "a condition needs a bool")?;
    let is_false = verdict.is_known() && {
        let verdict =
            convert(verdict, &Type::Bool).map_err(|mismatch| mismatch.report("a condition", Some(test.span())))?;
        verdict.bare().as_bool() == Some(false)
    };
    if !is_false && !minds_unused_message {
        return Ok(None);
    }
    let text =
        convert(text, &Type::String).map_err(|mismatch| mismatch.report("`error_message`", Some(message.span())))?;
    if !is_false {
        return refuse_null(&text, message, "`error_message` needs a string").map(|()| None);
    }
    Ok(Some(match text {
        Value::String(text) => text.trim().to_owned(),
        Value::Marked(_) => "(the message is not shown, as it holds a sensitive value)".to_owned(),
        other => format!("(the message is {})", other.brief()),
    }))
}
