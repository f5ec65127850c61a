//! Where an unknown or a mark came from. Recorded only while `:why` runs, and ignored by equality.

use std::rc::Rc;

use foldhash::HashSet;

use super::{Reason, Value};
use crate::diagnostic::Span;

/// A named value on the way from a source to a result.
#[derive(Debug)]
pub struct Origin {
    pub name: String,
    pub span: Option<Span>,
    /// For a source: why it is unknown or marked.
    pub reason: Option<Reason>,
    pub from: Origins,
}

impl Origin {
    /// What follows its name in a sentence.
    pub fn reason_text(&self) -> &'static str {
        self.reason.as_ref().map_or("takes it from an unknown part of its expression", Reason::text)
    }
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

    /// For each source, the shortest way from it to the value that has these origins, source first.
    pub fn sources(&self) -> Vec<Vec<Rc<Origin>>> {
        let mut reached: Vec<(Rc<Origin>, Option<usize>)> =
            self.as_slice().iter().map(|top| (top.clone(), None)).collect();
        let (mut seen, mut named, mut paths) = (HashSet::default(), HashSet::default(), Vec::new());
        let mut next = 0;
        while let Some((origin, _)) = reached.get(next).cloned() {
            let unseen = origin.from.as_slice().iter().filter(|earlier| seen.insert(Rc::as_ptr(earlier)));
            reached.extend(unseen.map(|earlier| (earlier.clone(), Some(next))));
            if origin.from.is_empty()
                && named.insert((origin.name.clone(), origin.span.as_ref().map(|span| span.range)))
            {
                let way = std::iter::successors(Some(next), |at| reached[*at].1);
                paths.push(way.map(|at| reached[at].0.clone()).collect());
            }
            next += 1;
        }
        paths
    }

    /// The name of each block on the way whose instances are unknown.
    pub fn unexpanded_blocks(&self) -> HashSet<String> {
        let (mut waiting, mut seen, mut names) = (self.as_slice().to_vec(), HashSet::default(), HashSet::default());
        while let Some(origin) = waiting.pop() {
            names.extend((origin.reason == Some(Reason::UnknownInstances)).then(|| origin.name.clone()));
            waiting.extend(origin.from.as_slice().iter().filter(|earlier| seen.insert(Rc::as_ptr(earlier))).cloned());
        }
        names
    }

    pub fn merge(&mut self, other: &Origins) {
        if self.is_empty() {
            return self.clone_from(other);
        }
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
        let (mut found, mut seen) = (Vec::new(), HashSet::default());
        self.rewrite_origins(which, &mut |origins| {
            found.extend(origins.as_slice().iter().filter(|origin| seen.insert(Rc::as_ptr(origin))).cloned());
            origins.clone()
        });
        Origins((!found.is_empty()).then(|| Rc::new(found)))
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
