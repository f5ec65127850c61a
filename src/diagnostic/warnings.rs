//! The warnings that wait for someone to show them.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashSet;

use super::{Diagnostic, Range};

/// A summary, and the file and range that it is about.
type Identity = (String, Option<(Arc<str>, Range)>);

/// Hands out each warning once, however often it is given.
#[derive(Default)]
pub struct Warnings {
    waiting: RefCell<Vec<Diagnostic>>,
    given: RefCell<HashSet<Identity>>,
}

impl Warnings {
    pub fn add(&self, warning: Diagnostic) {
        let place = warning.span().map(|span| (span.source.name.clone(), span.range));
        if self.given.borrow_mut().insert((warning.summary().to_owned(), place)) {
            self.waiting.borrow_mut().push(warning);
        }
    }

    pub fn take(&self) -> Vec<Diagnostic> {
        self.waiting.take()
    }
}
