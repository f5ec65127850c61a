//! Function calls: all that the table's declarations decide before a body runs.

use super::function::{self, Body, CallError, Function, Parameter, Reads};
use super::trace::Purpose;
use super::{Callee, Evaluated, Evaluator, work};
use crate::diagnostic::{Code, Diagnostic, Range, plural};
use crate::limits;
use crate::syntax::{Call, Expr, Kind};
use crate::value::{Marks, Origin, Origins, Reason, Trait, Type, Value};

/// What the arguments so far mean for the call as a whole.
#[derive(Default)]
struct Findings {
    /// Taken from arguments, to go on the result.
    marks: Marks,
    is_secret: bool,
    /// With either of these, the body does not run.
    is_untyped: bool,
    is_unknown: bool,
}

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &Call, whole: Range) -> Evaluated {
        self.within(limits::spend(1), whole)?;
        let callee = match self.scope.function(&call.name, &|| self.span(call.name_range)) {
            Ok(callee) => callee,
            Err(error) => return self.fail(error),
        };
        let expanded;
        let arguments = match call.arguments.split_last() {
            Some((last, others)) if call.expands_last => match self.expand(last)? {
                Ok(elements) => {
                    expanded = [others, &elements].concat();
                    &expanded
                }
                Err(unknown) => return Ok(unknown),
            },
            _ => &call.arguments,
        };
        let result = match callee {
            Callee::Foreign => {
                let mut marks = Marks::default();
                for argument in arguments {
                    marks.take_deep(self.eval(argument)?);
                }
                Value::dynamic().with_marks(&marks)
            }
            Callee::BuiltIn(function) if !function.takes(arguments.len()) => {
                return self.fail(self.wrong_count(function, arguments.len(), whole));
            }
            Callee::BuiltIn(function) => match function.body {
                Body::Expressions(body) => body(self, arguments, whole)?,
                Body::Values(body) => self.call_with_values(function, body, arguments, call, whole)?,
            },
        };
        Ok(if self.trace.is_some() { self.with_call_as_origin(result, call, whole) } else { result })
    }

    /// The elements of `list...` as literals, or else the unknown that the whole call gives.
    #[inline(never)]
    fn expand(&mut self, expr: &Expr) -> Evaluated<Result<Vec<Expr>, Value>> {
        let earlier_errors = self.errors.len();
        let (value, marks) = self.eval(expr)?.unmark();
        if let Some(items) = value.items().filter(|_| self.errors.len() == earlier_errors) {
            self.within(Reads::Elements.spend_on(std::slice::from_ref(&value)), expr.range)?;
            let literal = |item: &Value| Expr::new(Kind::Literal(item.clone().with_marks(&marks)), expr.range);
            return Ok(Ok(items.iter().map(literal).collect()));
        }
        if self.errors.len() == earlier_errors
            && (value.is_known() || !(value.is_untyped() || value.ty().is_sequence()))
        {
            self.fail(self.error(
                Code::Argument,
                expr.range,
                format!("`...` needs a list, set or tuple, but this is {}", value.phrase()),
            ))?;
        }
        Ok(Err(self.derived(Value::dynamic(), [&value])))
    }

    #[cold]
    fn wrong_count(&self, function: &Function, given: usize, whole: Range) -> Diagnostic {
        let needed = function.parameters.len();
        let at_least = if function.rest.is_some() { "at least " } else { "" };
        let summary = format!("`{}` takes {at_least}{}, but got {given}", function.name, plural(needed, "argument"));
        let error = self.error(Code::ArgumentCount, whole, summary);
        let missing = function.parameters.get(given).map(|missing| format!("`{}` is missing", missing.name));
        missing.into_iter().fold(error, Diagnostic::note).hint(function.signature())
    }

    fn call_with_values(
        &mut self,
        function: &'static Function,
        body: fn(&function::Call) -> function::Outcome,
        arguments: &[Expr],
        call: &Call,
        whole: Range,
    ) -> Evaluated {
        let earlier_errors = self.errors.len();
        let (mut args, mut found) = (Vec::with_capacity(arguments.len()), Findings::default());
        for (position, expr) in arguments.iter().enumerate() {
            let value = self.eval(expr)?;
            match function.parameter(position) {
                Some(parameter) if parameter.shape.plainly_fits(&value) => args.push(value),
                Some(parameter) => {
                    args.extend(self.admit(value, parameter, function.purpose(position), expr.range, &mut found)?)
                }
                None => {}
            }
        }
        let Findings { marks, is_secret, is_untyped, is_unknown } = found;
        if self.errors.len() > earlier_errors {
            return Ok(Value::dynamic());
        }
        if self.trace.is_some() {
            self.put_off(Some(function.name), &args, whole);
        }
        self.within(function.reads.spend_on(&args), whole)?;
        let outcome = self.guarding(is_secret, |evaluator| {
            let call = function::Call { args: &args, function, written: &call.arguments, evaluator };
            let outcome = match function.result_type {
                _ if is_untyped => Ok(Value::unknown(Type::Any)),
                Some(result_type) if is_unknown => result_type(&call).map(Value::unknown),
                None if is_unknown => Ok(Value::unknown(function.returns.ty())),
                _ => body(&call),
            };
            outcome.map_err(|error| evaluator.call_errors(error, &call, whole))
        });
        match outcome {
            Ok(result) => {
                self.within(function.reads.spend_on(std::slice::from_ref(&result)), whole)?;
                let result = if function.may_return_null || result.is_known() { result } else { result.not_null() };
                Ok(self.derived(result, &args).with_marks(&marks))
            }
            Err(errors) => self.fail_all(errors),
        }
    }

    /// Converts an argument, and applies its parameter's rules for null, unknown and marks.
    #[inline(never)]
    fn admit(
        &mut self,
        value: Value,
        parameter: &Parameter,
        purpose: Purpose,
        range: Range,
        found: &mut Findings,
    ) -> Evaluated<Option<Value>> {
        let ty = parameter.shape.ty();
        let Some(value) = self.convert(value, &ty, range, purpose)? else { return Ok(None) };
        if !value.is_known() && !value.ty().conforms_to(&ty) {
            let summary = format!("{purpose} needs {}, which a set with unknown elements cannot become", ty.phrase());
            self.fail(self.error(Code::Conversion, range, summary))?;
        }
        if value.is_null() && !parameter.takes_null && !found.is_untyped {
            self.refuse_null(&ty, range, purpose)?;
        }
        found.is_secret |= value.contains_marks();
        found.is_untyped |= value.is_untyped() && !parameter.takes_untyped;
        found.is_unknown |= !value.is_known() && !parameter.takes_unknown;
        if !parameter.takes_marks && value.contains_marks() {
            self.within(work::spend_on(&value), range)?;
        }
        Ok(Some(if parameter.takes_marks { value } else { found.marks.take_deep(value) }))
    }

    #[cold]
    fn call_errors(&self, error: CallError, call: &function::Call, whole: Range) -> Vec<Diagnostic> {
        let name = call.function.name;
        let withheld = |range: Range, summary: String| {
            self.error(Code::Argument, range, summary)
                .note("the reason is not shown, as it could give away a sensitive value")
        };
        vec![match error {
            CallError::Conversion(at, mismatch) => {
                mismatch.report(&call.purpose(at).to_string(), Some(self.span(call.range(at))))
            }
            CallError::Inner(ref errors) if let Some(fatal) = errors.0.iter().find(|error| error.is_fatal()) => {
                fatal.bare().at(self.span(whole))
            }
            CallError::Count(message) => self.error(Code::ArgumentCount, whole, format!("`{name}` {message}")),
            CallError::Argument(at, _) if self.is_secret => {
                withheld(call.range(at), format!("{} is not valid", call.purpose(at)))
            }
            _ if self.is_secret => withheld(whole, format!("`{name}` failed")),
            CallError::Argument(at, message) => {
                self.error(Code::Argument, call.range(at), format!("{} {message}", call.purpose(at)))
            }
            CallError::Call(message) => self.error(Code::Argument, whole, format!("`{name}` {message}")),
            CallError::Inner(errors) => {
                return errors.map(|error| error.label(self.span(whole), format!("in this call of `{name}`"))).0;
            }
        }]
    }

    /// For `:why`: the call itself is the source of any unknown or mark that has no other.
    #[cold]
    fn with_call_as_origin(&self, result: Value, call: &Call, whole: Range) -> Value {
        let origin = |reason: Reason| {
            let (name, span) = (format!("{}(…)", call.name), Some(self.span(whole)));
            Origins::one(Origin { name, span, reason: Some(reason), from: Origins::default() })
        };
        result
            .adopt_origins(Trait::Unknown, &origin(Reason::UnknownCall))
            .adopt_origins(Trait::Marked, &origin(Reason::MarkingCall))
    }
}
