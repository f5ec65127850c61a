//! The verdict of one assertion, and the reasons for it.

use super::aftermath::Aftermath;
use super::gaps::{GIVE_A_SCHEMA, doubt};
use super::walk::{Progress, Walk};
use crate::config::Condition;
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::eval::watch::parts_of_failure;
use crate::resolve::judge;
use crate::{eval, secrecy};

/// The message and the error of an assertion that is false.
pub fn check(assertion: &Condition, walk: &Walk, scope: &Aftermath) -> Result<Option<(String, Diagnostic)>, Errors> {
    let (Condition { test, message }, cast) = (assertion, &walk.providers.cast);
    let (verdict, text, span) = (scope.evaluate(test)?, scope.evaluate(message)?, test.span());
    if cast.notes.lacks_schema() && test.expr.calls().iter().any(|call| call.name.ends_with("issensitive")) {
        let doubt = doubt("without a schema, tfsh cannot tell which attributes are sensitive", &span);
        return Err(doubt.hint(GIVE_A_SCHEMA).into());
    }
    let explained = |code: Code, summary: &str| {
        let parts = (!cast.file.reads_secret(test)).then(|| parts_of_failure(&eval::watch(test, scope).0));
        // An assertion may well spell out the secret that it compares with.
        secrecy::in_replacement(test, &verdict);
        parts.into_iter().flatten().fold(Diagnostic::error(code, summary).at(test.span()), Diagnostic::note)
    };
    if let Some(message) = judge(assertion, &verdict, &text, true)? {
        let error = explained(Code::Assertion, &format!("assertion failed: {message}"));
        return Ok(Some((message, error)));
    }
    if verdict.is_known() {
        return Ok(None);
    }
    if let Some(gap) = cast.notes.gap_behind(&verdict) {
        secrecy::in_replacement(test, &verdict);
        return Err(gap.doubt("this condition", &span).into());
    }
    let error = explained(Code::UnknownInTest, "this condition is unknown");
    Err(Errors::from(match walk.evaluation.inputs.is_applying {
        _ if walk.progress.contains(&Progress::Failed) => {
            error.hint("what depends on an expected failure is not evaluated")
        }
        false => error.hint("use `command = apply`, or a mock with `override_during = plan`"),
        true => error,
    }))
}
