//! What a function's body is given, and how it fails.

use super::Function;
use crate::diagnostic::{Diagnostic, Errors, Range};
use crate::eval::trace::Purpose;
use crate::eval::{Environment, Evaluator, Scope, work};
use crate::host::Host;
use crate::limits::Limit;
use crate::syntax::{Expr, Formula};
use crate::value::convert::Mismatch;
use crate::value::{Number, NumberError, Text, Type, Value};

pub type Outcome<T = Value> = Result<T, CallError>;

/// Messages may quote arguments freely: the caller withholds them if any argument is marked.
#[derive(Debug)]
pub enum CallError {
    /// The text follows the function's name: `cannot add up an empty list`.
    Call(String),
    /// The same, for a number of arguments that the parameters alone do not rule out.
    Count(String),
    /// The text follows the argument's name: `must not be negative`.
    Argument(usize, String),
    Conversion(usize, Box<Mismatch>),
    /// Errors inside a text that the function reads, or a limit.
    Inner(Errors),
}

impl CallError {
    pub fn call(message: impl Into<String>) -> Self {
        Self::Call(message.into())
    }

    pub fn argument(position: usize, message: impl Into<String>) -> Self {
        Self::Argument(position, message.into())
    }
}

impl From<Errors> for CallError {
    fn from(errors: Errors) -> Self {
        Self::Inner(errors)
    }
}

impl From<Diagnostic> for CallError {
    fn from(error: Diagnostic) -> Self {
        Self::Inner(error.into())
    }
}

impl From<Limit> for CallError {
    fn from(limit: Limit) -> Self {
        Diagnostic::from(limit).into()
    }
}

impl From<NumberError> for CallError {
    fn from(error: NumberError) -> Self {
        if error == NumberError::OutOfRange {
            Limit::Exponent.into()
        } else {
            Self::call("has no answer for these numbers")
        }
    }
}

/// One call. The typed accessors rely on the parameter's declaration, and give an empty value otherwise.
pub struct Call<'a> {
    pub args: &'a [Value],
    pub(in crate::eval) function: &'static Function,
    pub(in crate::eval) written: &'a [Expr],
    pub(in crate::eval) evaluator: &'a Evaluator<'a>,
}

impl<'a> Call<'a> {
    pub fn text(&self, position: usize) -> &'a str {
        self.args[position].as_str().unwrap_or_default()
    }

    pub fn number(&self, position: usize) -> Number {
        self.args[position].as_number().cloned().unwrap_or_else(|| 0i64.into())
    }

    pub fn integer(&self, position: usize) -> Outcome<i64> {
        let number = self.number(position);
        number.to_i64().ok_or_else(|| {
            let fault = if number.is_whole() { "must fit in 64 bits" } else { "must be a whole number" };
            CallError::argument(position, format!("{fault}, but it is {}", self.args[position].brief()))
        })
    }

    pub fn items(&self, position: usize) -> &'a [Value] {
        self.args[position].items().unwrap_or_default()
    }

    pub fn entries(&self, position: usize) -> &'a [(Text, Value)] {
        self.args[position].entries().unwrap_or_default()
    }

    /// The error for an argument of the wrong kind. `wanted` is a phrase: `a list or a tuple`.
    pub fn wrong_type(&self, position: usize, wanted: &str) -> CallError {
        CallError::argument(position, format!("must be {wanted}, but it is {}", self.args[position].phrase()))
    }

    /// Converts the argument at `position`, or a part of it, in sight of `:explain`.
    pub fn convert(&self, position: usize, value: &Value, to: &Type) -> Outcome {
        work::spend_on_converting(value, to)?;
        let converted = self.evaluator.try_convert(value, to, self.range(position), self.purpose(position));
        converted.map_err(|mismatch| CallError::Conversion(position, mismatch))
    }

    /// The argument as written. All the elements of `list...` share one expression.
    pub fn expression(&self, position: usize) -> Option<&'a Expr> {
        self.written.get(position).or(self.written.last())
    }

    /// The result type that the table declares.
    pub fn returns(&self) -> Type {
        self.function.returns.ty()
    }

    pub fn scope(&self) -> &'a dyn Scope {
        self.evaluator.scope
    }

    /// Call before looking at a file or folder, so that a change to it reloads the session.
    pub fn watch(&self, path: &std::path::Path) {
        self.evaluator.scope.watch(path);
    }

    pub fn host(&self) -> &'a dyn Host {
        self.environment().host
    }

    pub fn environment(&self) -> Environment<'a> {
        self.evaluator.scope.environment()
    }

    /// Evaluates a template or other text that the function has parsed.
    pub fn evaluate(&self, formula: &Formula, scope: &dyn Scope) -> Outcome {
        let terms = self.evaluator.terms.as_ref().map(|terms| terms.nested());
        let inner = Evaluator { is_secret: self.evaluator.is_secret, terms, ..Evaluator::new(&formula.source, scope) };
        Ok(inner.run(&formula.expr)?)
    }

    pub(in crate::eval) fn range(&self, position: usize) -> Range {
        self.expression(position).map(|expr| expr.range).unwrap_or_default()
    }

    pub(in crate::eval) fn purpose(&self, position: usize) -> Purpose {
        self.function.purpose(position)
    }
}

impl Function {
    pub(in crate::eval) fn purpose(&self, position: usize) -> Purpose {
        Purpose::Argument { function: self.name, parameter: self.parameter(position).map_or("", |found| found.name) }
    }
}
