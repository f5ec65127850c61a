//! Gives each unknown its [`Term`], after the real evaluation of the expression that made it.
//!
//! The parts of an expression that evaluation passes over once it meets an unknown, such as the body
//! of a loop or the later arguments of `try`, are evaluated here, as they too decide the value.

mod calls;
mod loops;

use std::rc::Rc;

use foldhash::HashMap;

use super::{Evaluated, Evaluator};
use crate::syntax::{Access, AccessKind, Chain, Expr, Kind, Operator};
use crate::value::convert::convert;
use crate::value::{Operation, Term, Type, Value};

#[derive(Default)]
pub(super) struct Terms {
    /// The last evaluation of each expression.
    latest: HashMap<*const Expr, Operand>,
    /// Counts the evaluations begun.
    clock: usize,
    /// The unknowns computed so far, which an enclosing `try` depends on even if they are then dropped.
    made: Vec<Value>,
    /// How many loops over unknowns enclose the expression.
    depth: usize,
}

#[derive(Clone)]
struct Operand {
    /// `None` if it failed.
    value: Option<Value>,
    begun: usize,
    made: std::ops::Range<usize>,
}

impl Terms {
    /// For a template, which may be given the variables of these loops.
    pub(super) fn nested(&self) -> Box<Self> {
        Box::new(Self { depth: self.depth, ..Self::default() })
    }
}

/// The order and number of such a set's elements are not known, though a loop can already go through them.
fn is_unsettled_set(value: &Value) -> bool {
    matches!(value.bare(), Value::Set(_)) && value.known_length().is_none()
}

fn or_failure(value: Option<Value>) -> Value {
    value.unwrap_or_else(|| Value::made_by(Operation::Fails, []))
}

