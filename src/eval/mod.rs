//! Tree and scope to value.
//!
//! A failed expression still gives a value, an unknown of the type that it would have had, while its
//! error waits in a list. `?:`, `&&`, `||`, `try` and `can` need both that type and a way to take the
//! error back. Only a limit or Ctrl-C, which nothing may hide, travels as `Err`.

mod access;
mod call;
mod conditional;
mod constraint;
mod constructor;
pub mod function;
mod loops;
mod operator;
mod scope;
mod secret;
mod splat;
mod template;
mod terms;
pub mod trace;
pub mod watch;
mod work;

use std::sync::Arc;

pub use access::attribute_of;
pub use constraint::constraint;
pub use scope::{Callee, Constant, Environment, Scope};
use terms::Terms;
use trace::{Purpose, Trace};
use watch::{Part, Watched, Watcher};

use crate::diagnostic::{Code, Diagnostic, Errors, Range, Source, Span};
use crate::limits::{self, Limit};
use crate::secrecy;
use crate::syntax::{Expr, Formula, Kind};
use crate::value::convert::Mismatch;
use crate::value::{Origins, Text, Trait, Type, Value};

/// `Err` is always fatal.
pub type Evaluated<T = Value> = Result<T, Diagnostic>;

/// Evaluates a formula. References are looked up as they are reached.
pub fn evaluate(formula: &Formula, scope: &dyn Scope) -> Result<Value, Errors> {
    let evaluator = Evaluator::new(&formula.source, scope);
    if formula.is_concealed() { evaluator.run_in_secret(&formula.expr) } else { evaluator.run(&formula.expr) }
}

/// Evaluates a formula, and records the value of each part of it, up to an error if there is one.
pub fn watch(formula: &Formula, scope: &dyn Scope) -> (Watched, Result<Value, Errors>) {
    let watcher = Watcher::default();
    let is_secret = formula.is_concealed();
    let mut evaluator = Evaluator { watcher: Some(&watcher), is_secret, ..Evaluator::new(&formula.source, scope) };
    let (watched, outcome) = evaluator.watched(&formula.expr, &watcher);
    (watched, evaluator.conclude(outcome))
}

pub struct Evaluator<'a> {
    source: &'a Arc<Source>,
    scope: &'a dyn Scope,
    trace: Option<&'a Trace>,
    watcher: Option<&'a Watcher>,
    terms: Option<Box<Terms>>,
    /// The variables of the enclosing loops, innermost last.
    bindings: Vec<(Text, Value)>,
    errors: Vec<Diagnostic>,
    /// Errors are likely to be dropped, so no time goes into hints.
    is_tentative: bool,
    /// Unmarked values may be the elements of a marked collection, or about to be marked, so none may be shown.
    is_secret: bool,
    /// How many expressions have given a secret of their own making, while a trace listened.
    secrets_made: usize,
    /// A loop's condition is being tried on unknowns.
    is_on_trial: bool,
    /// What is being evaluated has no part in the answer.
    is_aside: bool,
}

impl<'a> Evaluator<'a> {
    fn new(source: &'a Arc<Source>, scope: &'a dyn Scope) -> Self {
        let (bindings, errors) = (Vec::new(), Vec::new());
        Self {
            source,
            scope,
            trace: scope.trace(),
            watcher: None,
            terms: scope.records_terms().then(Box::default),
            bindings,
            errors,
            is_tentative: false,
            is_secret: false,
            secrets_made: 0,
            is_on_trial: false,
            is_aside: false,
        }
    }

    #[inline(always)]
    fn run(mut self, expr: &Expr) -> Result<Value, Errors> {
        let outcome = self.eval(expr);
        self.conclude(outcome)
    }

    #[inline(always)]
    fn conclude(self, outcome: Evaluated) -> Result<Value, Errors> {
        let value = outcome?;
        if self.errors.is_empty() { Ok(value) } else { Err(one_for_each_place(self.errors)) }
    }

    /// Most nodes are literals, which need no call.
    #[inline(always)]
    fn eval(&mut self, expr: &Expr) -> Evaluated {
        match &expr.kind {
            Kind::Literal(Value::Number(number)) => Ok(number.clone().into()),
            Kind::Literal(value) => Ok(value.clone()),
            _ => self.compute(expr),
        }
    }

    #[inline(always)]
    fn compute(&mut self, expr: &Expr) -> Evaluated {
        match self.trace {
            None => self.compute_untraced(expr),
            Some(trace) => self.compute_traced(expr, trace),
        }
    }

    #[inline(always)]
    fn compute_untraced(&mut self, expr: &Expr) -> Evaluated {
        match self.watcher {
            None if self.terms.is_none() => self.by_kind(expr),
            None => self.compute_with_terms(expr),
            Some(watcher) => self.compute_watched(expr, watcher),
        }
    }

