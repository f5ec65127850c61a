//! What follows a command.

use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::{Formula, parse_expression};

/// The expression after a command. It runs to the end of the entry, since a heredoc needs its last line end.
pub fn expression_argument(argument: &Span) -> Result<Formula, Diagnostic> {
    let rest = argument.source.span(argument.range.to(argument.source.whole().range));
    parse_expression(&rest)
}

pub fn file_argument(argument: &Span) -> &str {
    argument.text().strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(argument.text())
}
