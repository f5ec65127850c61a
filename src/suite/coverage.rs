//! The places in a configuration that a run may reach.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::config::{Condition, Module};
use crate::diagnostic::Span;
use crate::syntax::{Block, Body};

/// A place, which is the same on every thread.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub file: Arc<str>,
    /// Of a block's header, or of a condition.
    pub range: (usize, usize),
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A resource, module or `dynamic` block that has an instance.
    Block,
    /// A `?:` whose condition is true, or false.
    Result(bool),
    /// A validation, precondition, postcondition or check that is false.
    Failure,
}

/// How many runs have reached each place.
pub type Hits = BTreeMap<Point, usize>;

/// Each place, and its text.
pub type Places = BTreeMap<Point, Span>;

impl Point {
    pub fn new(span: &Span, kind: Kind) -> Self {
        Self { file: span.source.name.clone(), range: (span.range.start, span.range.end), kind }
    }
}

pub fn add_places(module: &Module, places: &mut Places) {
    let mut add = |span: Span, kind: Kind| drop(places.insert(Point::new(&span, kind), span));
    for block in module.blocks.iter() {
        match block.kind.as_str() {
            // Its other arguments are constants.
            "variable" => {
                conditions(&block.body, &mut add);
                block.body.blocks.iter().for_each(|validation| inside(&validation.body, &mut add));
            }
            "locals" | "output" | "check" => inside(&block.body, &mut add),
            "resource" | "data" | "module" => {
                if is_declared_by(module, block) {
                    add(block.header.clone(), Kind::Block);
                }
                inside(&block.body, &mut add);
            }
            _ => {}
        }
    }
}

/// A block in an override file is not a block of its own.
fn is_declared_by(module: &Module, block: &Block) -> bool {
    let declaration = crate::config::Address::of_block(block).and_then(|address| module.declarations.get(&address));
    declaration.is_some_and(|declaration| declaration.span() == block.header)
}

fn conditions(body: &Body, add: &mut dyn FnMut(Span, Kind)) {
    for kind in ["validation", "precondition", "postcondition", "assert"] {
        Condition::all(body, kind).for_each(|condition| add(condition.test.span(), Kind::Failure));
    }
}

fn inside(body: &Body, add: &mut dyn FnMut(Span, Kind)) {
    conditions(body, add);
    for formula in body.arguments.iter().map(|argument| &argument.value) {
        for [condition, ..] in formula.expr.conditionals() {
            [true, false].into_iter().for_each(|side| add(formula.source.span(condition.range), Kind::Result(side)));
        }
    }
    for block in body.blocks.iter().filter(|block| !matches!(block.kind.as_str(), "provisioner" | "connection")) {
        if block.kind == "dynamic" {
            add(block.header.clone(), Kind::Block);
        }
        inside(&block.body, add);
    }
}
