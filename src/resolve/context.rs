//! The values and functions that nothing declares.

use super::Evaluation;
use super::inputs::Mode;
use super::instance::{Each, Instance};
use super::provenance::due_to;
use crate::config::{BUILT_IN_PROVIDER, Module};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dialect::Dialect;
use crate::eval::Callee;
use crate::functions;
use crate::host::with_slashes;
use crate::syntax::Reference;
use crate::value::{Marks, Reason, Trait, Value};

/// `path.*`, `terraform.*`, `count.*` and `each.*`.
#[inline(never)]
pub fn value(
    evaluation: &Evaluation,
    instance: &Instance,
    each: &Each,
    reference: Reference<'_>,
    root: &Span,
    is_console_entry: bool,
) -> Result<Value, Diagnostic> {
    let (configuration, span) = (&evaluation.inputs.configuration, root.source.span(reference.range(1)));
    let only_with = |argument: &str| {
        let error =
            Diagnostic::error(Code::Reference, format!("{} exists only in a block with `{argument}`", span.text()))
                .at(span.clone());
        if is_console_entry { error.hint("`:scope ADDRESS` moves into an instance of one") } else { error }
    };
    Ok(match (reference.root, reference.part(0).map_or("", |name| name.as_str())) {
        ("path", "module") => Value::string(instance.module().folder.as_str()),
        ("path", "root") => Value::string(configuration.root.folder.as_str()),
        ("path", "cwd") => Value::string(with_slashes(&configuration.files.started_in)),
        ("terraform", "workspace") if evaluation.inputs.mode == Mode::Init => Value::dynamic(),
        ("terraform" | "tofu", "workspace") => Value::string(configuration.workspace.as_str()),
        ("terraform" | "tofu", "applying") => {
            let describe = || (format!("{}.applying", reference.root), Reason::Applying);
            due_to(
                evaluation,
                Value::Bool(evaluation.inputs.is_applying).with_marks(&Marks::ephemeral()),
                Trait::Marked,
                &span,
                describe,
            )
        }
        ("count", "index") => each.index.clone().ok_or_else(|| only_with("count"))?,
        ("each", "key") => each.entry.as_ref().ok_or_else(|| only_with("for_each"))?.0.clone(),
        ("each", "value") => each.entry.as_ref().ok_or_else(|| only_with("for_each"))?.1.clone(),
        (root, _) => {
            let members = match root {
                "path" => "path.module, path.root and path.cwd",
                "terraform" => "terraform.workspace and terraform.applying",
                "tofu" => "tofu.workspace and tofu.applying",
                "count" => "count.index",
                _ => "each.key and each.value",
            };
            let error =
                Diagnostic::error(Code::Reference, format!("there is no value {}", span.text())).at(span.clone());
            return Err(error.hint(format!("`{root}` has only {members}")));
        }
    })
}

fn provider_function(
    evaluation: &Evaluation,
    module: &Module,
    local_name: &str,
    name: &str,
) -> Result<Callee, Diagnostic> {
    let full_name = format!("provider::{local_name}::{name}");
    // OpenTofu lets an alias come before the function's name.
    let name = name.split_once("::").filter(|_| module.dialect == Dialect::OpenTofu).map_or(name, |(_, name)| name);
    match module.settings.providers.get(local_name) {
        None => Err(Diagnostic::error(
            Code::UnknownFunction,
            format!("`{full_name}` needs the provider `{local_name}` in `required_providers`"),
        )
        .hint(format!(
            "add `{local_name} = {{ source = \"{}\" }}` there",
            module.settings.provider_source(local_name)
        ))),
        Some(source) if source == BUILT_IN_PROVIDER => {
            let built_in = functions::all().filter_map(|row| row.name.strip_prefix("provider::terraform::"));
            functions::find_in(module.dialect, &format!("provider::terraform::{name}")).map(Callee::BuiltIn).ok_or_else(
                || {
                    Diagnostic::error(Code::UnknownFunction, format!("there is no function `{full_name}`"))
                        .suggest("", name, built_in)
                },
            )
        }
        Some(_) => {
            let summary = format!("tfsh starts no provider, so the result of `{full_name}` is unknown");
            evaluation.inputs.warnings.add(Diagnostic::warning(Code::ProviderFunction, summary));
            Ok(Callee::Foreign)
        }
    }
}

pub fn function(
    evaluation: &Evaluation,
    instance: &Instance,
    name: &str,
    span: &dyn Fn() -> Span,
    is_console_entry: bool,
) -> Result<Callee, Diagnostic> {
    if let Some((local_name, name)) = name.strip_prefix("provider::").and_then(|rest| rest.split_once("::")) {
        return provider_function(evaluation, &instance.module(), local_name, name).map_err(|error| error.at(span()));
    }
    let bare = name.strip_prefix("core::").filter(|bare| !bare.contains(':')).unwrap_or(name);
    let error = match (bare, functions::find_in(evaluation.inputs.configuration.dialect(), bare)) {
        ("type", _) if !is_console_entry => {
            Diagnostic::error(Code::NotAllowedHere, "`type` works only in an expression typed into the console")
        }
        ("plantimestamp", _) if is_console_entry => {
            Diagnostic::error(Code::NotAllowedHere, "`plantimestamp` works only in a configuration")
                .hint("put it in a local, and use -plan")
        }
        ("plantimestamp", _) if matches!(evaluation.inputs.mode, Mode::Validate | Mode::Init) => {
            return Ok(Callee::Foreign);
        }
        (_, Some(function)) => return Ok(Callee::BuiltIn(function)),
        _ if span().public_text().is_none() => {
            Diagnostic::error(Code::UnknownFunction, "there is no function of this name")
        }
        _ => functions::not_found(name),
    };
    Err(error.at(span()))
}
