//! Several errors together.

use super::{Code, Diagnostic};

const MOST_ERRORS: usize = 500;

/// The errors of one failed step, each once.
#[derive(Clone, Debug, Default)]
pub struct Errors(pub Vec<Diagnostic>);

impl Errors {
    pub fn add(&mut self, more: impl Into<Errors>) {
        for error in more.into().0 {
            if self.0.len() >= MOST_ERRORS {
                self.0.truncate(MOST_ERRORS);
                let summary =
                    format!("this passes tfsh's limit of {MOST_ERRORS} errors at a time, so the rest are not shown");
                return self.0.push(Diagnostic::fatal(Code::Limit, summary));
            }
            let is_same = |earlier: &&mut Diagnostic| {
                earlier.is(error.0.code) && earlier.span() == error.span() && earlier.summary() == error.summary()
            };
            match self.0.iter_mut().find(is_same) {
                Some(earlier) => earlier.absorb_notes(&error),
                None => self.0.push(error),
            }
        }
    }

    /// Leaves out those at places that already have one, as when many instances share a mistake in their own words.
    pub fn add_new_places(&mut self, more: impl Into<Errors>) {
        let (mut more, earlier) = (more.into(), &mut self.0);
        more.0.retain(|new| match earlier.iter_mut().find(|old| new.span().is_some() && old.span() == new.span()) {
            Some(old) if old.summary() == new.summary() => {
                old.absorb_notes(new);
                false
            }
            found => found.is_none() || new.is_fatal(),
        });
        self.add(more);
    }

    /// Keeps the errors of a step, so that the next step can still run.
    pub fn keep<T>(&mut self, outcome: Result<T, impl Into<Errors>>) -> Option<T> {
        outcome.map_err(|errors| self.add(errors)).ok()
    }

    pub fn or<T>(self, success: T) -> Result<T, Errors> {
        if self.0.is_empty() { Ok(success) } else { Err(self) }
    }

    pub fn is_fatal(&self) -> bool {
        self.0.iter().any(Diagnostic::is_fatal)
    }

    pub fn map(self, change: impl FnMut(Diagnostic) -> Diagnostic) -> Self {
        Self(self.0.into_iter().map(change).collect())
    }
}

impl From<Diagnostic> for Errors {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}
