//! A module's `import` blocks, by the resource that each is for.

use std::collections::BTreeMap;

use super::address::{Address, Category};
use super::path::FullAddress;
use crate::diagnostic::Span;
use crate::syntax::{AccessKind, Block, Expr, Formula, Reference};
use crate::value::{Text, Value};

/// The names of the calls that lead to a module, and a resource in it.
pub type ImportedResource = (Vec<Text>, Address);
pub type ImportsByResource = BTreeMap<ImportedResource, Vec<Import>>;

pub struct Import {
    pub to: Formula,
    /// For each call in `to` and then for the resource, its key if it has one. A key may be any expression.
    pub keys: Vec<Option<Formula>>,
    pub for_each: Option<Formula>,
    pub id: Option<Formula>,
    pub identity: Option<Formula>,
}

/// What is imported into one resource, in all the instances of its module.
#[derive(Default)]
pub struct Imported {
    /// Each instance's id, which is null if it has an `identity` instead, and the `to` that names it.
    pub instances: BTreeMap<FullAddress, (Value, Span)>,
    /// Some `for_each` or key is unknown, so any other instance may be imported too.
    pub is_open: bool,
}

/// Leaves out a block whose `to` is no resource's address, which validation reports.
pub fn imports_in(blocks: &[Block]) -> ImportsByResource {
    let mut imports = ImportsByResource::new();
    for (resource, import) in blocks.iter().filter(|block| block.kind == "import").filter_map(read) {
        imports.entry(resource).or_default().push(import);
    }
    imports
}

fn read(block: &Block) -> Option<(ImportedResource, Import)> {
    let [to, for_each, id, identity] = ["to", "for_each", "id", "identity"].map(|name| block.body.formula(name));
    let to = to?;
    let (resource, keys) = target(to.expr.as_reference()?)?;
    let keys = keys.into_iter().map(|key| Some(Formula::new(key?.clone(), &to.source))).collect();
    let [for_each, id, identity] = [for_each, id, identity].map(Option::<&Formula>::cloned);
    Some((resource, Import { to: to.clone(), keys, for_each, id, identity }))
}

fn target(mut reference: Reference<'_>) -> Option<(ImportedResource, Vec<Option<&Expr>>)> {
    let (mut calls, mut keys) = (Vec::new(), Vec::new());
    loop {
        let (address, taken) = Address::of_reference(reference)?;
        let key = match reference.steps.get(taken).map(|step| &step.kind) {
            Some(AccessKind::Index(key)) => Some(key),
            _ => None,
        };
        keys.push(key);
        match (address.category, &reference.steps[taken + usize::from(key.is_some())..]) {
            (Category::Resource, []) => return Some(((calls, address), keys)),
            (Category::Module, [next, steps @ ..]) => {
                calls.push(address.name);
                reference = Reference { root: next.attribute()?, root_range: next.range, steps };
            }
            _ => return None,
        }
    }
}
