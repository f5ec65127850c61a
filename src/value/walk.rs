//! The one walk that rebuilds parts of a value, by their paths.

use super::{Path, Value};

/// What becomes of one part.
pub enum Visit {
    Keep,
    Replace(Value),
    /// Visit each of its children. It keeps its own marks.
    Enter,
}

impl Value {
    /// Visits this value, and then whatever the visitor enters. A replacement must keep the type in a collection.
    pub fn rewrite(&self, mut visitor: impl FnMut(&Path, &Value) -> Visit) -> Value {
        rewrite(self, &mut Path::default(), &mut visitor)
    }
}

fn rewrite(value: &Value, path: &mut Path, visitor: &mut dyn FnMut(&Path, &Value) -> Visit) -> Value {
    match visitor(path, value) {
        Visit::Keep => value.clone(),
        Visit::Replace(other) => other,
        Visit::Enter => {
            let ((bare, marks), mut position) = (value.clone().unmark(), 0);
            let rebuilt = bare.map_children(|child| {
                path.0.push(bare.step_to(position));
                position += 1;
                let child = rewrite(child, path, visitor);
                path.0.pop();
                child
            });
            rebuilt.with_marks(&marks)
        }
    }
}
