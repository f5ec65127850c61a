//! Sensitive and ephemeral marks.

use std::rc::Rc;

use super::{Origins, Value};

#[derive(Clone, Debug, Default)]
pub struct Marks {
    pub sensitive: bool,
    pub ephemeral: bool,
    /// The value came from `type()`, whose result may only be printed.
    pub from_type: bool,
    pub origins: Origins,
}

/// A value under at least one mark. The value itself is never another `Marked`.
#[derive(Debug)]
pub struct Marked {
    pub value: Value,
    pub marks: Marks,
}

impl Marks {
    pub fn sensitive() -> Self {
        Self { sensitive: true, ..Self::default() }
    }

    pub fn ephemeral() -> Self {
        Self { ephemeral: true, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        !self.sensitive && !self.ephemeral && !self.from_type
    }

    pub fn merge(&mut self, other: &Marks) {
        self.sensitive |= other.sensitive;
        self.ephemeral |= other.ephemeral;
        self.from_type |= other.from_type;
        self.origins.merge(&other.origins);
    }

    /// Adds the value's own marks to this set.
    #[inline(always)]
    pub fn note(&mut self, value: &Value) {
        if let Value::Marked(marked) = value {
            self.merge(&marked.marks);
        }
    }

    /// Moves the value's own marks into this set, and returns the bare value.
    #[inline(always)]
    pub fn take(&mut self, value: Value) -> Value {
        if let Value::Marked(marked) = &value { self.take_from(marked) } else { value }
    }

    #[cold]
    fn take_from(&mut self, marked: &Marked) -> Value {
        self.merge(&marked.marks);
        marked.value.clone()
    }

    /// Moves the marks of the value and of everything in it into this set.
    #[inline(always)]
    pub fn take_deep(&mut self, value: Value) -> Value {
        if value.contains_marks() { self.take_all(value) } else { value }
    }

    #[cold]
    fn take_all(&mut self, value: Value) -> Value {
        self.take(value).map_children(|child| self.take_deep(child.clone()))
    }

    pub fn adjective(&self) -> &'static str {
        if self.sensitive { "sensitive" } else { "ephemeral" }
    }
}

impl Value {
    #[inline(always)]
    pub fn with_marks(self, marks: &Marks) -> Value {
        if marks.is_empty() { self } else { self.marked(marks) }
    }

    #[cold]
    fn marked(self, marks: &Marks) -> Value {
        let mut marks = marks.clone();
        let value = marks.take(self);
        Value::Marked(Rc::new(Marked { value, marks }))
    }

    /// The value under its own marks. Its elements may still be marked.
    pub fn bare(&self) -> &Value {
        if let Value::Marked(marked) = self { &marked.value } else { self }
    }

    /// The value's own marks, without those of its elements.
    pub fn marks(&self) -> Marks {
        if let Value::Marked(marked) = self { marked.marks.clone() } else { Marks::default() }
    }

    /// The marks of the value and of everything in it.
    pub fn deep_marks(&self) -> Marks {
        let mut marks = self.marks();
        if self.contains_marks() {
            let holder = self.open_attributes().unwrap_or(self.bare());
            holder.children().for_each(|child| marks.merge(&child.deep_marks()));
        }
        marks
    }

    pub fn is_marked(&self) -> bool {
        matches!(self, Value::Marked(_))
    }

    pub fn unmark(self) -> (Value, Marks) {
        let mut marks = Marks::default();
        (marks.take(self), marks)
    }

    pub fn unmark_deep(self) -> (Value, Marks) {
        let mut marks = Marks::default();
        (marks.take_deep(self), marks)
    }
}
