//! Numbers the values of both sides, so that two get one number only if they are sure to be the same.

use std::rc::Rc;

use foldhash::HashMap;

use crate::eval::function::Shape;
use crate::value::{Operation, Term, Text, Type, Value};
use crate::{functions, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identity(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Old,
    New,
}

/// How much of a value's type its user can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rigour {
    Exact,
    /// As in JSON: a list is a tuple, a map is an object, and a null has no type.
    Data,
    /// The user converts it to a type of its own, so an earlier conversion to strings is lost too.
    Converted,
}

#[derive(PartialEq, Eq, Hash)]
enum Form {
    Leaf(Value),
    /// With the type, where it can be told.
    Sequence(Option<Type>, Vec<Identity>),
    Mapping(Option<Type>, Vec<(Text, Identity)>),
    Made(Operation, Vec<Identity>),
    /// An unknown with no term, or files that each side has for itself.
    Unique(usize),
}

#[derive(Default)]
pub struct Identities {
    /// The new address of each source that has moved.
    pub moved: HashMap<Text, Text>,
    /// Both sides read the very same files.
    pub share_files: bool,
    forms: HashMap<Form, Identity>,
    /// Holds on to each value, so that no other takes its place.
    seen: HashMap<(usize, Side, Rigour), (Identity, Value)>,
}

/// Of a collection or a term, which may be shared by many values.
pub fn place_in_memory(value: &Value) -> Option<usize> {
    match value {
        Value::List(items) | Value::Set(items) | Value::Tuple(items) => Some(Rc::as_ptr(items).addr()),
        Value::Map(entries) | Value::Object(entries) => Some(Rc::as_ptr(entries).addr()),
        _ => value.term().map(|term| Rc::as_ptr(term).addr()),
    }
}

impl Identities {
    /// Marks have no part in it.
    pub fn of(&mut self, value: &Value, side: Side, rigour: Rigour) -> Identity {
        let value = value.bare();
        let Some(place) = place_in_memory(value) else {
            return self.number(match value {
                Value::Unknown(_) => Form::Unique(self.forms.len()),
                Value::Null(_) if rigour != Rigour::Exact => Form::Leaf(Value::NULL),
                _ => Form::Leaf(value.clone()),
            });
        };
        if let Some((identity, _)) = self.seen.get(&(place, side, rigour)) {
            return *identity;
        }
        let identity = match value.term() {
            Some(term) => limits::with_stack(|| self.of_term(term, side, rigour)),
            None => self.of_collection(value, side, rigour),
        };
        self.seen.insert((place, side, rigour), (identity, value.clone()));
        identity
    }

    fn number(&mut self, form: Form) -> Identity {
        let next = Identity(self.forms.len());
        *self.forms.entry(form).or_insert(next)
    }

    fn of_collection(&mut self, value: &Value, side: Side, rigour: Rigour) -> Identity {
        let mut children: Vec<Identity> = value.children().map(|child| self.of(child, side, rigour)).collect();
        let ty = match value {
            // Its order is not settled, and its elements may yet turn out equal.
            Value::Set(_) if !value.is_wholly_known() => {
                children.sort();
                Some(Type::set(Type::Any))
            }
            Value::Tuple(_) | Value::Object(_) => None,
            _ => (rigour == Rigour::Exact).then(|| value.ty()),
        };
        self.number(match value.entries() {
            Some(entries) => Form::Mapping(ty, entries.iter().map(|(key, _)| key.clone()).zip(children).collect()),
            None => Form::Sequence(ty, children),
        })
    }

    fn of_term(&mut self, term: &Term, side: Side, rigour: Rigour) -> Identity {
        let operands = match (&term.operation, &term.operands[..]) {
            _ if let Some(inner) = without_lost_conversion(term, rigour) => return self.of(inner, side, rigour),
            (Operation::Source(address), _)
                if let Some(new) = self.moved.get(address).filter(|_| side == Side::Old) =>
            {
                return self.number(Form::Made(Operation::Source(new.clone()), Vec::new()));
            }
            (Operation::Files, _) if !self.share_files => return self.number(Form::Unique(self.forms.len())),
            (Operation::Bound(_), _) => Vec::new(),
            (Operation::Template, parts) => match &joined(parts)[..] {
                [only] if rigour == Rigour::Converted => return self.of(only, side, rigour),
                parts => parts.iter().map(|part| self.of(part, side, Rigour::Converted)).collect(),
            },
            (_, operands) => {
                let identity = |(at, operand)| self.of(operand, side, operand_rigour(term, at, rigour));
                operands.iter().enumerate().map(identity).collect()
            }
        };
        self.number(Form::Made(term.operation.clone(), operands))
    }
}

fn is_made_of_strings(ty: &Type) -> bool {
    match ty {
        Type::List(element) | Type::Map(element) => is_made_of_strings(element),
        _ => *ty == Type::String,
    }
}

/// What is converted, if the conversion can make no difference to this user.
pub fn without_lost_conversion(term: &Term, rigour: Rigour) -> Option<&Value> {
    let is_lost = match (&term.operation, &term.operands[..]) {
        (Operation::Convert(ty), _) => is_made_of_strings(ty),
        (Operation::Beside, [_, other]) => !matches!(other.ty(), Type::Set(_)),
        _ => false,
    };
    term.operands.first().filter(|_| is_lost && rigour == Rigour::Converted)
}

/// How much of an operand's type can show in a result that is compared with `rigour`.
pub fn operand_rigour(term: &Term, position: usize, rigour: Rigour) -> Rigour {
    // These give their operands one type, so that the type of one can change another.
    let unified = if rigour == Rigour::Converted { rigour } else { Rigour::Exact };
    match (&term.operation, position) {
        (Operation::Template, _) => Rigour::Converted,
        (Operation::Index | Operation::Attempt | Operation::Splat, 0) | (Operation::Object | Operation::Splat, _) => {
            rigour
        }
        (Operation::Loop { .. }, 1..) if position.is_multiple_of(3) => rigour,
        (Operation::Loop { .. }, _) if position % 3 == 2 => Rigour::Converted,
        (Operation::Conditional, 1..) => unified,
        (Operation::Convert(ty), _) if is_made_of_strings(ty.element().unwrap_or(ty)) => Rigour::Converted,
        (Operation::Call { name, expands_last: false }, _) => match name.as_str() {
            "jsonencode" | "yamlencode" | "length" => Rigour::Data,
            "element" | "flatten" | "merge" | "try" | "values" | "zipmap" => rigour,
            "concat" | "coalescelist" | "lookup" | "one" => unified,
            _ => match functions::find(name).and_then(|function| function.parameter(position)).map(|found| found.shape)
            {
                Some(Shape::String | Shape::List(Shape::String)) => Rigour::Converted,
                _ => Rigour::Exact,
            },
        },
        _ => Rigour::Exact,
    }
}

/// A template's parts, with each run of known text as one.
fn joined(parts: &[Value]) -> Vec<Value> {
    let runs = parts.chunk_by(|a, b| a.bare().as_str().is_some() && b.bare().as_str().is_some());
    let join = |run: &[Value]| match run.iter().map(|part| part.bare().as_str()).collect::<Option<String>>() {
        Some(text) => (!text.is_empty()).then(|| Value::string(text)),
        None => run.first().cloned(),
    };
    runs.filter_map(join).collect()
}
