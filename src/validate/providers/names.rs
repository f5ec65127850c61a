//! How providers and their configurations are named.

use std::fmt;

use crate::config::setting;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::{Block, Body, Formula};
use crate::validate::written::{Outcome, entries, refuse};
use crate::value::text::{is_identifier, quoted};
use crate::value::{Text, Type, Value};

/// A provider's configuration, as one module calls it: `aws` or `aws.west`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ProviderName {
    pub local: Text,
    pub alias: Option<Text>,
}

impl ProviderName {
    /// It goes by the text, as the provider `null` does not parse as a name, and quotes are allowed.
    pub fn written(formula: &Formula) -> Option<Self> {
        let span = formula.span();
        let mut words = span.text().trim_matches('"').split('.').map(|word| Text::from(word.trim()));
        let name = Self { local: words.next()?, alias: words.next() };
        let is_sound = words.next().is_none() && name.alias.iter().chain([&name.local]).all(|word| is_identifier(word));
        is_sound.then_some(name)
    }

    pub fn of_block(provider: &Block) -> Option<Self> {
        let alias = setting(&provider.body, "alias", &Type::String).ok()?;
        let alias = alias.as_ref().and_then(Value::as_str).map(Text::from);
        Some(Self { local: provider.labels.first()?.clone(), alias })
    }

    /// What a resource or an action of this type uses.
    pub fn used_by(kind: &str, meta: &Body) -> Option<Self> {
        match meta.formula("provider") {
            Some(chosen) => Self::written(chosen),
            None => Some(Self { local: kind.split('_').next()?.into(), alias: None }),
        }
    }
}

impl fmt::Display for ProviderName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.local)?;
        self.alias.iter().try_for_each(|alias| write!(out, ".{alias}"))
    }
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
    match ProviderName::written(formula) {
        Some(name) => check_local_name(&name.local, &formula.span()),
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
        match ProviderName::written(inside).and_then(|name| seen.replace(name)) {
            Some(name) => Err(Diagnostic::error(Code::Duplicate, format!("`providers` passes {name} twice"))
                .at(inside.span())
                .into()),
            None => Ok(()),
        }
    })
}
