//! Small readers for the arguments and blocks of a test file.

use std::fmt;

use crate::config::{Repeatable, setting};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::objects;
use crate::syntax::{Block, Body, Expr, Formula, Kind};
use crate::value::{Text, Type, Value};

/// A provider's configuration, as one module or test file names it: `aws`, `aws.west`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProviderName {
    pub name: Text,
    pub alias: Option<Text>,
}

impl ProviderName {
    pub fn of_block(block: &Block) -> Result<Self, Errors> {
        Ok(Self { name: block.labels[0].clone(), alias: text(&block.body, "alias")? })
    }

    /// The one that a resource chooses, or else that its type implies.
    pub fn of_resource(resource: &Repeatable) -> Self {
        let objects::ProviderName { local_name, alias } = objects::ProviderName::of(resource);
        Self { name: local_name, alias }
    }

    fn written(expr: &Expr) -> Option<Self> {
        // An object's key may be text, and so may a name in the old spelling.
        if let Some(text) = expr.literal().and_then(Value::as_str) {
            let mut parts = text.split('.').map(Text::from);
            return Some(Self { name: parts.next()?, alias: parts.next() });
        }
        let reference = expr.as_reference()?;
        Some(Self { name: reference.root.into(), alias: reference.part(0).cloned() })
    }

    /// The pairs of `providers = { inner = outer }`. `None` if it has another shape.
    pub fn passed(formula: &Formula) -> Option<Vec<(Self, Self)>> {
        let (Kind::Object(pairs) | Kind::JsonObject(pairs)) = &formula.expr.kind else { return None };
        pairs.iter().map(|(inner, outer)| Self::written(inner).zip(Self::written(outer))).collect()
    }
}

impl fmt::Display for ProviderName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        self.alias.iter().try_for_each(|alias| write!(out, ".{alias}"))
    }
}

pub fn text(body: &Body, name: &str) -> Result<Option<Text>, Errors> {
    Ok(setting(body, name, &Type::String)?.and_then(|value| value.as_str().map(Text::from)))
}

/// The body of a block that may be written once, or an empty one.
pub fn only_block(body: &Body, kind: &str) -> Result<Body, Diagnostic> {
    let mut blocks = body.blocks_of(kind);
    match (blocks.next(), blocks.next()) {
        (Some(first), Some(second)) => Err(twice(&format!("`{kind}`"), second, first)),
        (first, _) => Ok(first.map(|block| block.body.clone()).unwrap_or_default()),
    }
}

pub fn twice(name: &str, second: &Block, first: &Block) -> Diagnostic {
    Diagnostic::error(Code::Duplicate, format!("{name} is declared twice"))
        .at(second.header.clone())
        .label(first.header.clone(), "first declared here")
}

/// The items of an argument that is a list of plain references.
pub fn addresses(body: &Body, name: &str) -> Result<Vec<Formula>, Diagnostic> {
    let Some(formula) = body.formula(name) else { return Ok(Vec::new()) };
    match &formula.expr.kind {
        Kind::Tuple(items) if items.iter().all(Expr::is_reference) => {
            Ok(items.iter().map(|item| Formula::new(item.clone(), &formula.source)).collect())
        }
        _ => Err(Diagnostic::error(Code::Declaration, format!("`{name}` takes a list of plain references"))
            .at(formula.span())),
    }
}
