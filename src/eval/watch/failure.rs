//! Why a condition is false, from the values of its parts.

use super::difference::difference;
use super::record::{Flaw, Part, Watched};
use crate::syntax::Operator;
use crate::value::Value;

const MOST_LINES: usize = 16;
/// What is left of a line of 80 columns in a report's note.
const USUAL_COLUMNS: usize = 70;
const LONGEST_SOURCE: usize = 200;

/// One line for each part of a condition, outermost first, and for a failed `==` on collections where they differ.
pub fn parts_of_failure(condition: &Watched) -> Vec<String> {
    account(condition, USUAL_COLUMNS)
}

/// The same, with no value cut short.
pub fn whole_parts_of_failure(condition: &Watched) -> Vec<String> {
    account(condition, crate::limits::TEXT_BYTES)
}

fn account(condition: &Watched, columns: usize) -> Vec<String> {
    let mut account = Account { lines: Vec::new(), columns };
    if let Some(heading) = condition.headings.last() {
        account.lines.push(format!("{heading} is {}", condition.text(account.room_after(heading).min(LONGEST_SOURCE))));
    }
    account.describe(&condition.parts, Some(condition));
    if account.lines.len() > MOST_LINES {
        account.lines.truncate(MOST_LINES);
        account.lines.push("… and more, which `:steps` shows".to_owned());
    }
    account.lines
}

struct Account {
    lines: Vec<String>,
    columns: usize,
}

impl Account {
    fn describe(&mut self, parts: &[Part], owner: Option<&Watched>) {
        let is_false = owner.is_some_and(|owner| owner.value == Value::Bool(false));
        let is_false_and = is_false && owner.is_some_and(|owner| owner.operator == Some(Operator::And));
        for part in parts {
            if self.lines.len() > MOST_LINES {
                return;
            }
            match part {
                // It has no share in the failure.
                Part::Inner(inner) if is_false_and && inner.value == Value::Bool(true) => {}
                Part::Inner(inner) if inner.is_loop_variable() => {}
                Part::Inner(inner) => {
                    let line = self.line(inner);
                    if !self.lines.contains(&line) {
                        self.lines.push(line);
                    }
                    self.describe(&inner.parts, Some(inner));
                }
                Part::Turn(turn) if turn.flaw == Some(Flaw::False) => {
                    let start = "the first turn that gives false has";
                    self.lines.push(format!("{start} {}", turn.text(self.room_after(start))));
                    self.describe(&turn.parts, None);
                }
                Part::Compared([left, right]) if is_false => self.lines.extend(comparison(left, right)),
                Part::Hidden => self.lines.push("parts that go into a sensitive value are not shown".to_owned()),
                _ => {}
            }
        }
    }

    fn line(&self, step: &Watched) -> String {
        let shortest_value = step.value.literal_within(self.columns / 2);
        let text = step.text(self.room_after(&shortest_value).min(LONGEST_SOURCE));
        match step.own_error() {
            Some(error) => format!("{text} fails: {}", error.summary()),
            None if step.error.is_some() => format!("{text} fails"),
            None => format!("{text} is {}", step.value.literal_within(self.room_after(&text))),
        }
    }

    /// For the other side of an ` is `.
    fn room_after(&self, text: &str) -> usize {
        const SHORTEST: usize = 24;
        self.columns.saturating_sub(text.chars().count() + " is ".len()).max(SHORTEST)
    }
}

/// Plain values of one type speak for themselves.
fn comparison(left: &Value, right: &Value) -> Option<String> {
    let is_plain = |value: &Value| value.items().is_none() && value.entries().is_none();
    match (is_plain(left) && is_plain(right), left.ty() == right.ty() || left.is_null() || right.is_null()) {
        (true, true) => None,
        (true, false) => Some(format!("{} never equals {}, as `==` does not convert", left.phrase(), right.phrase())),
        (false, _) => difference(left, right),
    }
}
