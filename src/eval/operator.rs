//! Unary and binary operators.

use super::trace::{Event, Purpose};
use super::watch::Part;
use super::{Evaluated, Evaluator, work};
use crate::diagnostic::{Code, Range};
use crate::limits::Limit;
use crate::syntax::{Chain, Expr, Operator};
use crate::value::{Marks, Number, NumberError, Type, Value};

/// An evaluated operand, with the position in the error list at which its own errors start.
struct Operand {
    value: Value,
    range: Range,
    first_error: usize,
}

impl Evaluator<'_> {
    pub(super) fn negate(&mut self, operand: &Expr) -> Evaluated {
        self.unary(operand, "-", Type::Number, |value| Some(value.as_number()?.negate().into()))
    }

    pub(super) fn not(&mut self, operand: &Expr) -> Evaluated {
        self.unary(operand, "!", Type::Bool, |value| Some(Value::Bool(!value.as_bool()?)))
    }

    #[inline(never)]
    fn unary(
        &mut self,
        operand: &Expr,
        symbol: &'static str,
        ty: Type,
        apply: fn(&Value) -> Option<Value>,
    ) -> Evaluated {
        let Operand { value, range, first_error } = self.operand(operand)?;
        match self.require(value, &ty, range, Purpose::Operand(symbol))? {
            Some(value) if self.errors.len() == first_error => {
                let (value, marks) = value.unmark();
                Ok(match apply(&value) {
                    Some(result) => result.with_marks(&marks),
                    // Terraform drops the marks of an unknown operand.
                    None => self.derived(Value::unknown(ty).not_null(), [&value]),
                })
            }
            _ => Ok(Value::unknown(ty)),
        }
    }

    fn operand(&mut self, expr: &Expr) -> Evaluated<Operand> {
        let first_error = self.errors.len();
        Ok(Operand { value: self.eval(expr)?, range: expr.range, first_error })
    }

    #[inline(never)]
    pub(super) fn chain(&mut self, chain: &Chain) -> Evaluated {
        let (mut range, first_error) = (chain.first.range, self.errors.len());
        let (mut left, mut link, mut rest) = (self.eval(&chain.first)?, &chain.second, chain.rest.iter());
        loop {
            let (operator, expr) = link;
            let later_error = self.errors.len();
            left = match (left, self.eval(expr)?) {
                // With nothing to convert, unmark or take back, the operator applies at once.
                (Value::Number(a), Value::Number(b))
                    if self.errors.len() == first_error
                        && let Some(Ok(value)) = on_numbers(*operator, &a, &b) =>
                {
                    value
                }
                (left, right) => self.binary(
                    *operator,
                    Operand { value: left, range, first_error },
                    Operand { value: right, range: expr.range, first_error: later_error },
                )?,
            };
            let Some(next) = rest.next() else { return Ok(left) };
            (link, range) = (next, range.to(expr.range));
            if let Some(watcher) = self.watcher {
                watcher.fold(self.span(range), *operator, &left, self.errors.get(first_error).cloned());
            }
        }
    }

    /// Applies an operator to two values, and drops its errors.
    pub(super) fn operate(&mut self, operator: Operator, operands: [Value; 2], range: Range) -> Evaluated {
        let first_error = self.errors.len();
        let [left, right] = operands.map(|value| Operand { value, range, first_error });
        let result = self.binary(operator, left, right);
        self.errors.truncate(first_error);
        result
    }

    #[inline(never)]
    fn binary(&mut self, operator: Operator, left: Operand, right: Operand) -> Evaluated {
        use Operator::*;
        let (operand_type, result_type) = match operator {
            Or | And => (Type::Bool, Type::Bool),
            Equal | NotEqual => (Type::Any, Type::Bool),
            Less | LessOrEqual | Greater | GreaterOrEqual => (Type::Number, Type::Bool),
            Add | Subtract | Multiply | Divide | Remainder => (Type::Number, Type::Number),
        };
        let (purpose, whole) = (Purpose::Operand(operator.symbol()), left.range.to(right.range));
        if operator == Add && [&left, &right].into_iter().any(|operand| is_word(&operand.value)) {
            let error = self.error(
                Code::Conversion,
                whole,
                "the operator `+` needs numbers, but was given a string that is not one",
            );
            self.fail(error.hint("to join text, use a template: \"${a}${b}\""))?;
            return Ok(Value::unknown(result_type));
        }
        let a = self.convert(left.value, &operand_type, left.range, purpose)?;
        let b = self.convert(right.value, &operand_type, right.range, purpose)?;
        let (Some(a), Some(b)) = (a, b) else { return Ok(Value::unknown(result_type)) };
        let mut marks = Marks::default();
        let (a, b) = (marks.take(a), marks.take(b));

        let result = if let Or | And = operator
            && let Some(decided) = self.short_circuit(operator == Or, [&a, &b], [left.first_error, right.first_error])
        {
            decided.into()
        } else if self.errors.len() > left.first_error {
            Value::unknown(result_type)
        } else if let Equal | NotEqual = operator {
            let (a, b) = (marks.take_deep(a.clone()), marks.take_deep(b.clone()));
            self.within(work::spend_on_comparing(&a, &b), whole)?;
            if let Some(watcher) = self.watcher.filter(|_| operator == Equal && !self.is_secret) {
                watcher.add(Part::Compared([a.clone(), b.clone()]));
            }
            self.note_unlike_types(operator, [&a, &b], &marks, whole);
            self.apply(operator, &a, &b, whole)?
        } else if a.is_null() || b.is_null() {
            self.refuse_null(&operand_type, if a.is_null() { left.range } else { right.range }, purpose)?;
            return Ok(Value::unknown(result_type));
        } else {
            let result = self.apply(operator, &a, &b, whole)?;
            if self.errors.len() > left.first_error {
                return Ok(result);
            }
            result
        };
        Ok(self.derived(result, [&a, &b]).with_marks(&marks))
    }

    /// The operator on converted, unmarked operands, of which neither settles `&&` or `||`.
    fn apply(&mut self, operator: Operator, a: &Value, b: &Value, whole: Range) -> Evaluated {
        use Operator::*;
        if let (Value::Number(a), Value::Number(b)) = (a, b)
            && let Some(outcome) = on_numbers(operator, a, b)
        {
            return outcome.or_else(|error| self.no_answer(error, whole));
        }
        Ok(match operator {
            Or | And => Value::Bool(operator == And),
            Equal | NotEqual => a.equals(b).map(|equal| equal == (operator == Equal)).into(),
            Less | LessOrEqual | Greater | GreaterOrEqual => compare(operator, a, b).into(),
            _ => Value::unknown(Type::Number).not_null(),
        })
    }

    /// The answer of `||` or `&&` if one side settles it, in which case the other side's errors go.
    /// Null counts as false here, and is refused only if the question stays open.
    fn short_circuit(&mut self, decisive: bool, sides: [&Value; 2], first_errors: [usize; 2]) -> Option<Option<bool>> {
        let [left, right] = sides.map(|side| side.is_known().then(|| side.as_bool() == Some(true)));
        let (answer, left_decides) = match (left, right) {
            (None, None) if first_errors[1] > first_errors[0] => return None,
            _ if left == Some(decisive) => (left, true),
            _ if right == Some(decisive) => (right, false),
            (None, _) => (None, true),
            (_, None) => (None, false),
            _ => return None,
        };
        if left_decides {
            self.errors.truncate(first_errors[1]);
        } else {
            self.errors.drain(first_errors[0]..first_errors[1]);
        }
        Some(answer)
    }

    fn no_answer(&mut self, error: NumberError, whole: Range) -> Evaluated {
        self.fail(match error {
            NumberError::OutOfRange => self.passed(Limit::Exponent, whole),
            _ => self.error(Code::Arithmetic, whole, "this has no answer, like `0 / 0` or infinity minus infinity"),
        })?;
        Ok(Value::unknown(Type::Number))
    }

    fn note_unlike_types(&self, operator: Operator, operands: [&Value; 2], marks: &Marks, whole: Range) {
        let [a, b] = operands;
        if let Some(trace) = self.trace
            && !(a.is_null() || b.is_null())
            && a.ty() != b.ty()
            && a.equals(b).is_some()
        {
            let marks = if self.is_secret { Marks::sensitive() } else { marks.clone() };
            let operands = operands.map(|operand| operand.clone().with_marks(&marks));
            trace.record(Event::UnlikeTypes { span: self.span(whole), symbol: operator.symbol(), operands });
        }
    }
}

