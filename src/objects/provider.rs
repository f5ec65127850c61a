//! A module's name for one configuration of a provider: `aws`, or `aws.east`.

use crate::config::Repeatable;
use crate::diagnostic::Span;
use crate::syntax::Block;
use crate::value::Text;

#[derive(PartialEq, Eq)]
pub struct ProviderName {
    pub local_name: Text,
    pub alias: Option<Text>,
}

impl ProviderName {
    /// The one that a resource chooses, or else that its type implies.
    pub fn of(resource: &Repeatable) -> Self {
        resource.meta.formula("provider").map(|chosen| Self::written(&chosen.span())).unwrap_or_else(|| {
            let local_name = resource.address.resource_type.split('_').next().unwrap_or_default().into();
            Self { local_name, alias: None }
        })
    }

    /// It is read as text, since it may be in quotes and, as a key of `providers`, is no expression.
    pub fn written(span: &Span) -> Self {
        let mut parts = span.text().trim_matches('"').split('.').map(|part| Text::from(part.trim()));
        Self { local_name: parts.next().unwrap_or_default(), alias: parts.next() }
    }

    pub fn is_configured_by(&self, block: &Block) -> bool {
        let alias = || block.body.formula("alias").and_then(|alias| alias.expr.literal()?.as_str());
        block.kind == "provider" && block.labels.first() == Some(&self.local_name) && alias() == self.alias.as_deref()
    }
}
