//! Text to tree: HCL's native syntax and its JSON form.
//!
//! The grammar is written with nom's combinators and those in `tokens`. The comment on a rule gives its production.

mod body;
mod constructor;
mod directive;
mod entry;
mod expression;
mod json;
mod layout;
mod lexical;
mod operation;
mod parser;
mod parts;
mod references;
mod scan;
mod steps;
mod template;
mod tokens;
mod tree;
mod unquoted;

use std::sync::Arc;

pub use entry::{Entry, parse_entry};
pub use json::{json_argument_as_blocks, json_block_as_argument, parse_json_body};
pub use layout::{Layout, Strings};
use parser::Parser;
pub use references::Reference;
pub use scan::{Piece, Scanner, Token, pieces};
pub use tree::{Access, AccessKind, Argument, Block, Body, Call, Chain, Expr, Formula, Kind, Loop, Operator};

use crate::diagnostic::{Diagnostic, Range, Source, Span};

/// A whole file of arguments and blocks.
pub fn parse_body(source: &Arc<Source>) -> Result<Body, Diagnostic> {
    let parser = Parser::new(source, &source.text, source.whole().range);
    parser.finish(parser.body(without_mark(&source.text)), "the name of an argument or a block")
}

/// One expression, in which line ends are blank space.
pub fn parse_expression(span: &Span) -> Result<Formula, Diagnostic> {
    Ok(Formula::new(expression_in(&span.source, without_mark(span.text()), span.range)?, &span.source))
}

/// A template with no quotes around it, such as a file for `templatefile`.
pub fn parse_template(source: &Arc<Source>) -> Result<Formula, Diagnostic> {
    let text = without_mark(&source.text);
    let range = Range::new(source.text.len() - text.len(), source.text.len());
    Ok(Formula::new(template_in(source, text, range)?, source))
}

fn expression_in(source: &Arc<Source>, text: &str, range: Range) -> Result<Expr, Diagnostic> {
    let parser = Parser::new(source, text, range);
    parser.finish(parser.expression(text), "an operator or the end of the expression")
}

fn template_in(source: &Arc<Source>, text: &str, range: Range) -> Result<Expr, Diagnostic> {
    let parser = Parser::new(source, text, range);
    Ok(Expr::new(parser.finish(parser.bare_template(text), "the end of the template")?, range))
}

pub fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