/// `None` for an operator that takes no numbers.
#[inline(always)]
fn on_numbers(operator: Operator, a: &Number, b: &Number) -> Option<Result<Value, NumberError>> {
    let verdict = |truth: bool| Ok(Value::Bool(truth));
    Some(match operator {
        Operator::Or | Operator::And => return None,
        Operator::Equal => verdict(a == b),
        Operator::NotEqual => verdict(a != b),
        Operator::Less => verdict(a.compare(b).is_lt()),
        Operator::Greater => verdict(a.compare(b).is_gt()),
        Operator::LessOrEqual => verdict(a.compare(b).is_lt() || a == b),
        Operator::GreaterOrEqual => verdict(a.compare(b).is_gt() || a == b),
        Operator::Add => a.add(b).map(Value::Number),
        Operator::Subtract => a.subtract(b).map(Value::Number),
        Operator::Multiply => a.multiply(b).map(Value::Number),
        Operator::Divide => a.divide(b).map(Value::Number),
        Operator::Remainder => a.remainder(b).map(Value::Number),
    })
}

fn is_word(value: &Value) -> bool {
    value.as_str().is_some_and(|text| Number::parse(text).is_err_and(|error| error == NumberError::Malformed))
}

/// Orders two numbers of which at least one is unknown, if their bounds settle it.
fn compare(operator: Operator, a: &Value, b: &Value) -> Option<bool> {
    let (lower, higher) = if matches!(operator, Operator::Less | Operator::LessOrEqual) { (a, b) } else { (b, a) };
    let ((low_least, low_most), (high_least, high_most)) = (lower.number_bounds(), higher.number_bounds());
    let strictly = if low_most.compare(&high_least).is_lt() {
        Some(true)
    } else {
        low_least.compare(&high_most).is_gt().then_some(false)
    };
    if matches!(operator, Operator::Less | Operator::Greater) || strictly == Some(true) {
        return strictly;
    }
    match a.equals(b) {
        Some(false) => strictly,
        equal => equal,
    }
}
