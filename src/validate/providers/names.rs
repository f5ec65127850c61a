//! How providers and their configurations are named.

use crate::config::setting;
use crate::config::tofu::ProviderUse;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::objects::ProviderName;
use crate::syntax::{Block, Formula};
use crate::validate::written::{Outcome, entries, refuse};
use crate::value::text::{is_identifier, quoted};
use crate::value::{Text, Type, Value};

/// The name that is written, if it is well formed.
pub fn name_in(formula: &Formula) -> Option<ProviderName> {
    let span = formula.span();
    let words: Vec<&str> = span.text().trim_matches('"').split('.').map(str::trim).collect();
    let is_keyed = ProviderUse::of(formula).is_some_and(|used| used.key.is_some());
    (is_keyed || (words.len() <= 2 && words.into_iter().all(is_identifier))).then(|| ProviderName::written(&span))
}

pub fn name_of(provider: &Block) -> Option<ProviderName> {
    let alias = setting(&provider.body, "alias", &Type::String).ok()?;
    let alias = alias.as_ref().and_then(Value::as_str).map(Text::from);
    Some(ProviderName { local_name: provider.labels.first()?.clone(), alias })
}

/// One part of a provider's source.
fn is_part(word: &str) -> bool {
    word.split('-').all(|piece| !piece.is_empty() && piece.chars().all(char::is_alphanumeric))
}

/// `[HOST/][NAMESPACE/]TYPE`.
pub fn is_source(text: &str) -> bool {
    let mut parts = text.rsplit('/');
    let is_host = |host: &str| host.split(['.', ':']).all(|label| label.split('-').all(|p| p.is_empty() || is_part(p)));
    parts.next().is_some_and(|kind| is_part(kind) && !kind.starts_with("terraform-"))
        && parts.next().is_none_or(|namespace| namespace == "-" || is_part(namespace))
        && parts.next().is_none_or(|host| !host.is_empty() && is_host(host))
        && parts.next().is_none()
}

pub fn check_local_name(name: &str, at: &Span) -> Outcome {
    if is_part(name) && name.to_lowercase() == name {
        return Ok(());
    }
    let error = Diagnostic::error(Code::Declaration, format!("{} cannot name a provider", quoted(name)));
    Err(error.at(at.clone()).hint("such a name has lower-case letters and digits, with single dashes inside").into())
}

/// A `provider` argument.
pub fn check_chosen(formula: &Formula) -> Outcome {
    match name_in(formula) {
        Some(name) => check_local_name(&name.local_name, &formula.span()),
        None => refuse(formula.span(), "a `provider` is named as `aws` or `aws.west`, and cannot be computed"),
    }
}

/// A module call's `providers`.
pub fn check_passed(formula: &Formula) -> Outcome {
    let Some(pairs) = entries(formula) else {
        return refuse(formula.span(), "`providers` takes a map that is written out, such as `{ aws = aws.west }`");
    };
    let mut seen = foldhash::HashSet::default();
    pairs.iter().try_for_each(|[inside, outside]| {
        check_chosen(inside).and(check_chosen(outside))?;
        match name_in(inside).and_then(|name| seen.replace(name)) {
            Some(name) => Err(Diagnostic::error(Code::Duplicate, format!("`providers` passes {name} twice"))
                .at(inside.span())
                .into()),
            None => Ok(()),
        }
    })
}
