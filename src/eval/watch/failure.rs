//! Why a condition is false, from the values of its parts.

use super::difference::difference;
use super::record::{Flaw, Part, Watched};
use crate::syntax::Operator;
use crate::value::Value;

const MOST_LINES: usize = 16;

/// One line for each part of a condition, outermost first, and for a failed `==` on collections where they differ.
pub fn parts_of_failure(condition: &Watched) -> Vec<String> {
    let mut lines = Vec::new();
    describe(&condition.parts, Some(condition), &mut lines);
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES);
        lines.push("… and more, which `:steps` shows".to_owned());
    }
    lines
}

fn describe(parts: &[Part], owner: Option<&Watched>, lines: &mut Vec<String>) {
    let is_false = owner.is_some_and(|owner| owner.value == Value::Bool(false));
    let is_false_and = is_false && owner.is_some_and(|owner| owner.operator == Some(Operator::And));
    for part in parts {
        if lines.len() > MOST_LINES {
            return;
        }
        match part {
            // It has no share in the failure.
            Part::Inner(inner) if is_false_and && inner.value == Value::Bool(true) => {}
            Part::Inner(inner) => {
                let line = match inner.own_error() {
                    Some(error) => format!("{} fails: {}", inner.text(40), error.summary()),
                    None if inner.error.is_some() => format!("{} fails", inner.text(40)),
                    None => format!("{} is {}", inner.text(40), inner.value.brief()),
                };
                if !lines.contains(&line) {
                    lines.push(line);
                }
                describe(&inner.parts, Some(inner), lines);
            }
            Part::Turn(turn) if turn.flaw == Some(Flaw::False) => {
                lines.push(format!("the first turn that gives false has {}", turn.text(40)));
                describe(&turn.parts, None, lines);
            }
            Part::Compared([left, right]) if is_false => lines.extend(comparison(left, right)),
            Part::Hidden => lines.push("parts that go into a sensitive value are not shown".to_owned()),
            _ => {}
        }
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
