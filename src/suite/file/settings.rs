//! Small readers for the arguments and blocks of a test file.

use crate::config::setting;
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::syntax::{Block, Body, Expr, Formula, Kind};
use crate::value::{Text, Type};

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
