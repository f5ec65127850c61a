//! Builds the record while the evaluator runs.

use std::cell::{Cell, RefCell};

use super::record::{Flaw, Part, Turn, Watched, inner};
use crate::diagnostic::{Diagnostic, Range, Span};
use crate::secrecy::{is_marking, is_secret};
use crate::syntax::{Expr, Kind, Operator};
use crate::value::{Marks, Text, Value};

/// How many turns of a loop are kept from its start, and how many conversions in a row.
const FIRST_FEW: usize = 3;

#[derive(Default)]
pub struct Watcher {
    /// The parts so far of the expression or turn that is being evaluated.
    parts: RefCell<Vec<Part>>,
    /// How many expressions have had their parts hidden.
    hidden: Cell<usize>,
}

/// What is set aside while an inner expression or a turn is evaluated.
pub struct Outer {
    parts: Vec<Part>,
    hidden: usize,
}

impl Watcher {
    pub fn enter(&self) -> Outer {
        Outer { parts: self.parts.take(), hidden: self.hidden.get() }
    }

    pub fn leave(&self, outer: Outer, expr: &Expr, span: Span, value: Value, error: Option<Diagnostic>) -> Watched {
        let parts = self.parts.replace(outer.parts);
        let operator =
            if let Kind::Chain(chain) = &expr.kind { Some(chain.rest.last().unwrap_or(&chain.second).0) } else { None };
        let mut watched = Watched { operator, error, parts, ..Watched::plain(span, value) };
        if watched.span.is_concealed() && !expr.is_reference() && !matches!(watched.value, Value::Bool(_)) {
            watched.value = watched.value.with_marks(&Marks::sensitive());
        }
        if feeds_a_secret(expr, &watched, self.hidden.get() > outer.hidden) {
            self.hide(&mut watched);
        }
        if self.hidden.get() > outer.hidden || watched.span.public_text().is_none() {
            watched.outline = Some(outline(expr, operator));
            // They would repeat its literals.
            watched.parts.retain(|part| !matches!(part, Part::Converted { .. } | Part::Compared(_)));
        }
        watched
    }

    /// Makes the parts so far into one: the start of a chain of operators.
    #[cold]
    pub fn fold(&self, span: Span, operator: Operator, value: &Value, error: Option<Diagnostic>) {
        let (parts, value) = (self.parts.take(), value.clone());
        let mut watched = Watched { operator: Some(operator), error, parts, ..Watched::plain(span, value) };
        if is_secret(&watched.value) || (watched.error.is_some() && reads_marks(&watched)) {
            self.hide(&mut watched);
        }
        if is_hidden(&watched) || inner(&watched.parts).any(|part| part.outline.is_some()) {
            watched.outline = Some(around(operator));
        }
        self.add(Part::Inner(watched));
    }

    /// Keeps the first few turns, the first that fails and the first whose `body` gives `false`.
    pub fn leave_turn(&self, outer: Outer, variables: &[(Text, Value)], body: Range, has_failed: bool) {
        let parts = self.parts.replace(outer.parts);
        let gives_false = matches!(parts.last(), Some(Part::Inner(last))
            if last.value == Value::Bool(false) && last.span.range.start >= body.start && last.span.range.end <= body.end);
        let mut earlier = self.parts.borrow_mut();
        let turns = || earlier.iter().filter_map(|part| if let Part::Turn(turn) = part { Some(turn) } else { None });
        let flaw = if has_failed { Some(Flaw::Error) } else { gives_false.then_some(Flaw::False) };
        let flaw = flaw.filter(|_| turns().all(|turn| turn.flaw != flaw));
        if flaw.is_some() || turns().count() < FIRST_FEW {
            earlier.push(Part::Turn(Turn { variables: variables.to_vec(), flaw, parts }));
        } else if let Some(Part::Skipped(count)) = earlier.last_mut() {
            *count += 1;
        } else {
            earlier.push(Part::Skipped(1));
        }
    }

    #[cold]
    pub fn add(&self, part: Part) {
        let mut parts = self.parts.borrow_mut();
        let is_conversion = |part: &Part| matches!(part, Part::Converted { .. });
        if !(is_conversion(&part) && parts.last_chunk::<FIRST_FEW>().is_some_and(|last| last.iter().all(is_conversion)))
        {
            parts.push(part);
        }
    }

    fn hide(&self, watched: &mut Watched) {
        watched.parts = vec![Part::Hidden];
        watched.error = watched.error.take().map(|error| error.bare().reworded(|_| "this fails".to_owned()));
        self.hidden.set(self.hidden.get() + 1);
    }
}

/// Whether the parts of an expression go into a marked value, or would have but for an error.
fn feeds_a_secret(expr: &Expr, watched: &Watched, hides_inside: bool) -> bool {
    match &expr.kind {
        _ if expr.is_reference() => false,
        _ if is_secret(&watched.value) => true,
        Kind::Tuple(_) | Kind::Object(_) | Kind::JsonObject(_) => false,
        // The collection reaches the secret through the loop's variables.
        Kind::For(_) | Kind::Join(_) if hides_inside => true,
        Kind::Call(call) if is_marking(&call.name) => true,
        // A template can mark a part of what it is given.
        Kind::Call(_) if watched.value.deep_marks().sensitive && !reads_marks(watched) => true,
        _ => watched.error.is_some() && (hides_inside || reads_marks(watched)),
    }
}

fn is_hidden(watched: &Watched) -> bool {
    matches!(watched.parts[..], [Part::Hidden])
}

fn reads_marks(watched: &Watched) -> bool {
    inner(&watched.parts).any(|part| part.value.contains_marks())
}

fn around(operator: Operator) -> String {
    format!("… {} …", operator.symbol())
}

fn outline(expr: &Expr, operator: Option<Operator>) -> String {
    let form = match &expr.kind {
        _ if let Some(operator) = operator => return around(operator),
        Kind::Call(call) => return format!("{}(…)", call.name),
        Kind::Template(_) | Kind::Join(_) => "\"…\"",
        Kind::Tuple(_) => "[…]",
        Kind::Object(_) | Kind::JsonObject(_) => "{…}",
        Kind::For(each) if each.key.is_some() => "{for …}",
        Kind::For(_) => "[for …]",
        Kind::Conditional(_) => "… ? … : …",
        Kind::Not(_) => "!…",
        Kind::Negate(_) => "-…",
        _ => "…",
    };
    form.to_owned()
}
