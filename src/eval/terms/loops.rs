//! The terms of loops and splats, whose bodies are evaluated once for any element.

use super::{Evaluated, Evaluator, is_unsettled_set, or_failure, spliced};
use crate::limits;
use crate::syntax::{Access, Expr, Loop};
use crate::value::{Binder, Operation, Value};

fn bound(binder: Binder, name: &str) -> Value {
    Value::made_by(Operation::Bound(binder), [Value::string(name)])
}

fn has_known_turns(collection: &Value) -> bool {
    collection.is_known() && !is_unsettled_set(collection)
}

impl Evaluator<'_> {
    pub(super) fn with_loop_terms(&mut self, result: Value, each: &Loop, since: usize) -> Evaluated {
        let collection = or_failure(self.evaluated(&each.collection, since)?.value);
        if result.is_known() && has_known_turns(&collection) {
            return Ok(result);
        }
        let operands = self.loop_operands(each, collection)?;
        let operation = Operation::Loop { builds_object: each.key.is_some(), groups: each.groups };
        Ok(result.redefined_as(&self.term(operation, operands)))
    }

    pub(super) fn join_term(&mut self, each: &Loop, since: usize) -> Evaluated {
        let collection = or_failure(self.evaluated(&each.collection, since)?.value);
        let operands = self.loop_operands(each, collection.clone())?;
        self.guarding(collection.is_marked(), |this| {
            if has_known_turns(&collection) {
                let pieces = operands.into_iter().skip(3).step_by(3).collect();
                return Ok(this.term(Operation::Template, spliced(pieces)));
            }
            let pieces = this.term(Operation::Loop { builds_object: false, groups: false }, operands);
            Ok(this.term(Operation::Call { name: "join".into(), expands_last: false }, vec![Value::string(""), pieces]))
        })
    }

    fn loop_operands(&mut self, each: &Loop, collection: Value) -> Evaluated<Vec<Value>> {
        let (elements, marks) = collection.clone().unmark();
        let mut turns = Vec::new();
        self.guarding(!marks.is_empty(), |this| {
            this.binding(each, |this| {
                if !has_known_turns(&elements) {
                    return this.one_level_in(|this, depth| {
                        let key = || bound(Binder::LoopKey(depth), each.key_name.as_deref().unwrap_or_default());
                        this.bind(each, key, bound(Binder::LoopValue(depth), &each.value_name));
                        this.add_turn(each, &mut turns)
                    });
                }
                elements.children().enumerate().try_for_each(|(position, item)| {
                    this.bind(each, || elements.key_at(position), item.clone());
                    this.add_turn(each, &mut turns)
                })
            })
        })?;
        let first = if has_known_turns(&collection) { Value::NULL } else { collection };
        Ok([first].into_iter().chain(turns.into_iter().map(|part| part.with_marks(&marks))).collect())
    }

    /// Adds the turn's condition, key and value, unless it is sure to be skipped.
    fn add_turn(&mut self, each: &Loop, turns: &mut Vec<Value>) -> Evaluated<()> {
        self.within(limits::spend(1), each.value.range)?;
        let mut part = |expr: Option<&Expr>, absent: Value| -> Evaluated {
            let Some(expr) = expr else { return Ok(absent) };
            let (value, errors) = self.attempt(expr)?;
            Ok(or_failure(errors.is_empty().then_some(value)))
        };
        let condition = part(each.condition.as_ref(), Value::Bool(true))?;
        if condition != Value::Bool(false) {
            turns.extend([condition, part(each.key.as_ref(), Value::NULL)?, part(Some(&each.value), Value::NULL)?]);
        }
        Ok(())
    }

    pub(super) fn with_splat_terms(&mut self, result: Value, source: Value, each: &[Access]) -> Evaluated {
        if !result.is_wholly_known() && (result.lacks_terms() || is_unsettled_set(&source)) {
            let earlier_errors = self.errors.len();
            let taken = self
                .one_level_in(|this, depth| this.steps(bound(Binder::LoopValue(depth), "[*]"), each, earlier_errors))?;
            let taken = or_failure(self.errors.split_off(earlier_errors).is_empty().then_some(taken));
            return Ok(result.redefined_as(&self.term(Operation::Splat, vec![source, taken])));
        }
        self.note_made(&result);
        Ok(result)
    }

    fn one_level_in<T>(&mut self, work: impl FnOnce(&mut Self, usize) -> T) -> T {
        let depth = self.terms().depth;
        self.terms().depth += 1;
        let outcome = work(self, depth);
        self.terms().depth = depth;
        outcome
    }
}
