//! The text of a declaration, wherever it was written.

use std::rc::Rc;

use super::masking::Mask;
use crate::config::{Address, Declaration, Variable};
use crate::diagnostic::{Errors, Range, Span};
use crate::resolve::Frame;
use crate::session::overlay::Entered;
use crate::syntax::{Block, Entry, parse_entry};

#[derive(Default)]
pub struct Written {
    pub description: Option<String>,
    /// The declaration, and then each block that overrides it.
    pub texts: Vec<String>,
}

pub fn written(
    frame: &Frame,
    address: &Address,
    declaration: &Declaration,
    entered: Option<&Entered>,
) -> Result<Written, Errors> {
    let mut mask = Mask::new(frame, address, declaration)?;
    if let Declaration::Local(formula) = declaration {
        mask.cover(formula);
        let text = format!("{} = {}", address.name, unindented(&with_quotes(formula.span()), &mask));
        return Ok(Written { description: None, texts: vec![text] });
    }
    let blocks = match entered.filter(|entered| entered.declaration.is_some()) {
        Some(entered) => entered.block.iter().flat_map(|span| entered_blocks(span, address)).collect(),
        None => blocks_of(&frame.instance.module().blocks, address),
    };
    let mut written = Written::default();
    for (position, block) in blocks.iter().enumerate() {
        mask.cover_block(block, declaration);
        let description = block.body.formula("description").filter(|_| !address.category.has_type());
        let description = description.filter(|_| !matches!(declaration, Declaration::Module(_)));
        written.description =
            description.and_then(|text| Some(text.expr.literal()?.as_str()?.to_owned())).or(written.description);
        let heading =
            if position > 0 { format!("# overridden at {}\n", block.header.location()) } else { String::new() };
        written.texts.push(heading + &unindented(&block.span(), &mask));
    }
    if let (Declaration::Variable(variable), []) = (declaration, blocks.as_slice()) {
        written.texts.push(short_form(variable));
    }
    if let Declaration::Variable(variable) = declaration {
        written.description = variable.description.as_ref().map(ToString::to_string);
    }
    Ok(written)
}

fn blocks_of(blocks: &[Block], address: &Address) -> Vec<Block> {
    let in_checks = blocks.iter().filter(|block| block.kind == "check").flat_map(|block| block.body.blocks_of("data"));
    let is_wanted = |block: &&Block| Address::of_block(block).as_ref() == Some(address);
    in_checks.chain(blocks).filter(is_wanted).cloned().collect()
}

/// The session keeps only the text of a block.
fn entered_blocks(span: &Span, address: &Address) -> Vec<Block> {
    match parse_entry(&span.source) {
        Ok(Entry::Blocks(body)) => blocks_of(&body.blocks, address),
        _ => Vec::new(),
    }
}

fn short_form(variable: &Rc<Variable>) -> String {
    // The defaults of optional attributes are part of a sensitive variable's value.
    let ty =
        if variable.is_secret() { variable.constraint().without_optional() } else { variable.constraint().clone() };
    format!("var.{}: {ty}", variable.name)
}

/// A template in JSON spans only what is between its quotes, without which its text would read as code.
fn with_quotes(span: Span) -> Span {
    let Range { start, end } = span.range;
    let is_quoted = span.source.name.ends_with(".json") && span.source.text[..start].ends_with('"');
    if is_quoted { span.source.span(Range::new(start - 1, end + 1)) } else { span }
}

/// The further lines lose as much indentation as the first has.
fn unindented(span: &Span, mask: &Mask) -> String {
    let before = &span.source.text[..span.range.start];
    let line = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
    let indent = &line[..line.len() - line.trim_start().len()];
    let text = mask.applied(span);
    text.lines().map(|line| line.strip_prefix(indent).unwrap_or(line)).collect::<Vec<_>>().join("\n")
}
