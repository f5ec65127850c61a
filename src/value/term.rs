//! The operations that make an unknown, from its sources and from known values. Recorded only for
//! `dump` and `diff`, and ignored by equality.
//!
//! A term must settle its unknown: given the sources' values, two equal terms give equal values. An
//! unknown with no term is therefore never taken to equal another.

use std::rc::Rc;

use super::{Step, Text, Type, Value};

#[derive(Debug)]
pub struct Term {
    pub operation: Operation,
    /// With their marks. Those that are unknown have terms of their own.
    pub operands: Vec<Value>,
    /// The operands may come from inside a marked value, so none may be shown.
    pub is_secret: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// What only a provider, a download or the user can supply, by its address.
    Source(Text),
    /// The key or value of any one turn over an unknown collection. The operand is its name, for show.
    Bound(Binder),
    /// An owner and a key or attribute's name.
    Index,
    /// A collection, and what is taken from each element.
    Splat,
    Call {
        name: Text,
        expands_last: bool,
    },
    Operator(&'static str),
    Conditional,
    Template,
    /// Keys and values by turns.
    Object,
    /// A collection, then the condition, key and value of any turn. If the collection is known it is
    /// null here, and each turn has its own three.
    Loop {
        builds_object: bool,
        groups: bool,
    },
    /// A conversion that nobody wrote, to a type that may have defaults.
    Convert(Type),
    /// The chosen result of `?:`, which may yet be converted to suit the other.
    Beside,
    /// A value, and what replaces it if it is null.
    Default,
    /// An argument of `try` or `can`, then all that was computed for it, any of which may yet fail.
    Attempt,
    Fails,
    /// The content of files whose names are unknown.
    Files,
}

/// Tells apart the variables that are in scope at once, whatever their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binder {
    LoopKey(usize),
    LoopValue(usize),
    /// Of a block that is made an unknown number of times: `each`, `count` or a `dynamic` block's iterator.
    Instance(usize),
}

impl Binder {
    pub fn is_of_loop(self) -> bool {
        !matches!(self, Self::Instance(_))
    }
}

impl Value {
    /// An unknown of unknown type that is made in this way.
    pub fn made_by(operation: Operation, operands: impl IntoIterator<Item = Value>) -> Value {
        Value::dynamic().with_term(Rc::new(Term {
            operation,
            operands: operands.into_iter().collect(),
            is_secret: false,
        }))
    }

    pub fn source(address: impl Into<Text>) -> Value {
        Value::made_by(Operation::Source(address.into()), [])
    }

    /// `None` for a marked value too, as its term is as secret as it is.
    pub fn term(&self) -> Option<&Rc<Term>> {
        if let Value::Unknown(unknown) = self { unknown.term.as_ref() } else { None }
    }

    /// Whether it stands for a value that could not be computed.
    pub fn has_failed(&self) -> bool {
        self.term().is_some_and(|term| term.operation == Operation::Fails)
    }

    pub fn with_term(mut self, term: Rc<Term>) -> Value {
        if let Value::Unknown(unknown) = &mut self {
            Rc::make_mut(unknown).term = Some(term);
        }
        self
    }

    /// The same unknown, of whose making nothing may be shown.
    pub fn with_secret_term(self) -> Value {
        let Some(Term { operation, operands, .. }) = self.term().map(|term| &**term) else { return self };
        let term = Rc::new(Term { operation: operation.clone(), operands: operands.clone(), is_secret: true });
        self.with_term(term)
    }

    /// This unknown's attribute or element, as a term.
    pub fn part(&self, key: Value) -> Value {
        // Of an object's type only the attribute that is read matters, so that another may be added freely.
        if let Some(Term { operation: Operation::Convert(ty), operands, is_secret: false }) =
            self.term().map(|term| &**term)
            && let Some(attribute) = key.as_str().and_then(|name| ty.attribute(name))
        {
            if attribute.is_required() {
                return operands[0].part(key).converted_term(&attribute.ty);
            }
            let narrowed = operands[0].converted_term(&Type::with_attributes(vec![attribute.clone()]));
            return Value::made_by(Operation::Index, [narrowed, key]);
        }
        Value::made_by(Operation::Index, [self.clone(), key])
    }

    /// This value's conversion, as a term.
    pub fn converted_term(&self, to: &Type) -> Value {
        let is_done = self.term().is_some_and(|term| matches!(&term.operation, Operation::Convert(ty) if ty == to));
        if is_done || to.is_any() {
            self.clone()
        } else {
            Value::made_by(Operation::Convert(to.clone()), [self.clone()])
        }
    }

    /// This value, which is `original` converted, with a term if that had one.
    pub(super) fn converted_from(self, original: &Value, to: &Type) -> Value {
        if original.bare().term().is_some() { self.redefined_as(&original.bare().converted_term(to)) } else { self }
    }

    /// This value, which is `original` unless that turns out null, with a term if that had one.
    pub fn defaulted_from(self, original: &Value, default: &Value) -> Value {
        match original.bare().term() {
            Some(_) if !original.is_never_null() => {
                self.redefined_as(&Value::made_by(Operation::Default, [original.clone(), default.clone()]))
            }
            _ => self,
        }
    }

    /// Says that this value is `whole`, an unknown: each unknown in it that has no term is that part of `whole`.
    pub fn defined_as(self, whole: &Value) -> Value {
        if self.lacks_terms() { self.define(whole, false) } else { self }
    }

    /// Like [`Value::defined_as`], but the terms that it has no longer hold.
    pub fn redefined_as(self, whole: &Value) -> Value {
        self.define(whole, true)
    }

    pub fn lacks_terms(&self) -> bool {
        match self.bare() {
            Value::Unknown(unknown) => unknown.term.is_none(),
            known => !known.is_wholly_known() && known.children().any(Value::lacks_terms),
        }
    }

    fn define(self, whole: &Value, replaces: bool) -> Value {
        let (value, marks) = self.unmark();
        let (holder, mut position) = (value.open_attributes().unwrap_or(&value), 0);
        let defined = value.map_children(|child| {
            position += 1;
            if child.is_wholly_known() || !(replaces || child.lacks_terms()) {
                return child.clone();
            }
            let key = match holder.step_to(position - 1) {
                Step::Index(index) => index.into(),
                Step::Key(name) | Step::Attribute(name) => Value::String(name),
            };
            child.clone().define(&whole.part(key), replaces)
        });
        whole.term().cloned().into_iter().fold(defined, Value::with_term).with_marks(&marks)
    }
}
