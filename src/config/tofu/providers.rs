//! References to the instances of a `provider` block with `for_each`.

use crate::diagnostic::{Source, Span};
use crate::syntax::{Access, AccessKind, Body, Formula, Kind, parse_expression};
use crate::value::Value;

/// `aws.west`, or `aws.by_region[each.key]`.
pub struct ProviderUse {
    /// Without the key.
    pub name: String,
    pub key: Option<Formula>,
    pub span: Span,
}

impl ProviderUse {
    /// `None` if it has no alias, or is malformed.
    pub fn of(formula: &Formula) -> Option<Self> {
        let span = formula.span();
        match &formula.expr.kind {
            // Old configurations put it in quotes.
            Kind::Literal(Value::String(text)) => {
                let inside = Source::from_line(formula.source.name.clone(), text.as_str(), span.line()).whole();
                Some(Self { span, ..Self::of(&parse_expression(&inside).ok()?)? })
            }
            Kind::Access(provider, steps) => {
                let key = match &steps[1..] {
                    [] => None,
                    [Access { kind: AccessKind::Index(key), .. }] => Some(Formula::new(key.clone(), &formula.source)),
                    _ => return None,
                };
                // The provider `null` does not parse as a name.
                let local = provider.name().map(|name| name.as_str()).or(provider.literal().map(|_| "null"))?;
                Some(Self { name: format!("{local}.{}", steps[0].attribute()?), key, span })
            }
            _ => None,
        }
    }
}

/// Those in a block of this kind: a module call's `providers`, or the `provider` of a resource or an import.
pub fn provider_uses(kind: &str, body: &Body) -> Vec<ProviderUse> {
    match (kind, body.formula("providers")) {
        ("resource" | "data" | "ephemeral" | "import", _) => {
            body.formula("provider").and_then(ProviderUse::of).into_iter().collect()
        }
        ("module", Some(formula)) if let Kind::Object(pairs) | Kind::JsonObject(pairs) = &formula.expr.kind => pairs
            .iter()
            .filter_map(|(_, outer)| ProviderUse::of(&Formula::new(outer.clone(), &formula.source)))
            .collect(),
        _ => Vec::new(),
    }
}
