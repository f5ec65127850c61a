//! A reference or a keyword in quotes is an old spelling that Terraform still takes in some places.

use std::sync::Arc;

use super::{AccessKind, Expr, Formula, Kind, expression_in};
use crate::diagnostic::{Range, Source};

impl Formula {
    /// What is written in the quotes, if this is a string that holds a reference. Otherwise, the same.
    pub fn unquoted(&self) -> Self {
        reference_in(&self.expr, &self.source).map_or_else(|| self.clone(), |inner| Self::new(inner, &self.source))
    }

    /// The same for each item of a list.
    pub fn with_items_unquoted(&self) -> Self {
        let Kind::Tuple(items) = &self.expr.kind else { return self.clone() };
        let items = items.iter().map(|item| reference_in(item, &self.source).unwrap_or_else(|| item.clone()));
        Self::new(Expr::new(Kind::Tuple(items.collect()), self.expr.range), &self.source)
    }
}

fn reference_in(string: &Expr, source: &Arc<Source>) -> Option<Expr> {
    let (text, Range { start, end }) = (string.literal()?.as_str()?, string.range);
    let inner =
        expression_in(source, text, Range::new(start + 1, end.checked_sub(1).filter(|end| start < *end)?)).ok()?;
    // Only outside quotes may an index follow a dot.
    let has_dotted_index = inner
        .as_reference()?
        .steps
        .iter()
        .any(|step| matches!(step.kind, AccessKind::Index(_)) && source.span(step.range).text().starts_with('.'));
    (!has_dotted_index).then_some(inner)
}
