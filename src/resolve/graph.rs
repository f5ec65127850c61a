//! What was computed from what, so that a change drops only what depends on it.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::{Rc, Weak};

use foldhash::HashMap;

/// What a node can depend on, other than a node.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Dependency {
    File(PathBuf),
    /// The sources of objects, and the schemas.
    Objects,
    /// An error depends on all that is declared, as its hint may name any of it.
    Anything,
}

pub struct Node<T> {
    pub state: RefCell<State<T>>,
    readers: Readers<T>,
}

pub enum State<T> {
    /// Being computed, at this depth in the chain of references.
    Pending(usize),
    Done(T),
    Stale,
}

struct Readers<T>(RefCell<Vec<Weak<Node<T>>>>);

impl<T> Default for Readers<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> Readers<T> {
    fn add(&self, reader: &Rc<Node<T>>) {
        let mut readers = self.0.borrow_mut();
        if readers.last().is_some_and(|last| last.as_ptr() == Rc::as_ptr(reader)) {
            return;
        }
        // Before the list grows, readers that are gone make room.
        if readers.len() == readers.capacity() {
            readers.retain(|reader| reader.strong_count() > 0);
            let kept = readers.len();
            readers.reserve(kept);
        }
        readers.push(Rc::downgrade(reader));
    }
}

impl<T> Node<T> {
    pub fn pending(depth: usize) -> Rc<Self> {
        Rc::new(Self { state: RefCell::new(State::Pending(depth)), readers: Readers::default() })
    }

    pub fn add_reader(&self, reader: &Rc<Self>) {
        self.readers.add(reader);
    }

    /// Drops what this node holds, and what all those hold that have read it.
    pub fn invalidate(self: &Rc<Self>) {
        invalidate_all(vec![Rc::downgrade(self)]);
    }
}

fn invalidate_all<T>(mut waiting: Vec<Weak<Node<T>>>) {
    while let Some(next) = waiting.pop() {
        if let Some(node) = next.upgrade() {
            waiting.extend(node.readers.0.take());
            node.state.replace(State::Stale);
        }
    }
}

/// The nodes that have read each thing outside the graph.
pub struct Dependents<T>(RefCell<HashMap<Dependency, Readers<T>>>);

impl<T> Default for Dependents<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> Dependents<T> {
    pub fn add(&self, dependency: Dependency, reader: &Rc<Node<T>>) {
        self.0.borrow_mut().entry(dependency).or_default().add(reader);
    }

    pub fn invalidate(&self, dependency: &Dependency) {
        let readers = self.0.borrow_mut().remove(dependency);
        invalidate_all(readers.unwrap_or_default().0.into_inner());
    }
}
