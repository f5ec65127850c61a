//! String templates.

use super::trace::Purpose;
use super::{Evaluated, Evaluator};
use crate::diagnostic::Range;
use crate::limits;
use crate::syntax::{Expr, Loop};
use crate::value::{Marks, Text, Type, Value};

/// Terraform keeps no more of the text before an unknown part.
const LONGEST_PREFIX: usize = 128;

impl Evaluator<'_> {
    pub(super) fn template(&mut self, parts: &[Expr], whole: Range) -> Evaluated {
        let (mut text, mut marks, mut unknowns) = (Text::new(), Marks::default(), Vec::new());
        let earlier_errors = self.errors.len();
        for part in parts {
            let value = self.eval(part)?;
            if !value.is_null() {
                marks.merge(&value.marks());
            }
            if !value.is_known() {
                unknowns.push(value);
            } else if let Some(value) = self.require(value, &Type::String, part.range, Purpose::Interpolation)?
                && let Value::String(more) = value.bare()
                && unknowns.is_empty()
                && self.errors.len() == earlier_errors
            {
                self.within(limits::check_text(text.len() + more.len()), whole)?;
                text.push_str(more);
            }
        }
        let result = if unknowns.is_empty() {
            Value::string(text)
        } else {
            let known = if self.errors.len() == earlier_errors { text.floor_char_boundary(LONGEST_PREFIX) } else { 0 };
            self.derived(Value::starting_with(&text[..known]), &unknowns)
        };
        Ok(result.with_marks(&marks))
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
            marks.merge(&piece.marks());
            text.push_str(more);
        }
        Ok(Value::string(text).with_marks(&marks))
    }
}
