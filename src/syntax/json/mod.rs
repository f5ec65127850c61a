//! HCL's JSON form, read into the same tree as the native syntax.

mod text;

use std::sync::Arc;

use text::{Key, Node, NodeKind};

use super::body::no_repeats;
use super::{Argument, Block, Body, Expr, Formula, Kind, Layout, Strings, expression_in, template_in};
use crate::diagnostic::{Code, Diagnostic, Range, Source};
use crate::value::{Text, Value};

pub fn parse_json_body(source: &Arc<Source>, layout: &Layout) -> Result<Body, Diagnostic> {
    let root = text::parse(&source.whole())?;
    match root.kind {
        NodeKind::Object(_) => Reader { source }.body(&root, layout),
        NodeKind::Array(_) if !layout.blocks.is_empty() => Reader { source }.body(&root, layout),
        _ => Err(Diagnostic::error(Code::Syntax, "this file must hold a JSON object").at(source.span(root.range))),
    }
}

/// Reads again, as blocks, what passed for an argument until a provider's schema said otherwise.
pub fn json_argument_as_blocks(argument: &Argument, layout: &Layout) -> Result<Vec<Block>, Diagnostic> {
    let (key, mut blocks) = (Key { name: argument.name.clone(), range: argument.name_range }, Vec::new());
    let node = text::parse(&argument.value.span())?;
    Reader { source: &argument.value.source }.blocks(&key, &[], &node, layout, &mut blocks)?;
    Ok(blocks)
}

/// The other way round, for a value that only looked as if it held a `dynamic` block.
pub fn json_block_as_argument(block: &Block) -> Option<Argument> {
    let (source, name_range) = (&block.header.source, block.header.range);
    let rest = source.text.get(name_range.end..block.end).filter(|_| source.name.ends_with(".json"))?;
    let value = rest.trim_start().strip_prefix(':').filter(|_| block.labels.is_empty())?;
    let node = text::parse(&source.span(Range::new(block.end - value.len(), block.end))).ok()?;
    let value = Formula::new(Reader { source }.expr(&node, Strings::Templates), source);
    Some(Argument { name: block.kind.clone(), name_range, value })
}

struct Reader<'a> {
    source: &'a Arc<Source>,
}

impl Reader<'_> {
    /// The members of an object, or of each object in an array.
    fn members<'n>(&self, node: &'n Node) -> Result<Vec<&'n (Key, Node)>, Diagnostic> {
        let objects = if let NodeKind::Array(items) = &node.kind { items } else { std::slice::from_ref(node) };
        objects.iter().try_fold(Vec::new(), |mut members, object| {
            match &object.kind {
                NodeKind::Object(more) => members.extend(more),
                NodeKind::Plain(Value::Null(_)) => {}
                _ => {
                    return Err(Diagnostic::error(Code::Syntax, "expected a JSON object here")
                        .at(self.source.span(object.range)));
                }
            }
            Ok(members)
        })
    }

    fn body(&self, node: &Node, layout: &Layout) -> Result<Body, Diagnostic> {
        let mut body = Body::default();
        for (key, node) in self.members(node)?.into_iter().filter(|(key, _)| key.name != "//") {
            if let Some(inner) = layout.named_block(&key.name) {
                self.blocks(key, &[], node, inner, &mut body.blocks)?;
            } else if let Some(blocks) = layout.other_blocks.and_then(|inner| self.likely_blocks(key, node, inner)) {
                body.blocks.extend(blocks);
            } else {
                let strings = layout.named_argument(&key.name).or(layout.other_arguments).unwrap_or(Strings::Literal);
                let value = Formula::new(self.expr(node, strings), self.source);
                body.arguments.push(Argument { name: key.name.clone(), name_range: key.range, value });
            }
        }
        no_repeats(&body.arguments)?;
        Ok(body)
    }

    /// Each ends where the whole value does, so that a schema can still have it read as an argument.
    fn likely_blocks(&self, key: &Key, node: &Node, layout: &Layout) -> Option<Vec<Block>> {
        let mut blocks = Vec::new();
        has_dynamic_block(node).then(|| self.blocks(key, &[], node, layout, &mut blocks))?.ok()?;
        Some(blocks.into_iter().map(|block| Block { end: node.range.end, ..block }).collect())
    }

    fn blocks(
        &self,
        kind: &Key,
        labels: &[&Key],
        node: &Node,
        layout: &Layout,
        out: &mut Vec<Block>,
    ) -> Result<(), Diagnostic> {
        if labels.len() < layout.labels {
            let members = self.members(node)?;
            if members.is_empty() {
                let summary = format!("a `{}` block needs a label, as a key of this object", kind.name);
                return Err(Diagnostic::error(Code::Syntax, summary).at(self.source.span(node.range)));
            }
            let mut members = members.into_iter();
            return members
                .try_for_each(|(label, node)| self.blocks(kind, &[labels, &[label]].concat(), node, layout, out));
        }
        let bodies = match &node.kind {
            NodeKind::Plain(Value::Null(_)) => &[],
            NodeKind::Array(items) => items.as_slice(),
            _ => std::slice::from_ref(node),
        };
        for body in bodies {
            out.push(Block {
                kind: kind.name.clone(),
                labels: labels.iter().map(|label| label.name.clone()).collect(),
                header: self.source.span(labels.last().map_or(kind.range, |label| label.range)),
                body: self.body(body, layout)?,
                end: body.range.end,
            });
        }
        Ok(())
    }

    fn expr(&self, node: &Node, strings: Strings) -> Expr {
        let kind = match &node.kind {
            NodeKind::Plain(value) => Kind::Literal(value.clone()),
            NodeKind::String(text) => return self.string(text, node.range, strings),
            NodeKind::Array(items) => Kind::Tuple(items.iter().map(|item| self.expr(item, strings)).collect()),
            NodeKind::Object(members) => {
                let pair =
                    |(key, node): &(Key, Node)| (self.string(&key.name, key.range, strings), self.expr(node, strings));
                Kind::JsonObject(members.iter().map(pair).collect())
            }
        };
        Expr::new(kind, node.range)
    }

    fn string(&self, text: &Text, quoted: Range, strings: Strings) -> Expr {
        let content = Range::new(quoted.start + 1, quoted.end - 1);
        let parsed = match strings {
            Strings::Templates if text.contains('{') => template_in(self.source, text, content),
            Strings::Source => expression_in(self.source, text, content),
            _ => return Expr::new(Kind::Literal(Value::String(text.clone())), quoted),
        };
        parsed.unwrap_or_else(|error| Expr::new(Kind::Invalid(error), quoted))
    }
}

/// Without a schema, only a `dynamic` inside it shows that an object is a block.
fn has_dynamic_block(node: &Node) -> bool {
    let is_dynamic = |node: &Node| {
        let has =
            |node: &Node, name| matches!(&node.kind, NodeKind::Object(all) if all.iter().any(|m| m.0.name == name));
        matches!(&node.kind, NodeKind::Object(labels) if labels.iter().any(|(_, body)| has(body, "for_each") && has(body, "content")))
    };
    match &node.kind {
        NodeKind::Array(items) => items.iter().any(has_dynamic_block),
        NodeKind::Object(all) => {
            all.iter().any(|(key, node)| (key.name == "dynamic" && is_dynamic(node)) || has_dynamic_block(node))
        }
        _ => false,
    }
}
