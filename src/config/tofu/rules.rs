//! The rules of form for what only OpenTofu has.

use foldhash::HashMap;

use super::layouts;
use super::providers::{ProviderUse, provider_uses};
use crate::config::constant::setting;
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::dialect::Dialect;
use crate::syntax::{Block, Body};
use crate::value::{Type, Value};

/// `meta` is what OpenTofu itself reads of a resource or a module call.
pub fn check_enabled(meta: &Body) -> Result<(), Diagnostic> {
    let enabled = meta.blocks_of("lifecycle").find_map(|lifecycle| lifecycle.body.argument("enabled"));
    match enabled.zip(meta.argument("count").or(meta.argument("for_each"))) {
        Some((enabled, other)) => {
            let error = refusal(format!("a block takes `enabled` or `{}`, not both", other.name), enabled.name_span());
            Err(error.label(other.name_span(), format!("`{}` is set here", other.name)))
        }
        None => Ok(()),
    }
}

/// Checks all of a module's blocks. Terraform's dialect has none of these rules.
pub fn check_blocks(dialect: Dialect, primary: &[Block], overrides: &[Block]) -> Result<(), Errors> {
    if dialect == Dialect::Terraform {
        return Ok(());
    }
    let (mut errors, mut repeated) = (Errors::default(), Vec::new());
    // An override's `for_each` is ignored.
    for block in primary.iter().filter(|block| block.kind == "provider") {
        let Some(for_each) = block.body.argument("for_each") else { continue };
        match errors.keep(setting(&block.body, "alias", &Type::String)) {
            Some(Some(Value::String(alias))) => repeated.push(format!("{}.{alias}", block.labels.join("."))),
            Some(_) => errors.add(refusal("a provider with `for_each` needs an `alias`", for_each.name_span())),
            None => {}
        }
    }
    for block in primary.iter().chain(overrides) {
        match block.kind.as_str() {
            "resource" | "data" | "ephemeral" | "module" => {
                provider_uses(&block.kind, &block.body)
                    .iter()
                    .for_each(|used| _ = errors.keep(check_key(used, &repeated)));
            }
            "variable" | "output" => _ = errors.keep(check_deprecation(&block.body)),
            _ => {}
        }
    }
    refuse_repeats(inside_terraform(primary, "encryption"), &mut errors);
    for block in inside_terraform(primary, "encryption").chain(inside_terraform(overrides, "encryption")) {
        layouts::ENCRYPTION.check_complete(&block.body, Some(&block.header), &mut errors);
    }
    errors.or(())
}

/// The blocks of one kind in these `terraform` blocks.
pub fn inside_terraform<'b>(blocks: &'b [Block], kind: &'b str) -> impl Iterator<Item = &'b Block> {
    blocks.iter().filter(|block| block.kind == "terraform").flat_map(move |block| block.body.blocks_of(kind))
}

fn refusal(summary: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Declaration, summary).at(span)
}

fn check_key(ProviderUse { name, key, span }: &ProviderUse, repeated: &[String]) -> Result<(), Diagnostic> {
    match (key, repeated.contains(name)) {
        (None, true) => Err(refusal(format!("the provider {name} has `for_each`, so it needs a key"), span.clone())
            .hint(format!("write `{name}[KEY]`"))),
        (Some(_), false) => {
            Err(refusal(format!("the provider {name} has no `for_each` here, so it takes no key"), span.clone()))
        }
        _ => Ok(()),
    }
}

fn check_deprecation(body: &Body) -> Result<(), Errors> {
    match (setting(body, "deprecated", &Type::String)?, body.formula("deprecated")) {
        (Some(Value::String(text)), Some(formula)) if text.trim().is_empty() => {
            Err(refusal("`deprecated` needs a message, but this is blank", formula.span()).into())
        }
        _ => Ok(()),
    }
}

/// In and of `encryption` blocks, no two side by side have the same kind and labels.
fn refuse_repeats<'b>(blocks: impl Iterator<Item = &'b Block>, errors: &mut Errors) {
    let mut first_of = HashMap::default();
    for block in blocks {
        if let Some(first) = first_of.insert((&block.kind, &block.labels), &block.header) {
            let error = Diagnostic::error(Code::Duplicate, format!("this `{}` block is declared twice", block.kind));
            errors.add(error.at(block.header.clone()).label(first.clone(), "first declared here"));
        }
        if !matches!(block.kind.as_str(), "key_provider" | "method") {
            refuse_repeats(block.body.blocks.iter(), errors);
        }
    }
}
