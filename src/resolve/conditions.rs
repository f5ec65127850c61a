//! Validations, preconditions, postconditions and assertions.

use super::Frame;
use crate::config::Condition;
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::value::convert::convert;
use crate::value::{Type, Value};

impl Frame<'_> {
    /// Fails with every condition that is false or broken. An unknown one passes.
    pub(super) fn enforce<'c>(
        &self,
        conditions: impl IntoIterator<Item = &'c Condition>,
        failure: &dyn Fn(&str) -> Diagnostic,
    ) -> Result<(), Errors> {
        let mut errors = Errors::default();
        for condition in conditions {
            if let Some(Some(message)) = errors.keep(self.complaint(condition)) {
                errors.add(failure(&message).label(condition.test.span(), "this is false"));
            }
        }
        errors.or(())
    }

    /// The condition's message, if it is false.
    pub(super) fn complaint(&self, Condition { test, message }: &Condition) -> Result<Option<String>, Errors> {
        let (verdict, text) = (self.evaluate(test)?, self.evaluate(message)?);
        if verdict.is_null() {
            return Err(self
                .located(Diagnostic::error(Code::Null, "a condition needs a bool, but this is null").at(test.span()))
                .into());
        }
        let verdict = convert(&verdict, &Type::Bool)
            .map_err(|mismatch| self.located(mismatch.report("a condition", Some(test.span()))))?;
        if verdict.bare().as_bool() != Some(false) {
            return Ok(None);
        }
        let text = convert(&text, &Type::String)
            .map_err(|mismatch| mismatch.report("`error_message`", Some(message.span())))?;
        Ok(Some(match text {
            Value::String(text) => text.trim().to_owned(),
            Value::Marked(_) => "(the message is not shown, as it holds a sensitive value)".to_owned(),
            other => format!("(the message is {})", other.brief()),
        }))
    }
}
