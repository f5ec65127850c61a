//! Whether a name stands for a secret.

use std::sync::Arc;

use super::secrets::Secrets;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::Scope;
use crate::syntax::{Formula, Reference};
use crate::value::Value;

pub struct Names<'a> {
    pub secrets: &'a Secrets,
    /// Each place where a name may be meant.
    pub scopes: Vec<&'a dyn Scope>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Plain,
    /// The value fails, or its file is broken.
    InDoubt,
    Secret,
}

impl Names<'_> {
    /// Whether any of these references in a formula leads to a value with a secret in it.
    pub(super) fn judge<'r>(&self, references: impl IntoIterator<Item = Reference<'r>>, formula: &Formula) -> Verdict {
        let verdicts =
            references.into_iter().map(|found| self.judge_one(found, &formula.source.span(found.root_range)));
        verdicts.max().unwrap_or(Verdict::Plain)
    }

    fn judge_one(&self, reference: Reference<'_>, root: &Span) -> Verdict {
        if reference.root == "var" && reference.part(0).is_some_and(|name| self.secrets.holds(name)) {
            return Verdict::Secret;
        }
        let is_own = |error: &Diagnostic| error.span().is_some_and(|span| Arc::ptr_eq(&span.source, &root.source));
        let verdicts = self.scopes.iter().map(|scope| match scope.lookup(reference, root) {
            Ok((value, taken)) if holds_secret(&value, reference, taken) => Verdict::Secret,
            Err(errors) if errors.is_fatal() || !errors.0.iter().all(is_own) => Verdict::InDoubt,
            _ => Verdict::Plain,
        });
        verdicts.max().unwrap_or(Verdict::Plain)
    }
}

fn holds_secret(value: &Value, reference: Reference<'_>, position: usize) -> bool {
    let part = reference.steps.get(position).and_then(|step| {
        let holder = value.open_attributes().filter(|_| !value.is_marked()).unwrap_or(value);
        match step.literal_key() {
            Some(Value::Number(index)) => holder.items()?.get(usize::try_from(index.to_i64()?).ok()?),
            Some(key) => holder.get(key.as_str()?),
            None => holder.get(step.attribute()?),
        }
    });
    part.map_or_else(|| value.contains_marks(), |part| holds_secret(part, reference, position + 1))
}
