//! One place in which two values differ, and how.

use crate::value::Value;

pub struct Difference {
    pub place: Place,
    /// `None` on the side that has nothing here.
    pub old: Option<Value>,
    pub new: Option<Value>,
    pub nature: Nature,
}

#[derive(Clone, Default)]
pub struct Place {
    pub path: String,
    /// If the value at the path is unknown, the part of its making that differs: `merge(…).Name`.
    pub within: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    Value,
    /// Only the type differs.
    Type,
    /// Only the layout of a JSON text differs.
    JsonLayout,
    /// The value is the same, and only one side marks it.
    NowSecret,
    NoLongerSecret,
    /// The two unknowns read alike, but are not sure to be the same.
    Doubt,
}

impl Place {
    pub fn then(&self, step: impl FnOnce(&mut String)) -> Self {
        let mut place = self.clone();
        step(place.within.as_mut().unwrap_or(&mut place.path));
        place
    }
}
