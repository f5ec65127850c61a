//! What an unknown is waiting for.

use std::rc::Rc;

use foldhash::HashMap;

use super::identity::place_in_memory;
use super::notation::{beneath, written};
use crate::limits;
use crate::value::{Operation, Term, Text, Value};

/// With no bound, many unknowns that each come from many would take quadratic time. One more is kept, as a sign.
pub const MOST_SOURCES: usize = 20;

/// Remembers the answer for each term and collection, which must outlive it.
#[derive(Default)]
pub struct Sources(HashMap<usize, Rc<[Text]>>);

impl Sources {
    /// In the order met, each once: `aws_vpc.main.id`, `var.region`, `timestamp()`.
    pub fn of(&mut self, value: &Value) -> Rc<[Text]> {
        let place = place_in_memory(value).filter(|_| !value.is_wholly_known());
        let Some(place) = place else { return Rc::default() };
        if let Some(found) = self.0.get(&place) {
            return found.clone();
        }
        let found = limits::with_stack(|| match value.term() {
            None => self.gathered(value.children()),
            Some(term) if term.is_secret => Rc::default(),
            Some(term) if let Some(inner) = beneath(term) => self.of(inner),
            Some(term) if is_reference(term) => [written(value).into()].into(),
            Some(term) => match (&term.operation, self.gathered(term.operands.iter())) {
                (Operation::Call { name, .. }, none) if none.is_empty() => [format!("{name}()").into()].into(),
                (_, found) => found,
            },
        });
        self.0.insert(place, found.clone());
        found
    }

    fn gathered<'v>(&mut self, values: impl Iterator<Item = &'v Value>) -> Rc<[Text]> {
        let mut all: Vec<Text> = Vec::new();
        for value in values {
            for source in self.of(value).iter() {
                if all.len() <= MOST_SOURCES && !all.contains(source) {
                    all.push(source.clone());
                }
            }
        }
        all.into()
    }
}

/// A source or an iterator, followed only by known keys. A loop's variable is none, as its collection is named.
fn is_reference(term: &Term) -> bool {
    let mut terms = std::iter::successors(Some(term), |term| match (&term.operation, &term.operands[..]) {
        (Operation::Index, [owner, key]) if key.is_known() => owner.term().map(|term| &**term),
        _ => beneath(term)?.term().map(|term| &**term),
    });
    terms.any(|term| match term.operation {
        Operation::Bound(binder) => !binder.is_of_loop(),
        _ => matches!(term.operation, Operation::Source(_)),
    })
}