    #[cold]
    fn compute_watched(&mut self, expr: &Expr, watcher: &Watcher) -> Evaluated {
        let (watched, outcome) = self.watched(expr, watcher);
        let is_computed =
            matches!(expr.ungrouped().kind, Kind::Name(_) | Kind::Access(..) | Kind::Call(_) | Kind::Chain(_));
        if is_computed || !watched.parts.is_empty() || watched.error.is_some() {
            watcher.add(Part::Inner(watched));
        }
        outcome
    }

    fn watched(&mut self, expr: &Expr, watcher: &Watcher) -> (Watched, Evaluated) {
        let (expr, outer, earlier_errors) = (expr.ungrouped(), watcher.enter(), self.errors.len());
        let outcome = self.by_kind(expr);
        let (value, error) = match &outcome {
            Ok(value) => (value.clone(), self.errors.get(earlier_errors).cloned()),
            Err(fatal) => (Value::dynamic(), Some(fatal.clone())),
        };
        (watcher.leave(outer, expr, self.span(expr.range), value, error), outcome)
    }

    /// Each kind stays out of line, so that none pays for the stack frame of another.
    fn by_kind(&mut self, expr: &Expr) -> Evaluated {
        match &expr.kind {
            Kind::Literal(value) | Kind::Key(value) => Ok(value.clone()),
            Kind::Name(_) => self.access(expr, &[]),
            Kind::Access(root, steps) => self.access(root, steps),
            Kind::Group(inner) => self.by_kind(inner),
            Kind::Negate(operand) => self.negate(operand),
            Kind::Not(operand) => self.not(operand),
            Kind::Chain(chain) => self.chain(chain),
            Kind::Conditional(parts) => self.bounded(expr, |this| this.conditional(parts)),
            Kind::Template(parts) => self.bounded(expr, |this| this.template(parts, expr.range)),
            Kind::Join(each) => self.bounded(expr, |this| this.join(each, expr.range)),
            Kind::Tuple(items) => self.tuple(items, expr.range),
            Kind::Object(items) => self.object(items, true, expr.range),
            Kind::JsonObject(items) => self.object(items, false, expr.range),
            Kind::For(each) => self.bounded(expr, |this| this.for_loop(each, expr.range)),
            Kind::Call(call) if secrecy::is_marking(&call.name) => self.marking_call(call, expr),
            Kind::Call(call) => self.bounded(expr, |this| this.call(call, expr.range)),
            Kind::Invalid(error) => self.fail(error.clone()),
        }
    }

    /// Holds the value that `work` gives to the limits.
    #[inline(never)]
    fn bounded(&mut self, expr: &Expr, work: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        let outcome = work(self);
        if let Ok(value) = &outcome {
            self.within(value.check_limits(), expr.range)?;
        }
        outcome
    }

    /// Evaluates an expression whose errors the caller may well drop, and hands them over.
    pub fn attempt(&mut self, expr: &Expr) -> Evaluated<(Value, Vec<Diagnostic>)> {
        let (earlier_errors, earlier_events) = (self.errors.len(), self.trace.map_or(0, Trace::len));
        let was_tentative = std::mem::replace(&mut self.is_tentative, true);
        let value = self.eval(expr)?;
        self.is_tentative = was_tentative;
        if self.errors.len() > earlier_errors {
            self.trace.inspect(|trace| trace.truncate(earlier_events));
        }
        Ok((value, self.errors.split_off(earlier_errors)))
    }

