//! Tuple and object literals.

use foldhash::HashSet;

use super::trace::Purpose;
use super::{Evaluated, Evaluator};
use crate::diagnostic::{Code, Diagnostic, Range};
use crate::syntax::Expr;
use crate::value::text::excerpt;
use crate::value::{Builder, Marks, Text, Type, Value};

/// What the keys of an object have brought with them.
#[derive(Default)]
struct Keys {
    marks: Marks,
    unknowns: Vec<Value>,
    /// Present if no key may repeat.
    seen: Option<HashSet<Text>>,
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn tuple(&mut self, items: &[Expr], whole: Range) -> Evaluated {
        let mut values = Builder::<Value>::with_capacity(items.len());
        for item in items {
            let value = self.eval(item)?;
            self.within(values.push(value), whole)?;
        }
        Ok(values.into_tuple())
    }

    #[inline(never)]
    pub(super) fn object(&mut self, items: &[(Expr, Expr)], keys_may_repeat: bool, whole: Range) -> Evaluated {
        let mut entries = Builder::<(Text, Value)>::with_capacity(items.len());
        let mut keys = Keys { seen: (!keys_may_repeat).then(HashSet::default), ..Keys::default() };
        for (key_expr, value_expr) in items {
            let key = match key_expr.literal() {
                Some(Value::String(key)) if keys_may_repeat => Some(key.clone()),
                _ => self.key(key_expr, &mut keys)?,
            };
            let value = self.eval(value_expr)?;
            if let Some(key) = key {
                self.within(entries.push(key, value), whole)?;
            }
        }
        if !keys.unknowns.is_empty() {
            return Ok(self.derived(Value::dynamic(), &keys.unknowns));
        }
        Ok(entries.into_object().unwrap_or_else(Value::object).with_marks(&keys.marks))
    }

    /// `None` if the key is unknown or refused.
    #[inline(never)]
    fn key(&mut self, expr: &Expr, keys: &mut Keys) -> Evaluated<Option<Text>> {
        let (earlier_errors, key) = (self.errors.len(), self.eval(expr)?);
        let has_failed = self.errors.len() > earlier_errors;
        let key = if has_failed { None } else { self.require(key, &Type::String, expr.range, Purpose::Key)? };
        match keys.marks.take(key.unwrap_or_else(Value::dynamic)) {
            Value::String(key) if keys.seen.as_mut().is_some_and(|seen| !seen.insert(key.clone())) => {
                self.fail(self.repeated_key(&key, &keys.marks, expr.range))?;
            }
            Value::String(key) => return Ok(Some(key)),
            unknown => keys.unknowns.push(unknown),
        }
        Ok(None)
    }

    pub(super) fn repeated_key(&self, key: &str, marks: &Marks, range: Range) -> Diagnostic {
        let key = if self.is_secret || !marks.is_empty() { "(sensitive value)".to_owned() } else { excerpt(key) };
        self.error(Code::DuplicateKey, range, format!("the key {key} comes up twice"))
    }
}
