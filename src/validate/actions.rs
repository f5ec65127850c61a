//! `action` blocks, and the triggers that name them.

use std::rc::Rc;

use super::written::{items, primary_blocks};
use crate::config::{Address, Category, Declaration, Module, Remarks, Repeatable, override_body};
use crate::diagnostic::Errors;
use crate::syntax::{Block, Body, Formula, Reference};
use crate::value::Text;

/// An action, in the shape of a resource whose content is its `config`.
pub struct Action {
    pub kind: Text,
    pub block: Rc<Repeatable>,
}

impl Action {
    pub fn all(module: &Module, errors: &mut Errors) -> Vec<Self> {
        primary_blocks(module, "action").filter_map(|block| errors.keep(Self::read(module, block)).flatten()).collect()
    }

    fn read(module: &Module, written: &Block) -> Result<Option<Self>, Errors> {
        let ([kind, name], mut merged) = (
            match &written.labels[..] {
                [kind, name] => [kind, name],
                _ => return Ok(None),
            },
            written.clone(),
        );
        for later in module.layers().1.iter().filter(|later| later.kind == "action" && later.labels == written.labels) {
            override_body(&mut merged.body, &later.body)?;
        }
        // As the escape block, it is the content whatever names it has.
        merged.body.blocks.iter_mut().for_each(|config| config.kind = "_".into());
        let address = Address {
            category: Category::Resource,
            resource_type: format!("action.{kind}").into(),
            name: name.clone(),
        };
        Ok(match Declaration::decode(&address, &[&merged], &mut Remarks::default())? {
            Declaration::Resource(block) => Some(Self { kind: kind.clone(), block }),
            _ => None,
        })
    }
}

/// The `action` block that a reference names, and its position among the module's blocks.
pub fn named_by<'a>(module: &'a Module, reference: Reference<'_>) -> Option<(usize, &'a Block)> {
    let labels = [reference.part(0)?, reference.part(1)?];
    module.blocks.iter().enumerate().find(|(_, block)| block.kind == "action" && block.labels.iter().eq(labels))
}

pub fn triggers(resource: &Repeatable) -> impl Iterator<Item = &Body> {
    resource
        .lifecycle()
        .into_iter()
        .flat_map(|lifecycle| lifecycle.blocks_of("action_trigger"))
        .map(|block| &block.body)
}

pub fn invoked(trigger: &Body) -> Vec<Formula> {
    trigger.formula("actions").and_then(items).unwrap_or_default()
}

pub fn runs_before(trigger: &Body) -> bool {
    let is_early = |event: &Formula| event.expr.name().is_some_and(|name| name.starts_with("before_"));
    trigger.formula("events").and_then(items).is_some_and(|events| events.iter().any(is_early))
}
