//! `[*]` and `.*`.

use super::{Evaluated, Evaluator};
use crate::diagnostic::{Code, Range};
use crate::limits;
use crate::syntax::Access;
use crate::value::{Facts, Type, Value};

impl Evaluator<'_> {
    pub(super) fn splat(&mut self, source: Value, each: &[Access], range: Range) -> Evaluated {
        let (source, marks) = source.unmark();
        let is_sequence = source.items().is_some() || source.ty().is_sequence();
        if source.is_null() && is_sequence {
            return self.fail(self.error(
                Code::Null,
                range,
                format!("a splat cannot be applied to {}", source.phrase()),
            ));
        }
        let result = self.guarding(!marks.is_empty(), |this| match &source {
            Value::Null(_) => Ok(Value::tuple([])),
            Value::Unknown(_) if is_sequence => this.splat_unknown(&source, each),
            Value::Unknown(unknown) if unknown.ty.is_any() && !unknown.not_null => Ok(Value::dynamic()),
            _ if is_sequence => this.splat_known(&source, each, range),
            _ => {
                let result = this.splat_known(&Value::tuple([source.clone().with_marks(&marks)]), each, range)?;
                // If the value turns out null, the tuple will be empty instead.
                Ok(if source.is_never_null() { result } else { Value::dynamic() })
            }
        })?;
        self.within(result.check_limits(), range)?;
        Ok(self.derived(result, [&source]).with_marks(&marks))
    }

    fn splat_known(&mut self, source: &Value, each: &[Access], range: Range) -> Evaluated {
        let (earlier_errors, items) = (self.errors.len(), source.items().unwrap_or_default());
        self.within(limits::spend(items.len()), range)?;
        let results = items.iter().map(|item| self.steps(item.clone(), each, self.errors.len()));
        let results = results.collect::<Evaluated<Vec<Value>>>()?;
        if self.errors.len() > earlier_errors {
            let reported = self.errors.len();
            let ty = self.splat_type(&source.ty(), each)?;
            self.errors.truncate(reported);
            return Ok(Value::unknown(ty));
        }
        Ok(match source {
            Value::Tuple(_) => Value::tuple(results),
            _ if results.is_empty() => Value::list(self.type_after(&source.element_type(), each)?, []),
            _ => match Value::common_type(&results) {
                Some(element) => Value::list(element, results),
                None => {
                    self.fail(self.error(Code::NoCommonType, range, "this splat gives elements of different types"))?
                }
            },
        })
    }

    fn splat_unknown(&mut self, source: &Value, each: &[Access]) -> Evaluated {
        let ty = self.splat_type(&source.ty(), each)?;
        let (least, most) = source.length_bounds();
        let facts = if ty.element().is_some() { Facts::Length(least, most) } else { Facts::None };
        Ok(Value::refined(ty, true, facts))
    }

    fn splat_type(&mut self, source: &Type, each: &[Access]) -> Evaluated<Type> {
        match source.element() {
            Some(element) => Ok(Type::list(self.type_after(element, each)?)),
            None => {
                Ok(Type::tuple(source.parts().map(|part| self.type_after(part, each)).collect::<Evaluated<Vec<_>>>()?))
            }
        }
    }

    fn type_after(&mut self, element: &Type, each: &[Access]) -> Evaluated<Type> {
        Ok(self.untraced(|this| this.steps(Value::unknown(element.clone()), each, this.errors.len()))?.ty())
    }
}
