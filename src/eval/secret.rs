//! Evaluates what is secret, or is about to be marked.

use super::trace::Trace;
use super::{Evaluated, Evaluator};
use crate::diagnostic::Errors;
use crate::secrecy;
use crate::syntax::{Call, Expr, Kind};
use crate::value::Value;

impl Evaluator<'_> {
    /// Runs `work` on the contents of a value, which stay out of all messages if it was marked.
    pub(super) fn guarding<T>(&mut self, is_marked: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_secret = self.is_secret;
        self.is_secret |= is_marked;
        let outcome = work(self);
        self.is_secret = was_secret;
        outcome
    }

    #[cold]
    pub(super) fn run_in_secret(self, expr: &Expr) -> Result<Value, Errors> {
        let start = self.trace.map(|trace| (trace, trace.len()));
        let outcome = Self { is_secret: true, ..self }.run(expr);
        start.inspect(|(trace, length)| trace.hide_from(*length));
        outcome
    }

    #[cold]
    pub(super) fn marking_call(&mut self, call: &Call, whole: &Expr) -> Evaluated {
        self.guarding(true, |this| this.bounded(whole, |this| this.call(call, whole.range)))
    }

    #[cold]
    pub(super) fn compute_traced(&mut self, expr: &Expr, trace: &Trace) -> Evaluated {
        let (earlier_events, earlier_secrets) = (trace.len(), self.secrets_made);
        let value = self.compute_untraced(expr)?;
        let marks_a_part = match &expr.ungrouped().kind {
            // The collection reaches the secret through the loop's variables.
            Kind::For(_) | Kind::Join(_) => self.secrets_made > earlier_secrets,
            Kind::Call(call) => call.name.contains("template") && value.contains_marks(),
            _ => false,
        };
        if marks_a_part || secrecy::is_secret(&value) {
            trace.hide_from(earlier_events);
            self.secrets_made += usize::from(!expr.is_reference());
        }
        Ok(value)
    }
}
