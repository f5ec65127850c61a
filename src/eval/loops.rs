//! `for` expressions.

use foldhash::HashMap;

use super::trace::Purpose;
use super::watch::Watcher;
use super::{Evaluated, Evaluator};
use crate::diagnostic::{Code, Range};
use crate::limits;
use crate::syntax::{Expr, Loop};
use crate::value::{Builder, Marks, Text, Type, Value};

/// The result of a loop as it builds up.
struct Gathered {
    items: Builder<Value>,
    entries: Builder<(Text, Value)>,
    marks: Marks,
    /// The conditions and keys that are unknown, each of which makes the whole result unknown.
    unknowns: Vec<Value>,
}

impl Evaluator<'_> {
    pub(super) fn for_loop(&mut self, each: &Loop, whole: Range) -> Evaluated {
        let (collection, mut marks) = self.eval(&each.collection)?.unmark();
        if collection.is_untyped() && !collection.is_null() {
            return Ok(self.derived(Value::dynamic(), [&collection]));
        }
        let is_iterable = match &collection {
            Value::Unknown(unknown) => unknown.ty.is_sequence() || unknown.ty.is_mapping(),
            known => known.items().is_some() || known.entries().is_some(),
        };
        if !is_iterable {
            let summary = format!("`for` needs a collection, but this is {}", collection.phrase());
            return self.fail(self.error(Code::NotIterable, each.collection.range, summary));
        }
        // Within another trial, the elements try the condition. A trial too would double the work at each level.
        let needs_trial = !self.is_on_trial || collection.children().next().is_none();
        if let Some(condition) = each.condition.as_ref().filter(|_| needs_trial) {
            let Some(verdict) = self.trial_verdict(each, condition)? else { return Ok(Value::dynamic()) };
            if !collection.is_known() {
                marks.note(&verdict);
            }
        }
        if !collection.is_known() {
            return Ok(self.derived(Value::dynamic(), [&collection]).with_marks(&marks));
        }

        // Growing step by step would touch twice the memory.
        let expected = if each.condition.is_none() { collection.children().size_hint().0 } else { 0 };
        let (items, entries) = if each.key.is_some() { (0, expected) } else { (expected, 0) };
        let (items, entries) = (Builder::with_capacity(items), Builder::with_capacity(entries));
        let mut gathered = Gathered { items, entries, marks, unknowns: Vec::new() };
        self.guarding(!gathered.marks.is_empty(), |this| {
            this.binding(each, |this| this.turns(each, &collection, &mut gathered, whole))
        })?;
        let result = match &each.key {
            None => gathered.items.into_tuple(),
            Some(_) if each.groups => grouped(gathered.entries.into_entries()),
            Some(key) => {
                let object = gathered.entries.into_object();
                object.or_else(|entries| self.refuse_repeats(entries, &gathered.marks, key.range))?
            }
        };
        let result =
            if gathered.unknowns.is_empty() { result } else { self.derived(Value::dynamic(), &gathered.unknowns) };
        Ok(result.with_marks(&gathered.marks))
    }

    /// Runs `work` with the loop's variables in scope, and null.
    pub(super) fn binding<T>(&mut self, each: &Loop, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.bindings.len();
        if let Some(name) = &each.key_name {
            self.bindings.push((name.clone(), Value::NULL));
        }
        self.bindings.push((each.value_name.clone(), Value::NULL));
        let outcome = work(self);
        self.bindings.truncate(outer);
        outcome
    }

    /// Sets the variables of the innermost loop.
    #[inline(always)]
    pub(super) fn bind(&mut self, each: &Loop, key: impl FnOnce() -> Value, item: Value) {
        let last = self.bindings.len() - 1;
        self.bindings[last].1 = item;
        if each.key_name.is_some() {
            self.bindings[last - 1].1 = key();
        }
    }

    fn turns(&mut self, each: &Loop, collection: &Value, gathered: &mut Gathered, whole: Range) -> Evaluated<()> {
        for (position, item) in collection.children().enumerate() {
            self.within(limits::spend(1), whole)?;
            self.bind(each, || collection.key_at(position), item.clone());
            match self.watcher {
                None => self.turn(each, gathered, whole)?,
                Some(watcher) => self.watched_turn(each, gathered, whole, watcher)?,
            }
        }
        Ok(())
    }

    #[cold]
    fn watched_turn(&mut self, each: &Loop, gathered: &mut Gathered, whole: Range, watcher: &Watcher) -> Evaluated<()> {
        let (outer, earlier_errors) = (watcher.enter(), self.errors.len());
        let outcome = self.turn(each, gathered, whole);
        let variables = &self.bindings[self.bindings.len() - 1 - usize::from(each.key_name.is_some())..];
        watcher.leave_turn(outer, variables, each.value.range, outcome.is_err() || self.errors.len() > earlier_errors);
        outcome
    }

    /// The condition is tried on unknowns first, so its type is checked even with no elements.
    fn trial_verdict(&mut self, each: &Loop, condition: &Expr) -> Evaluated<Option<Value>> {
        let (earlier_errors, was_on_trial) = (self.errors.len(), std::mem::replace(&mut self.is_on_trial, true));
        let verdict = self.untraced(|this| {
            let verdict = this.binding(each, |this| {
                this.bind(each, Value::dynamic, Value::dynamic());
                this.eval(condition)
            })?;
            this.require(verdict, &Type::Bool, condition.range, Purpose::Condition)
        })?;
        self.is_on_trial = was_on_trial;
        Ok(verdict.filter(|_| self.errors.len() == earlier_errors))
    }

    /// A condition or a key.
    #[inline(always)]
    fn steering(&mut self, each: &Loop, expr: &Expr, purpose: Purpose, gathered: &mut Gathered) -> Evaluated {
        match (self.eval(expr)?, purpose) {
            (fit @ Value::Bool(_), Purpose::Condition) | (fit @ Value::String(_), Purpose::Key) => Ok(fit),
            (other, _) => self.converted_steering(each, other, expr.range, purpose, gathered),
        }
    }

    /// Once the loop's result is unknown, a value of the wrong type is no longer an error.
    #[inline(never)]
    fn converted_steering(
        &mut self,
        each: &Loop,
        value: Value,
        range: Range,
        purpose: Purpose,
        gathered: &mut Gathered,
    ) -> Evaluated {
        let earlier_errors = self.errors.len();
        let to = if purpose == Purpose::Key { Type::String } else { Type::Bool };
        if !value.is_null() {
            gathered.marks.note(&value);
        }
        // Terraform checks the type of an unknown only if it is the condition of a loop that builds an object.
        let is_checked = value.is_known() || (purpose == Purpose::Condition && each.key.is_some());
        let converted = if is_checked { self.require(value, &to, range, purpose)? } else { Some(value) };
        if !gathered.unknowns.is_empty() {
            self.errors.truncate(earlier_errors);
        }
        Ok(gathered.marks.take(converted.unwrap_or_else(Value::dynamic)))
    }

    #[inline(always)]
    fn turn(&mut self, each: &Loop, gathered: &mut Gathered, whole: Range) -> Evaluated<()> {
        if let Some(condition) = &each.condition {
            match self.steering(each, condition, Purpose::Condition, gathered)? {
                Value::Bool(true) => {}
                Value::Bool(false) => return Ok(()),
                unknown => return gathered.give_up(unknown),
            }
        }
        let Some(key_expr) = &each.key else {
            let value = self.eval(&each.value)?;
            return self.within(gathered.items.push(value), whole);
        };
        let key = match self.steering(each, key_expr, Purpose::Key, gathered)? {
            Value::String(key) => key,
            unknown => return gathered.give_up(unknown),
        };
        let value = self.eval(&each.value)?;
        self.within(gathered.entries.push(key, value), whole)
    }

    /// Reports the first key that repeats in sorted entries. What stands in for the object has each key's first value.
    #[cold]
    fn refuse_repeats(&mut self, mut entries: Vec<(Text, Value)>, marks: &Marks, key_range: Range) -> Evaluated {
        if let Some(twins) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let error = self.repeated_key(&twins[0].0, marks, key_range);
            self.fail(error.hint("to gather the values of each key, write `...` after the value"))?;
        }
        entries.dedup_by(|later, earlier| later.0 == earlier.0);
        Ok(Value::object(entries))
    }
}

/// An object with a tuple of each key's values.
fn grouped(entries: Vec<(Text, Value)>) -> Value {
    let mut groups: HashMap<Text, Vec<Value>> = HashMap::default();
    entries.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
    Value::object(groups.into_iter().map(|(key, values)| (key, Value::tuple(values))))
}

impl Gathered {
    fn give_up(&mut self, unknown: Value) -> Evaluated<()> {
        self.unknowns.push(unknown);
        Ok(())
    }
}
