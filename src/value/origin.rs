//! Where an unknown or a mark came from. Recorded only while `:why` runs, and ignored by equality.

use std::rc::Rc;

use super::Value;
use crate::diagnostic::Span;

/// A named value on the way from a source to a result.
#[derive(Debug)]
pub struct Origin {
    pub name: String,
    pub span: Option<Span>,
    /// For a source: why it is unknown or marked, and what to do about it.
    pub reason: Option<String>,
    pub from: Origins,
}

#[derive(Clone, Debug, Default)]
pub struct Origins(Option<Rc<Vec<Rc<Origin>>>>);

impl Origins {
    pub fn one(origin: Origin) -> Self {
        Self(Some(Rc::new(vec![Rc::new(origin)])))
    }

    pub fn as_slice(&self) -> &[Rc<Origin>] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn merge(&mut self, other: &Origins) {
        for origin in other.as_slice() {
            if !self.as_slice().iter().any(|known| Rc::ptr_eq(known, origin)) {
                Rc::make_mut(self.0.get_or_insert_default()).push(origin.clone());
            }
        }
    }
}

/// What an origin explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    Unknown,
    Marked,
}

impl Value {
    pub fn has_trait(&self, which: Trait) -> bool {
        match which {
            Trait::Unknown => !self.is_wholly_known(),
            Trait::Marked => self.contains_marks(),
        }
    }

    /// The origins of every unknown, or of every mark, in this value.
    pub fn origins(&self, which: Trait) -> Origins {
        let mut found = Origins::default();
        self.rewrite_origins(which, &mut |origins| {
            found.merge(origins);
            origins.clone()
        });
        found
    }

    /// This value with other origins on its unknowns or on its marks.
    pub fn rewrite_origins(&self, which: Trait, change: &mut dyn FnMut(&Origins) -> Origins) -> Value {
        if !self.has_trait(which) {
            return self.clone();
        }
        let (value, mut marks) = self.clone().unmark();
        if which == Trait::Marked && !marks.is_empty() {
            marks.origins = change(&marks.origins);
        }
        let value = match value.map_children(|child| child.rewrite_origins(which, change)) {
            Value::Unknown(mut unknown) if which == Trait::Unknown => {
                Rc::make_mut(&mut unknown).origins = change(&unknown.origins);
                Value::Unknown(unknown)
            }
            other => other,
        };
        value.with_marks(&marks)
    }

    /// Gives these origins to the unknowns or marks that have none.
    pub fn adopt_origins(&self, which: Trait, adopted: &Origins) -> Value {
        self.rewrite_origins(which, &mut |own| if own.is_empty() { adopted.clone() } else { own.clone() })
    }
}
