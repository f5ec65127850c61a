//! The rules of the `terraform` block.

use super::rules::Place;
use crate::config::BUILT_IN_PROVIDER;
use crate::config::version::VersionConstraint;
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::eval::{Constant, evaluate};
use crate::syntax::{Argument, Block, Formula};
use crate::validate::providers::names::{check_local_name, is_source, name_in};
use crate::validate::written::{Outcome, entries, formulas, items, primary_blocks, refuse};
use crate::value::text::quoted;
use crate::value::{Text, Value};

pub const BACKENDS: [&str; 12] =
    ["azurerm", "consul", "cos", "gcs", "http", "kubernetes", "local", "oci", "oss", "pg", "remote", "s3"];
pub const LOCAL_BACKEND: [&str; 2] = ["path", "workspace_dir"];
const REQUIREMENT_KEYS: [&str; 3] = ["source", "version", "configuration_aliases"];

pub fn language(formula: &Formula) -> Outcome {
    match formula.expr.name() {
        Some(edition) if edition == "TF2021" => Ok(()),
        _ => refuse(formula.span(), "`language` takes only the bare word TF2021"),
    }
}

pub fn releases_only(formula: &Formula) -> Outcome {
    match formula.expr.literal().and_then(Value::as_str) {
        Some(text) if text.contains('-') => refuse(formula.span(), "`required_version` cannot name a pre-release"),
        _ => Ok(()),
    }
}

pub fn constants(block: &Block, _: Place) -> Outcome {
    let (place, mut errors) = (format!("a `{}` block", block.kind), Errors::default());
    formulas(&block.body).for_each(|formula| _ = errors.keep(evaluate(formula, &Constant { place: &place })));
    errors.or(())
}

pub fn only_meta(block: &Block, place: Place) -> Outcome {
    let mut all = primary_blocks(place.module, "terraform").flat_map(|outer| outer.body.blocks_of("provider_meta"));
    match all.find(|other| other.labels == block.labels) {
        Some(first) if first.header != block.header && !place.is_override => {
            let error = Diagnostic::error(Code::Duplicate, "a provider can have only one `provider_meta` block");
            Err(error.at(block.header.clone()).label(first.header.clone(), "the first is here").into())
        }
        _ => Ok(()),
    }
}

/// Only the root's backend is used, and of those only the last. Its settings may also come from `-backend-config`.
pub fn backend(terraform: &Block, place: Place) -> Outcome {
    let is_backend = |block: &&Block| matches!(block.kind.as_str(), "backend" | "cloud");
    let Some(block) = terraform.body.blocks.iter().find(is_backend).filter(|_| place.is_root) else { return Ok(()) };
    let mut all =
        place.module.blocks.iter().filter(|block| block.kind == "terraform").flat_map(|block| &block.body.blocks);
    if all.rfind(is_backend).is_some_and(|last| last.header != block.header) {
        return Ok(());
    }
    let kind = block.labels.first().map(Text::as_str);
    if let Some(kind) = kind.filter(|kind| !BACKENDS.contains(kind)) {
        let error = Diagnostic::error(Code::Declaration, format!("there is no backend {}", quoted(kind)));
        return Err(error.at(block.header.clone()).suggest("", kind, BACKENDS).into());
    }
    if let Some(inner) = block.body.blocks.first().filter(|_| kind == Some("local")) {
        return refuse(inner.header.clone(), format!("the local backend has no `{}` block", inner.kind));
    }
    let is_unknown = |argument: &&Argument| kind == Some("local") && !LOCAL_BACKEND.contains(&argument.name.as_str());
    if let Some(argument) = block.body.arguments.iter().find(is_unknown) {
        let summary = format!("the local backend has no argument `{}`", argument.name);
        let error = Diagnostic::error(Code::UnexpectedArgument, summary).at(argument.name_span());
        return Err(error.suggest("", &argument.name, LOCAL_BACKEND).into());
    }
    Ok(())
}

pub fn providers(block: &Block, _: Place) -> Outcome {
    let mut errors = Errors::default();
    block.body.arguments.iter().for_each(|argument| _ = errors.keep(requirement(argument)));
    errors.or(())
}

fn requirement(argument: &Argument) -> Outcome {
    let (name, at) = (&argument.name, argument.value.span());
    let Some(entries) = entries(&argument.value) else {
        return match evaluate(&argument.value, &Constant { place: "a provider's requirement" }) {
            Ok(Value::String(text)) => versions(&text, at),
            Ok(Value::Number(_)) => Ok(()),
            _ => refuse(at, format!("`{name}` needs an object such as `{{ source = \"…\", version = \"…\" }}`")),
        };
    };
    check_local_name(name, &argument.name_span())?;
    let (mut is_built_in, mut version) = (name == "terraform", None);
    for [key, value] in entries {
        match text(&key, "a key")?.as_str() {
            "version" => version = versions(&text(&value, "`version`")?, value.span()).map(|()| Some(value.span()))?,
            "source" => is_built_in = source(&text(&value, "`source`")?, value.span())?,
            "configuration_aliases" => aliases(name, &value)?,
            other => {
                let error = Diagnostic::error(Code::UnexpectedArgument, format!("a requirement has no `{other}`"));
                return Err(error.at(key.span()).suggest("", other, REQUIREMENT_KEYS).into());
            }
        }
    }
    version.filter(|_| is_built_in).map_or(Ok(()), |at| refuse(at, "the built-in provider has no `version`"))
}

fn text(formula: &Formula, place: &str) -> Result<Text, Errors> {
    match evaluate(formula, &Constant { place })? {
        Value::String(text) => Ok(text),
        other => {
            let summary = format!("{place} needs a string, but this is {}", other.phrase());
            Err(Diagnostic::error(Code::Conversion, summary).at(formula.span()).into())
        }
    }
}

fn versions(text: &str, at: Span) -> Outcome {
    // Unlike a module's version, a provider's takes no `v` and at most three numbers.
    let is_plain = |bound: &str| {
        let version = bound.trim_start_matches(|c: char| "<>=!~ ".contains(c));
        !version.starts_with('v') && version.split(['-', '+']).next().is_some_and(|core| core.split('.').count() <= 3)
    };
    match VersionConstraint::parse(text).is_some() && text.split(',').all(is_plain) {
        true => Ok(()),
        false => refuse(at, format!("`version` needs a constraint such as \">= 1.2, < 2.0\", not {}", quoted(text))),
    }
}

/// Whether it is the built-in provider.
fn source(text: &str, at: Span) -> Result<bool, Errors> {
    if !is_source(text) || (text.starts_with("terraform.io/builtin/") && text != BUILT_IN_PROVIDER) {
        refuse(at, format!("`source` needs a provider's address such as \"hashicorp/aws\", not {}", quoted(text)))?;
    }
    Ok(text == BUILT_IN_PROVIDER)
}

fn aliases(name: &Text, formula: &Formula) -> Outcome {
    let is_own = |alias: &Formula| {
        alias.span().text().starts_with('"') == alias.source.name.ends_with(".json")
            && name_in(alias).is_some_and(|alias| alias.local_name == *name)
    };
    match items(formula).is_some_and(|aliases| aliases.iter().all(is_own)) {
        true => Ok(()),
        false => refuse(formula.span(), format!("`configuration_aliases` takes a list such as `[{name}.west]`")),
    }
}
