//! String templates.

use super::trace::Purpose;
use super::{Evaluated, Evaluator, work};
use crate::diagnostic::Range;
use crate::limits;
use crate::syntax::{Expr, Loop};
use crate::value::{Marks, Type, Value};

/// Terraform keeps no more of the text before an unknown part.
const LONGEST_PREFIX: usize = 128;

impl Evaluator<'_> {
    pub(super) fn template(&mut self, parts: &[Expr], whole: Range) -> Evaluated {
        let (mut text, mut marks, mut unknowns) = (String::with_capacity(64), Marks::default(), Vec::new());
        let earlier_errors = self.errors.len();
        for part in parts {
            let computed;
            let value = match part.literal() {
                Some(value) => value,
                None => {
                    computed = self.compute(part)?;
                    &computed
                }
            };
            // Text after an unknown or an error is no part of the result.
            let is_kept = unknowns.is_empty() && self.errors.len() == earlier_errors;
            let mut append = |more: &str| {
                if is_kept { limits::check_text(text.len() + more.len()).map(|()| text.push_str(more)) } else { Ok(()) }
            };
            let appended = match value {
                Value::String(more) => append(more),
                Value::Number(number) if !self.is_observed() => number.with_text(append),
                _ => match self.interpolated(value, part.range, &mut marks, &mut unknowns)? {
                    Some(Value::String(more)) => append(&more),
                    _ => Ok(()),
                },
            };
            self.within(appended, whole)?;
        }
        self.within(work::spend_on_text(text.len()), whole)?;
        let result = if unknowns.is_empty() {
            Value::string(text)
        } else {
            let known = if self.errors.len() == earlier_errors { text.floor_char_boundary(LONGEST_PREFIX) } else { 0 };
            self.derived(Value::starting_with(&text[..known]), &unknowns)
        };
        Ok(result.with_marks(&marks))
    }

    /// The bare string that a part becomes, unless it is unknown or refused.
    #[inline(never)]
    fn interpolated(
        &mut self,
        value: &Value,
        range: Range,
        marks: &mut Marks,
        unknowns: &mut Vec<Value>,
    ) -> Evaluated<Option<Value>> {
        if !value.is_null() {
            marks.note(value);
        }
        if !value.is_known() {
            unknowns.push(value.clone());
            return Ok(None);
        }
        Ok(self.require(value.clone(), &Type::String, range, Purpose::Interpolation)?.map(|text| text.unmark().0))
    }

    pub(super) fn join(&mut self, each: &Loop, whole: Range) -> Evaluated {
        let pieces = self.for_loop(each, whole)?;
        if !pieces.is_known() {
            return Ok(self.derived(Value::unknown(Type::String), [&pieces]));
        }
        let (pieces, loop_marks) = pieces.unmark();
        let mut marks = loop_marks.clone();
        let mut text = String::new();
        for piece in pieces.children() {
            let Value::String(more) = piece.bare() else {
                return Ok(self.derived(Value::unknown(Type::String), [&pieces]).with_marks(&loop_marks));
            };
            marks.note(piece);
            text.push_str(more);
        }
        Ok(Value::string(text).with_marks(&marks))
    }
}
