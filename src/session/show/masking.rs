//! Source text without what may spell out a secret: what supplies one, and the literals that stand beside one.

use crate::config::{Address, Declaration, Repeatable};
use crate::diagnostic::{Errors, Range, Span};
use crate::eval::Scope;
use crate::resolve::{Each, Frame, Resource, expand};
use crate::secrecy::is_marking;
use crate::syntax::{Access, AccessKind, Block, Expr, Formula, Kind, Piece, Reference, Token, pieces};
use crate::value::{Text, Value};

const PLACEHOLDER: &str = "(sensitive value)";

pub struct Mask<'a> {
    frame: &'a Frame<'a>,
    /// The instance of the block that references are looked up in.
    each: Each,
    /// The expressions that read a secret, each of whose literals may be compared or joined with it.
    beside_secrets: Vec<Span>,
    holds_secret: bool,
}

impl<'a> Mask<'a> {
    /// Evaluates the declaration first, as that is how the text which supplies a secret comes to be known.
    pub fn new(frame: &'a Frame<'a>, address: &Address, declaration: &Declaration) -> Result<Self, Errors> {
        let each = match declaration {
            Declaration::Resource(block) | Declaration::Module(block) => most_secret_instance(frame, block),
            _ => Each::SINGLE,
        };
        let outcome = match declaration {
            Declaration::Resource(block) => Resource::new(frame.clone(), block)?.configured(&each),
            _ => frame.evaluation.value(frame.instance, address, declaration),
        };
        if outcome.as_ref().is_err_and(Errors::is_fatal) {
            outcome?;
        }
        let holds_secret = matches!(declaration, Declaration::Variable(variable) if variable.is_secret());
        Ok(Self { frame, each, beside_secrets: Vec::new(), holds_secret })
    }

    pub fn cover_block(&mut self, block: &Block, declaration: &Declaration) {
        if matches!(declaration, Declaration::Variable(variable) if variable.is_secret()) {
            let supplies = ["default", "type"].into_iter().filter_map(|name| block.body.formula(name));
            self.beside_secrets.extend(supplies.map(Formula::span));
        }
        self.cover_body(block, &[]);
    }

    /// `secret_names` are the iterators of the `dynamic` blocks around it that run over a secret.
    fn cover_body(&mut self, block: &Block, secret_names: &[Text]) {
        let mut secret_names = secret_names.to_vec();
        let collection = block.body.formula("for_each").filter(|_| block.kind == "dynamic");
        if collection.is_some_and(|collection| self.reads_secret(collection, &collection.expr, &secret_names)) {
            let iterator = block.body.formula("iterator").and_then(|iterator| iterator.expr.name());
            secret_names.extend(iterator.or(block.labels.first()).cloned());
        }
        for argument in &block.body.arguments {
            self.cover_part(&argument.value, &argument.value.expr, &secret_names);
        }
        block.body.blocks.iter().for_each(|inner| self.cover_body(inner, &secret_names));
    }

    pub fn cover(&mut self, formula: &Formula) {
        self.cover_part(formula, &formula.expr, &[]);
    }

    /// The elements of a tuple or an object do not meet, so a secret in one leaves the others as they are.
    fn cover_part(&mut self, formula: &Formula, expr: &Expr, secret_names: &[Text]) {
        let parts: Vec<&Expr> = match &expr.kind {
            Kind::Tuple(items) => items.iter().collect(),
            Kind::Object(items) | Kind::JsonObject(items) => {
                items.iter().flat_map(|(key, value)| [key, value]).collect()
            }
            _ if expr.is_reference() || !self.reads_secret(formula, expr, secret_names) => return,
            _ => return self.beside_secrets.push(formula.source.span(expr.range)),
        };
        parts.into_iter().for_each(|part| self.cover_part(formula, part, secret_names));
    }

    fn reads_secret(&self, formula: &Formula, expr: &Expr, secret_names: &[Text]) -> bool {
        let module = self.frame.instance.module();
        let is_secret = |reference: Reference| {
            let variable = reference.part(0).filter(|_| reference.root == "var").and_then(|name| module.variable(name));
            let found =
                self.frame.for_instance(&self.each).lookup(reference, &formula.source.span(reference.root_range));
            variable.is_some_and(|variable| variable.is_secret())
                || secret_names.iter().any(|name| name == reference.root)
                || found.is_ok_and(|(value, taken)| reaches_marks(&value, &reference.steps[taken..]))
        };
        formula.source.span(expr.range).public_text().is_none()
            || expr.calls().iter().any(|call| is_marking(&call.name))
            || expr.references().into_iter().any(is_secret)
    }

    pub fn applied(&self, span: &Span) -> String {
        let hides_comments = self.holds_secret || !self.beside_secrets.is_empty() || span.public_text().is_none();
        let (mut out, mut heredoc) = (String::new(), None);
        for Piece { token, start, end } in pieces(span.text()) {
            let piece = span.source.span(Range::new(span.range.start + start, span.range.start + end));
            let is_beside = || self.beside_secrets.iter().any(|other| overlap(other, &piece));
            let word = span.text()[start..end].trim();
            match token {
                _ if piece.is_concealed() => {
                    out.push_str(if out.ends_with(PLACEHOLDER) { "" } else { PLACEHOLDER });
                }
                Token::Text if heredoc.is_none() && word.starts_with("<<") && !out.ends_with(['"', '}']) => {
                    heredoc = Some(word.trim_start_matches(['<', '-']));
                    out.push_str(piece.text());
                }
                Token::Text if heredoc.take_if(|marker| *marker == word).is_some() => out.push_str(piece.text()),
                Token::Comment if hides_comments => out.push_str(&without_content(piece.text(), "# …")),
                Token::Text | Token::Number if piece.public_text().is_none() || is_beside() => {
                    out.push_str(&without_content(piece.text(), "…"));
                }
                _ => out.push_str(piece.text()),
            }
        }
        out
    }
}

fn overlap(a: &Span, b: &Span) -> bool {
    a.source.name == b.source.name && a.range.start < b.range.end && b.range.start < a.range.end
}

/// Keeps the indentation, the quotes and the line end.
fn without_content(text: &str, stand_in: &str) -> String {
    let inside = text.strip_prefix('"').unwrap_or(text.trim_start_matches([' ', '\t']));
    let content = inside.trim_end_matches(['"', '\r', '\n']);
    [&text[..text.len() - inside.len()], if content.is_empty() { "" } else { stand_in }, &inside[content.len()..]]
        .concat()
}

fn most_secret_instance(frame: &Frame, block: &Repeatable) -> Each {
    let expansion = expand(frame, block).ok();
    let instances = expansion.as_ref().map_or(&[][..], |expansion| expansion.instances());
    let secret = instances.iter().find(|each| each.entry.as_ref().is_some_and(|(_, value)| value.contains_marks()));
    secret.or(instances.first()).cloned().unwrap_or_else(|| Each::unknown(&block.repetition))
}

/// Whether these steps can lead to something marked. A computed key may be any.
fn reaches_marks(value: &Value, steps: &[Access]) -> bool {
    let Some((step, rest)) = steps.split_first().filter(|_| !value.is_marked()) else { return value.contains_marks() };
    match &step.kind {
        AccessKind::Attribute(name) => value.get(name).is_some_and(|part| reaches_marks(part, rest)),
        AccessKind::Index(_) => value.children().any(|part| reaches_marks(part, rest)),
        AccessKind::Splat(each) if value.items().is_some() => value.children().any(|part| reaches_marks(part, each)),
        AccessKind::Splat(each) => reaches_marks(value, each),
    }
}
