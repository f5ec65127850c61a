//! The record that `:explain` reads: what the real evaluation converted, where and why.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use crate::diagnostic::Span;
use crate::value::convert::{Change, Mismatch, convert_noting};
use crate::value::{Marks, Type, Value};

/// Why a value is converted. It displays as the thing that needs the conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Operand(&'static str),
    Condition,
    /// The chosen result of `?:` takes the type common to both.
    Branch,
    Interpolation,
    Index,
    Key,
    Argument {
        function: &'static str,
        parameter: &'static str,
    },
}

impl fmt::Display for Purpose {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Operand(symbol) => write!(out, "the operator `{symbol}`"),
            Self::Condition => out.write_str("a condition"),
            Self::Branch => out.write_str("the result of `?:`"),
            Self::Interpolation => out.write_str("a template"),
            Self::Index => out.write_str("an index"),
            Self::Key => out.write_str("a key"),
            Self::Argument { function, parameter } => write!(out, "the `{parameter}` argument of `{function}`"),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Cause {
    Language(Purpose),
    /// The declared type of this variable, output or argument.
    Declared(String),
}

#[derive(Clone, Debug)]
pub enum Event {
    Converted {
        span: Option<Span>,
        cause: Cause,
        to: Type,
        changes: Vec<Change>,
    },
    /// `==` or `!=` was decided by the types alone.
    UnlikeTypes {
        span: Span,
        symbol: &'static str,
        operands: [Value; 2],
    },
    /// All that happened in computing a named value, shared by its uses.
    Named(Rc<Vec<Event>>),
    /// All that happened on the way to a secret.
    Secret(Vec<Event>),
}

#[derive(Default)]
pub struct Trace(RefCell<Vec<Event>>);

impl Trace {
    pub fn len(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn truncate(&self, length: usize) {
        self.0.borrow_mut().truncate(length);
    }

    pub fn split_off(&self, length: usize) -> Vec<Event> {
        self.0.borrow_mut().split_off(length)
    }

    pub fn record(&self, event: Event) {
        if !matches!(&event, Event::Converted { changes, .. } if changes.is_empty()) {
            self.0.borrow_mut().push(event);
        }
    }

    /// Notes that all since the trace had this length flows into a secret.
    pub fn hide_from(&self, length: usize) {
        let events = self.split_off(length);
        self.record(Event::Secret(events));
    }

    pub(super) fn convert(
        &self,
        value: &Value,
        to: &Type,
        span: Span,
        purpose: Purpose,
        is_secret: bool,
    ) -> Result<Value, Box<Mismatch>> {
        let mut changes = Vec::new();
        let converted = convert_noting(value, to, Some(&mut changes))?;
        if is_secret {
            changes.clear();
            convert_noting(&value.clone().with_marks(&Marks::sensitive()), to, Some(&mut changes))?;
        }
        self.record(Event::Converted { span: Some(span), cause: Cause::Language(purpose), to: to.clone(), changes });
        Ok(converted)
    }
}
