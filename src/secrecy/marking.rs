//! What makes a value secret.

use crate::diagnostic::Span;
use crate::syntax::Expr;
use crate::value::Value;

/// The arguments of a `variable` or an `output` that mark it.
pub(super) const MARKING_ARGUMENTS: [&str; 2] = ["sensitive", "ephemeral"];

/// Whether the value as a whole is sensitive or ephemeral.
pub fn is_secret(value: &Value) -> bool {
    matches!(value, Value::Marked(marked) if marked.marks.sensitive || marked.marks.ephemeral)
}

/// Whether the function of this name marks its argument.
#[inline(always)]
pub fn is_marking(function: &str) -> bool {
    matches!(function, "sensitive" | "core::sensitive")
}

/// What is written inside `sensitive(…)` is a secret, unless it only names a value. `None`: it does not parse.
pub fn in_marking_call(inside: &Span, arguments: Option<&[Expr]>) {
    if !arguments.is_some_and(|arguments| arguments.iter().all(Expr::is_reference)) {
        inside.conceal();
    }
}

/// Whether it is a reference with at least one step. A bare word may be a secret that lacks its quotes.
pub(super) fn names_a_value(expr: &Expr) -> bool {
    expr.is_reference() && expr.name().is_none()
}
