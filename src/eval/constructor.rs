//! Tuple and object literals.

use super::trace::Purpose;
use super::{Evaluated, Evaluator};
use crate::diagnostic::{Diagnostic, Range};
use crate::syntax::Expr;
use crate::value::text::excerpt;
use crate::value::{Contents, Marks, Text, Type, Value};

impl Evaluator<'_> {
    /// Evaluates an element of a collection under way, whose size so far is `contents`.
    pub(super) fn element(&mut self, expr: &Expr, contents: &mut Contents, whole: Range) -> Evaluated {
        let value = self.eval(expr)?;
        contents.add(&value);
        self.within(contents.check_limits(), whole)?;
        Ok(value)
    }

    pub(super) fn tuple(&mut self, items: &[Expr], whole: Range) -> Evaluated {
        let (mut values, mut contents) = (Vec::with_capacity(items.len()), Contents::default());
        for item in items {
            values.push(self.element(item, &mut contents, whole)?);
        }
        Ok(Value::tuple(values))
    }

    pub(super) fn object(&mut self, items: &[(Expr, Expr)], keys_may_repeat: bool, whole: Range) -> Evaluated {
        let mut entries: Vec<(Text, Value)> = Vec::with_capacity(items.len());
        let (mut contents, mut marks, mut unknown_keys) = (Contents::default(), Marks::default(), Vec::new());
        let mut seen = (!keys_may_repeat).then(foldhash::HashSet::default);
        for (key_expr, value_expr) in items {
            let earlier_errors = self.errors.len();
            let key = self.eval(key_expr)?;
            let key = if self.errors.len() > earlier_errors { None } else { self.key(key, key_expr.range)? };
            let value = self.element(value_expr, &mut contents, whole)?;
            match marks.take(key.unwrap_or_else(Value::dynamic)) {
                Value::String(key) if seen.as_mut().is_some_and(|seen| !seen.insert(key.clone())) => {
                    self.fail(self.repeated_key(&key, &marks, key_expr.range))?;
                }
                Value::String(key) => entries.push((key, value)),
                unknown => unknown_keys.push(unknown),
            }
        }
        if !unknown_keys.is_empty() {
            return Ok(self.derived(Value::dynamic(), &unknown_keys));
        }
        Ok(Value::object(entries).with_marks(&marks))
    }

    pub(super) fn key(&mut self, key: Value, range: Range) -> Evaluated<Option<Value>> {
        self.require(key, &Type::String, range, Purpose::Key)
    }

    pub(super) fn repeated_key(&self, key: &str, marks: &Marks, range: Range) -> Diagnostic {
        let key = if self.is_secret || !marks.is_empty() { "(sensitive value)".to_owned() } else { excerpt(key) };
        self.error(range, format!("the key {key} comes up twice"))
    }
}
