//! The blocks that hold a condition and its message.

use crate::syntax::{Block, Body, Formula};

/// A `validation`, `precondition`, `postcondition` or `assert` block.
#[derive(Clone, Debug)]
pub struct Condition {
    pub test: Formula,
    pub message: Formula,
}

impl Condition {
    pub fn all<'a>(body: &'a Body, kind: &'a str) -> impl Iterator<Item = Condition> + 'a {
        body.blocks_of(kind).filter_map(|Block { body, .. }| {
            Some(Self { test: body.formula("condition")?.clone(), message: body.formula("error_message")?.clone() })
        })
    }
}
