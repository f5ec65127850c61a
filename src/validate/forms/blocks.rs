//! Rules about a block's labels, its escape block, and override files.

use foldhash::HashSet;

use super::rules::Place;
use crate::config::{Remarks, Variable, layouts};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::dialect::Dialect;
use crate::syntax::Block;
use crate::validate::providers::names::{check_local_name, name_of};
use crate::validate::written::{Outcome, refuse};
use crate::value::text::{is_identifier, quoted};

pub fn labels_are_names(block: &Block, _: Place) -> Outcome {
    match block.labels.iter().find(|label| !is_identifier(label)) {
        Some(label) => refuse(block.header.clone(), format!("{} is not a valid name", quoted(label))),
        None => Ok(()),
    }
}

pub fn no_labels(block: &Block, _: Place) -> Outcome {
    if block.labels.is_empty() {
        Ok(())
    } else {
        refuse(block.header.clone(), format!("`{}` takes no label", block.kind))
    }
}

/// Only the JSON form can spell a name that is not valid.
pub fn local_names(block: &Block, _: Place) -> Outcome {
    match block.body.arguments.iter().find(|local| !is_identifier(&local.name)) {
        Some(local) => refuse(local.name_span(), format!("{} is not a valid name", quoted(&local.name))),
        None => Ok(()),
    }
}

pub fn variable_name(block: &Block, place: Place) -> Outcome {
    // OpenTofu keeps only the names that are refused on loading.
    if place.module.dialect == Dialect::OpenTofu {
        return Ok(());
    }
    match block.labels.first().filter(|name| layouts::MODULE.named_argument(name).is_some()) {
        Some(name) => {
            refuse(block.header.clone(), format!("a variable cannot be named `{name}`, as `module` keeps it"))
        }
        None => Ok(()),
    }
}

pub fn provider_label(block: &Block, _: Place) -> Outcome {
    block.labels.first().map_or(Ok(()), |name| check_local_name(name, &block.header))
}

/// With no `provider` argument, the first word of the type names the provider.
pub fn implied_provider(block: &Block, place: Place) -> Outcome {
    match block.labels.first().and_then(|label| label.split('_').next()) {
        Some(name) if block.body.argument("provider").is_none() && !place.is_override => {
            check_local_name(name, &block.header)
        }
        _ => Ok(()),
    }
}

pub fn escapes(block: &Block, _: Place) -> Outcome {
    let layout = layouts::FILE.named_block(&block.kind).unwrap_or(&layouts::PROVISIONER);
    let escaped = block.body.blocks_of("_").flat_map(|escape| &escape.body.arguments);
    for argument in escaped.filter(|argument| layout.named_argument(&argument.name).is_none()) {
        if let Some(first) = block.body.argument(&argument.name) {
            let error = Diagnostic::error(Code::Duplicate, format!("`{}` is set twice", argument.name));
            return Err(error.at(argument.name_span()).label(first.name_span(), "also set here").into());
        }
    }
    Ok(())
}

pub fn no_override(block: &Block, place: Place) -> Outcome {
    let summary = format!("an override file cannot hold a block of the kind `{}`", block.kind);
    if place.is_override {
        Err(Diagnostic::error(Code::Override, summary).at(block.header.clone()).into())
    } else {
        Ok(())
    }
}

pub fn only_in_opentofus_root(block: &Block, place: Place) -> Outcome {
    if place.is_root || place.module.dialect == Dialect::Terraform {
        return Ok(());
    }
    refuse(block.header.clone(), format!("OpenTofu takes `{}` blocks only in the root module", block.kind))
}

/// An override cannot mend the block that it overrides.
pub fn complete_alone(block: &Block, place: Place) -> Outcome {
    let mut errors = Errors::default();
    if place.is_override || place.module.layers().1.is_empty() {
        return Ok(());
    }
    if let Some(layout) = layouts::FILE.named_block(&block.kind) {
        layout.check_complete(&block.body, Some(&block.header), &mut errors);
    }
    if let ("variable", [name]) = (block.kind.as_str(), &block.labels[..]) {
        errors.keep(Variable::decode(name.clone(), &[block], &mut Remarks::default()));
    }
    errors.or(())
}

/// An action, or a provider with an alias, can be overridden only if it is declared.
pub fn overrides(primary: &[Block], overrides: &[Block]) -> Outcome {
    let name = |block: &Block| match block.kind.as_str() {
        "action" => Some(format!("action.{}", block.labels.join("."))),
        "provider" => name_of(block).filter(|name| name.alias.is_some()).map(|name| name.to_string()),
        _ => None,
    };
    let (declared, mut errors) = (primary.iter().filter_map(name).collect::<HashSet<_>>(), Errors::default());
    for block in overrides {
        if let Some(name) = name(block).filter(|name| !declared.contains(name)) {
            let summary = format!("{name} is overridden here, but no other file declares it");
            errors.add(Diagnostic::error(Code::Override, summary).at(block.header.clone()));
        }
    }
    errors.or(())
}

/// At any depth.
pub fn dynamic_blocks(block: &Block, _: Place) -> Outcome {
    let mut waiting: Vec<&Block> = block.body.blocks.iter().collect();
    while let Some(inner) = waiting.pop() {
        waiting.extend(&inner.body.blocks);
        if inner.kind != "dynamic" {
            continue;
        }
        if let Some(iterator) = inner.body.formula("iterator").filter(|iterator| iterator.expr.name().is_none()) {
            return refuse(iterator.span(), "`iterator` takes one bare name, with no quotes");
        }
        if let Some(second) = inner.body.blocks_of("content").nth(1) {
            return refuse(second.header.clone(), "a `dynamic` block has only one `content` block");
        }
    }
    Ok(())
}
