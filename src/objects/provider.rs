//! A module's name for one configuration of a provider: `aws`, or `aws.east`.

use std::fmt;

use crate::config::Repeatable;
use crate::diagnostic::Span;
use crate::syntax::{Block, Body, Expr, Formula, Kind};
use crate::value::Text;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProviderName {
    pub local_name: Text,
    pub alias: Option<Text>,
}

impl ProviderName {
    /// The one that a resource chooses, or else that its type implies.
    pub fn of(resource: &Repeatable) -> Self {
        Self::used_by(&resource.address.resource_type, &resource.meta)
    }

    /// The same for any block of a provider's type, with these meta-arguments.
    pub fn used_by(kind: &str, meta: &Body) -> Self {
        meta.formula("provider").map(|chosen| Self::written(&chosen.span())).unwrap_or_else(|| {
            let local_name = kind.split('_').next().unwrap_or_default().into();
            Self { local_name, alias: None }
        })
    }

    /// It is read as text, since it may be in quotes and, as a key of `providers`, is no expression.
    pub fn written(span: &Span) -> Self {
        let without_key = span.text().split('[').next().unwrap_or_default();
        let mut parts = without_key.trim_matches('"').split('.').map(|part| Text::from(part.trim()));
        Self { local_name: parts.next().unwrap_or_default(), alias: parts.next() }
    }

    /// The one that a `provider` or `mock_provider` block sets up.
    pub fn of_block(block: &Block) -> Self {
        let alias = block.body.formula("alias").and_then(|alias| alias.expr.literal()?.as_str());
        Self { local_name: block.labels.first().cloned().unwrap_or_default(), alias: alias.map(Text::from) }
    }

    /// The pairs of `providers = { inner = outer }`. `None` if it has another shape.
    pub fn passed(formula: &Formula) -> Option<Vec<(Self, Self)>> {
        let (Kind::Object(pairs) | Kind::JsonObject(pairs)) = &formula.expr.kind else { return None };
        let name = |expr: &Expr| Self::written(&formula.source.span(expr.range));
        Some(pairs.iter().map(|(inner, outer)| (name(inner), name(outer))).collect())
    }

    pub fn is_configured_by(&self, block: &Block) -> bool {
        block.kind == "provider" && Self::of_block(block) == *self
    }
}

impl fmt::Display for ProviderName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.local_name)?;
        self.alias.iter().try_for_each(|alias| write!(out, ".{alias}"))
    }
}
