//! `_`: the last answer.

use crate::syntax::Formula;
use crate::value::{Text, Value};

const NAME: Text = Text::inline("_");

#[derive(Default)]
pub struct Last {
    binding: Option<(Text, Value)>,
    question: Option<Formula>,
}

impl Last {
    pub fn keep(&mut self, value: Value, question: Formula) {
        if !is_last_answer(&question) {
            (self.binding, self.question) = (Some((NAME, value)), Some(question));
        }
    }

    /// The name with its value, once there has been an answer.
    pub fn bindings(&self) -> &[(Text, Value)] {
        self.binding.as_slice()
    }

    /// If the formula is only `_`, the expression that it was the answer to, and that answer.
    pub fn behind(&self, formula: &Formula) -> Option<(&Formula, &Value)> {
        Some((self.question.as_ref()?, &self.binding.as_ref()?.1)).filter(|_| is_last_answer(formula))
    }
}

fn is_last_answer(formula: &Formula) -> bool {
    formula.expr.name().is_some_and(|name| *name == NAME)
}
