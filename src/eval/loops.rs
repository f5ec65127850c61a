//! `for` expressions.

use foldhash::HashMap;

use super::trace::Purpose;
use super::{Evaluated, Evaluator};
use crate::diagnostic::Range;
use crate::limits;
use crate::syntax::{Expr, Loop};
use crate::value::{Contents, Marks, Text, Type, Value, key_order};

/// The result of a loop as it builds up.
#[derive(Default)]
struct Gathered {
    items: Vec<Value>,
    entries: Vec<(Text, Value)>,
    /// In place of the entries, if the loop groups its values.
    groups: HashMap<Text, Vec<Value>>,
    contents: Contents,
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
            return self.fail(self.error(each.collection.range, summary));
        }
        // Within another trial, the elements try the condition. A trial too would double the work at each level.
        let needs_trial = !self.is_on_trial || collection.children().next().is_none();
        if let Some(condition) = each.condition.as_ref().filter(|_| needs_trial) {
            let Some(verdict) = self.trial_verdict(each, condition)? else { return Ok(Value::dynamic()) };
            if !collection.is_known() {
                marks.merge(&verdict.marks());
            }
        }
        if !collection.is_known() {
            return Ok(self.derived(Value::dynamic(), [&collection]).with_marks(&marks));
        }

        let mut gathered = Gathered { marks, ..Gathered::default() };
        // Growing step by step would touch twice the memory.
        let expected = if each.condition.is_none() && !each.groups { collection.children().size_hint().0 } else { 0 };
        if each.key.is_some() {
            gathered.entries.reserve_exact(expected);
        } else {
            gathered.items.reserve_exact(expected);
        }
        self.guarding(!gathered.marks.is_empty(), |this| {
            collection.children().enumerate().try_for_each(|(position, item)| {
                this.within(limits::spend(1), whole)?;
                let key = || collection.key_at(position);
                this.binding(each, key, item.clone(), |this| this.turn(each, &mut gathered, whole))
            })
        })?;
        if let Some(key) = &each.key {
            self.sort_entries(&mut gathered, key.range)?;
        }
        let result = match each.key {
            _ if !gathered.unknowns.is_empty() => self.derived(Value::dynamic(), &gathered.unknowns),
            None => Value::tuple(gathered.items),
            Some(_) if each.groups => Value::object(gathered.groups.into_iter().map(|(k, v)| (k, Value::tuple(v)))),
            Some(_) => Value::object(gathered.entries),
        };
        Ok(result.with_marks(&gathered.marks))
    }

    fn binding<T>(
        &mut self,
        each: &Loop,
        key: impl FnOnce() -> Value,
        item: Value,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.bindings.len();
        if let Some(name) = &each.key_name {
            self.bindings.push((name.clone(), key()));
        }
        self.bindings.push((each.value_name.clone(), item));
        let outcome = work(self);
        self.bindings.truncate(outer);
        outcome
    }

    /// The condition is tried on unknowns first, so its type is checked even with no elements.
    fn trial_verdict(&mut self, each: &Loop, condition: &Expr) -> Evaluated<Option<Value>> {
        let (earlier_errors, was_on_trial) = (self.errors.len(), std::mem::replace(&mut self.is_on_trial, true));
        let verdict = self.untraced(|this| {
            let verdict = this.binding(each, Value::dynamic, Value::dynamic(), |this| this.eval(condition))?;
            this.require(verdict, &Type::Bool, condition.range, Purpose::Condition)
        })?;
        self.is_on_trial = was_on_trial;
        Ok(verdict.filter(|_| self.errors.len() == earlier_errors))
    }

    /// A condition or a key. Once the loop's result is unknown, one of the wrong type is no longer an error.
    fn steering(&mut self, each: &Loop, expr: &Expr, purpose: Purpose, gathered: &mut Gathered) -> Evaluated {
        let (value, earlier_errors) = (self.eval(expr)?, self.errors.len());
        let to = if purpose == Purpose::Key { Type::String } else { Type::Bool };
        if !value.is_null() {
            gathered.marks.merge(&value.marks());
        }
        // Terraform checks the type of an unknown only if it is the condition of a loop that builds an object.
        let is_checked = value.is_known() || (purpose == Purpose::Condition && each.key.is_some());
        let converted = if is_checked { self.require(value, &to, expr.range, purpose)? } else { Some(value) };
        if !gathered.unknowns.is_empty() {
            self.errors.truncate(earlier_errors);
        }
        Ok(gathered.marks.take(converted.unwrap_or_else(Value::dynamic)))
    }

    fn turn(&mut self, each: &Loop, gathered: &mut Gathered, whole: Range) -> Evaluated<()> {
        if let Some(condition) = &each.condition {
            match self.steering(each, condition, Purpose::Condition, gathered)? {
                Value::Bool(true) => {}
                Value::Bool(false) => return Ok(()),
                unknown => return gathered.give_up(unknown),
            }
        }
        let Some(key_expr) = &each.key else {
            gathered.items.push(self.element(&each.value, &mut gathered.contents, whole)?);
            return Ok(());
        };
        let key = match self.steering(each, key_expr, Purpose::Key, gathered)? {
            Value::String(key) => key,
            unknown => return gathered.give_up(unknown),
        };
        gathered.contents.add_key(&key);
        let value = self.element(&each.value, &mut gathered.contents, whole)?;
        if each.groups {
            gathered.groups.entry(key).or_default().push(value);
        } else {
            gathered.entries.push((key, value));
        }
        Ok(())
    }

    /// An object's entries are sorted in any case, and that puts a repeated key beside its twin.
    fn sort_entries(&mut self, gathered: &mut Gathered, key_range: Range) -> Evaluated<()> {
        gathered.entries.sort_by(|a, b| key_order(&a.0, &b.0));
        if let Some(twins) = gathered.entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let error = self.repeated_key(&twins[0].0, &gathered.marks, key_range);
            self.fail(error.hint("to gather the values of each key, write `...` after the value"))?;
            // What stands in for the failed object has the first value of each key.
            gathered.entries.dedup_by(|later, earlier| later.0 == earlier.0);
        }
        Ok(())
    }
}

impl Gathered {
    fn give_up(&mut self, unknown: Value) -> Evaluated<()> {
        self.unknowns.push(unknown);
        Ok(())
    }
}