impl Evaluator<'_> {
    fn terms(&mut self) -> &mut Terms {
        self.terms.get_or_insert_default()
    }

    #[cold]
    pub(super) fn compute_with_terms(&mut self, expr: &Expr) -> Evaluated {
        self.terms().clock += 1;
        let (begun, first_made, earlier_errors) = (self.terms().clock, self.terms().made.len(), self.errors.len());
        let mut value = self.by_kind(expr)?;
        let has_failed = self.errors.len() > earlier_errors;
        if !has_failed && !value.is_wholly_known() {
            value = self.with_terms(value, expr.ungrouped(), begun)?;
        }
        let made = first_made..self.terms().made.len();
        self.terms().latest.insert(expr, Operand { value: (!has_failed).then(|| value.clone()), begun, made });
        Ok(value)
    }

    /// A part of the expression that was begun at `since`. It is evaluated now if it was not then.
    fn evaluated(&mut self, expr: &Expr, since: usize) -> Evaluated<Operand> {
        if let Some(literal) = expr.literal() {
            return Ok(Operand { value: Some(literal.clone()), begun: since, made: 0..0 });
        }
        if self.terms().latest.get(&(expr as _)).is_none_or(|operand| operand.begun < since) {
            self.attempt(expr)?;
        }
        Ok(self.terms().latest[&(expr as _)].clone())
    }

    fn operands<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>, since: usize) -> Evaluated<Vec<Value>> {
        exprs.into_iter().map(|expr| Ok(or_failure(self.evaluated(expr, since)?.value))).collect()
    }

    fn term(&mut self, operation: Operation, operands: Vec<Value>) -> Value {
        let made = Value::dynamic().with_term(Rc::new(Term { operation, operands, is_secret: self.is_secret }));
        self.note_made(&made);
        made
    }

    fn note_made(&mut self, value: &Value) {
        if !self.is_on_trial {
            self.terms().made.push(value.clone());
        }
    }

    fn with_terms(&mut self, result: Value, expr: &Expr, since: usize) -> Evaluated {
        let (operation, operands) = match &expr.kind {
            Kind::Negate(operand) => (Operation::Operator("-"), self.operands([&**operand], since)?),
            Kind::Not(operand) => (Operation::Operator("!"), self.operands([&**operand], since)?),
            Kind::Template(parts) => (Operation::Template, spliced(self.operands(parts, since)?)),
            Kind::Object(items) | Kind::JsonObject(items) if !result.is_known() => {
                (Operation::Object, self.operands(items.iter().flat_map(|(key, value)| [key, value]), since)?)
            }
            Kind::Chain(chain) => return Ok(result.redefined_as(&self.chain_term(chain, since)?)),
            Kind::Conditional(parts) => return self.with_conditional_terms(result, parts, since),
            Kind::Call(call) => return self.with_call_terms(result, call, since),
            Kind::For(each) => return self.with_loop_terms(result, each, since),
            Kind::Join(each) => return Ok(result.redefined_as(&self.join_term(each, since)?)),
            _ => return Ok(result),
        };
        Ok(result.redefined_as(&self.term(operation, operands)))
    }

    /// What is known is worked out, so that `1 + 2 + x` and `3 + x` have one term.
    fn chain_term(&mut self, chain: &Chain, since: usize) -> Evaluated {
        let mut left = or_failure(self.evaluated(&chain.first, since)?.value);
        for (operator, expr) in std::iter::once(&chain.second).chain(&chain.rest) {
            let right = or_failure(self.evaluated(expr, since)?.value);
            let result = self.operate(*operator, [left.clone(), right.clone()], expr.range)?;
            left = match deciding_condition(*operator, [&left, &right]) {
                _ if result.is_known() => result,
                Some(condition) => result.redefined_as(condition),
                None => result.redefined_as(&self.term(Operation::Operator(operator.symbol()), vec![left, right])),
            };
        }
        Ok(left.bare().clone())
    }

    fn with_conditional_terms(&mut self, result: Value, parts: &[Expr; 3], since: usize) -> Evaluated {
        let operands = self.operands(parts, since)?;
        let Some(choice) = convert(operands[0].bare(), &Type::Bool).ok().and_then(|test| test.as_bool()) else {
            return Ok(result.redefined_as(&self.term(Operation::Conditional, operands)));
        };
        let (chosen, other) = if choice { (&operands[1], &operands[2]) } else { (&operands[2], &operands[1]) };
        let is_converted = chosen.is_known()
            || chosen.open_attributes().is_some()
            || chosen.ty() == Type::String
            || !(chosen.is_untyped() || other.is_untyped());
        let whole = match other.ty() {
            _ if result.lacks_terms() => return Ok(result.defined_as(&self.term(Operation::Conditional, operands))),
            _ if is_converted || other.has_failed() || matches!(other, Value::Null(Type::Any)) => return Ok(result),
            Type::Number | Type::Bool => return Ok(result),
            Type::String => chosen.converted_term(&Type::String),
            ty if ty.has_any() => self.term(Operation::Beside, vec![chosen.clone(), other.clone()]),
            ty => self.term(Operation::Beside, vec![chosen.clone(), Value::Null(ty).with_marks(&other.marks())]),
        };
        Ok(result.redefined_as(&whole))
    }

    /// Takes one step from `owner`.
    #[cold]
    pub(super) fn step_with_terms(&mut self, owner: Value, step: &Access, earlier_errors: usize) -> Evaluated {
        let (since, first_made) = (self.terms().clock, self.terms().made.len());
        let result = self.step(owner.clone(), step, earlier_errors)?;
        let key = match &step.kind {
            AccessKind::Splat(each) => {
                // These were made only to find the result's type, or are the result's own.
                self.terms().made.truncate(first_made);
                return self.with_splat_terms(result, owner, each);
            }
            _ if !result.lacks_terms() => return Ok(result),
            AccessKind::Attribute(name) => Value::String(name.clone()),
            AccessKind::Index(key) => or_failure(self.evaluated(key, since)?.value),
        };
        let whole = if self.is_secret { owner.part(key).with_secret_term() } else { owner.part(key) };
        self.note_made(&whole);
        Ok(result.defined_as(&whole))
    }
}

/// In `true && x` and `false || x`, the `x`, if it is sure to be a bool already. A switch that is added to a
/// condition, and left at its default, is then no change.
fn deciding_condition(operator: Operator, [left, right]: [&Value; 2]) -> Option<&Value> {
    let neutral = match operator {
        Operator::And => Value::Bool(true),
        Operator::Or => Value::Bool(false),
        _ => return None,
    };
    let other = if *left == neutral { right } else { Some(left).filter(|_| *right == neutral)? };
    (matches!(other.term()?.operation, Operation::Operator(_)) && other.ty() == Type::Bool).then_some(other)
}

/// A template's parts, with those of the templates in it in their place.
fn spliced(parts: Vec<Value>) -> Vec<Value> {
    // Templates that each use the one before twice would otherwise double at each link.
    const MOST_SPLICED: usize = 64;
    let mut all = Vec::with_capacity(parts.len());
    for part in parts {
        let is_template = |term: &&Rc<Term>| term.operation == Operation::Template && !term.is_secret;
        match part.term().filter(is_template).filter(|inner| inner.operands.len() <= MOST_SPLICED) {
            Some(inner) => all.extend_from_slice(&inner.operands),
            None if part.is_known() => all.push(convert(&part, &Type::String).unwrap_or(part)),
            None => all.push(part),
        }
    }
    all
}