    /// Runs `work`, which has no part in the answer, and leaves it out of the trace.
    fn untraced<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let earlier_events = self.trace.map_or(0, Trace::len);
        let was_aside = std::mem::replace(&mut self.is_aside, true);
        let outcome = self.unwatched(work);
        self.is_aside = was_aside;
        self.trace.inspect(|trace| trace.truncate(earlier_events));
        outcome
    }

    fn unwatched<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let watcher = self.watcher.take();
        let outcome = work(self);
        self.watcher = watcher;
        outcome
    }

    #[inline(always)]
    fn is_observed(&self) -> bool {
        self.trace.is_some() || self.watcher.is_some()
    }

    pub fn span(&self, range: Range) -> Span {
        self.source.span(range)
    }

    #[cold]
    fn error(&self, code: Code, range: Range, summary: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, summary).at(self.span(range))
    }

    /// Records an error, and gives the unknown that stands in for the failed value.
    #[cold]
    pub fn fail(&mut self, error: Diagnostic) -> Evaluated {
        const STEPS_PER_ERROR: usize = 4;
        if error.is_fatal() {
            return Err(error);
        }
        limits::spend(STEPS_PER_ERROR)
            .map_err(|limit| error.span().cloned().into_iter().fold(limit.into(), Diagnostic::at))?;
        // A loop may fail for millions of elements. Past the first many, an earlier error stands for the new one.
        const MOST_KEPT: usize = 100_000;
        let earlier = self.errors.last().filter(|_| self.errors.len() >= MOST_KEPT).cloned();
        self.errors.push(earlier.unwrap_or(error));
        Ok(Value::dynamic())
    }

    pub fn fail_all(&mut self, errors: impl IntoIterator<Item = Diagnostic>) -> Evaluated {
        errors.into_iter().try_fold(Value::dynamic(), |_, error| self.fail(error))
    }

    #[inline(always)]
    fn within(&self, check: Result<(), Limit>, range: Range) -> Evaluated<()> {
        check.map_err(|limit| self.passed(limit, range))
    }

    #[cold]
    fn passed(&self, limit: Limit, range: Range) -> Diagnostic {
        Diagnostic::from(limit).at(self.span(range))
    }

    fn try_convert(&self, value: &Value, to: &Type, range: Range, purpose: Purpose) -> Result<Value, Box<Mismatch>> {
        let converted = match self.trace {
            None => crate::value::convert::convert(value, to),
            Some(trace) => trace.convert(value, to, self.span(range), purpose, self.is_secret),
        };
        if let (Some(watcher), Ok(after)) = (self.watcher, &converted)
            && !self.is_secret
            && after.ty() != value.ty()
        {
            watcher.add(Part::Converted { before: value.clone(), after: after.clone(), purpose });
        }
        converted.map_err(|mismatch| self.guarded(mismatch))
    }

    /// Shows `:explain` a conversion that a function has made by itself.
    pub fn note_conversion(&self, value: &Value, to: &Type, range: Range, purpose: Purpose) {
        if self.is_observed() {
            drop(self.try_convert(value, to, range, purpose));
        }
    }

    pub fn guarded(&self, mismatch: Box<Mismatch>) -> Box<Mismatch> {
        if self.is_secret { mismatch.concealed() } else { mismatch }
    }

    /// Converts a value, or records why it does not convert and gives `None`.
    #[inline(always)]
    fn convert(&mut self, value: Value, to: &Type, range: Range, purpose: Purpose) -> Evaluated<Option<Value>> {
        match (&value, to) {
            (Value::Number(_), Type::Number) | (Value::String(_), Type::String) | (Value::Bool(_), Type::Bool) => {
                Ok(Some(value))
            }
            (_, Type::Any) => Ok(Some(value)),
            _ => self.convert_other(&value, to, range, purpose),
        }
    }

    #[inline(never)]
    fn convert_other(&mut self, value: &Value, to: &Type, range: Range, purpose: Purpose) -> Evaluated<Option<Value>> {
        self.within(work::spend_on_converting(value, to), range)?;
        match self.try_convert(value, to, range, purpose) {
            Ok(converted) => Ok(Some(self.derived(converted, [value]))),
            Err(mismatch) => self.fail(mismatch.report(&purpose.to_string(), Some(self.span(range)))).map(|_| None),
        }
    }

    /// Like [`Self::convert`], for a place that takes no null.
    #[inline(always)]
    fn require(&mut self, value: Value, to: &Type, range: Range, purpose: Purpose) -> Evaluated<Option<Value>> {
        if value.is_null() {
            return self.refuse_null(to, range, purpose).map(|_| None);
        }
        self.convert(value, to, range, purpose)
    }

    fn refuse_null(&mut self, wanted: &Type, range: Range, purpose: Purpose) -> Evaluated {
        let wanted = if wanted.is_any() { "a value".to_owned() } else { wanted.phrase() };
        self.fail(self.error(Code::Null, range, format!("{purpose} needs {wanted}, but this is null")))
    }

    /// For `:why`: the new unknowns in `result` are due to the unknowns in `inputs`.
    #[inline(always)]
    pub fn derived<'v>(&self, result: Value, inputs: impl IntoIterator<Item = &'v Value>) -> Value {
        if self.trace.is_none() { result } else { inherit_origins(&result, &mut inputs.into_iter()) }
    }
}

/// A loop may fail in the same place for each element. Once is enough.
#[cold]
fn one_for_each_place(all: Vec<Diagnostic>) -> Errors {
    const MOST_REPORTED: usize = 20;
    let mut errors: Vec<Diagnostic> = Vec::new();
    for error in all {
        if errors.len() < MOST_REPORTED && !errors.iter().any(|earlier| earlier.span() == error.span()) {
            errors.push(error);
        }
    }
    Errors(errors)
}

#[cold]
fn inherit_origins(result: &Value, inputs: &mut dyn Iterator<Item = &Value>) -> Value {
    let inherited = std::cell::LazyCell::new(|| Value::tuple(inputs.cloned()).origins(Trait::Unknown));
    result.rewrite_origins(Trait::Unknown, &mut |own| Origins::clone(if own.is_empty() { &inherited } else { own }))
}
