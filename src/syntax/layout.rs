//! What a kind of block may hold. The JSON form cannot be read without it, and both forms are checked by it.

use super::{Block, Body};
use crate::diagnostic::{Code, Diagnostic, Errors, Span, plural};

/// How the JSON form reads the strings of an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strings {
    Templates,
    Literal,
    /// Each is the source of an expression, such as a type or an address.
    Source,
}

pub struct Layout {
    pub labels: usize,
    pub required: &'static [(&'static str, Strings)],
    pub optional: &'static [(&'static str, Strings)],
    pub blocks: &'static [(&'static str, &'static Layout)],
    /// Present if arguments with other names are allowed.
    pub other_arguments: Option<Strings>,
    pub other_blocks: Option<&'static Layout>,
    /// The layout that this one amends, which answers for the names that this one lacks.
    pub base: Option<&'static Layout>,
}

impl Layout {
    pub const EMPTY: Layout = Layout {
        labels: 0,
        required: &[],
        optional: &[],
        blocks: &[],
        other_arguments: None,
        other_blocks: None,
        base: None,
    };

    pub fn named_argument(&self, name: &str) -> Option<Strings> {
        let own = self.required.iter().chain(self.optional).find(|known| known.0 == name);
        own.map(|known| known.1).or_else(|| self.base?.named_argument(name))
    }

    pub fn named_block(&self, kind: &str) -> Option<&'static Layout> {
        let own = self.blocks.iter().find(|known| known.0 == kind);
        own.map(|known| known.1).or_else(|| self.base?.named_block(kind))
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::successors(Some(self), |layout| layout.base).flat_map(|layout| {
            let arguments = layout.required.iter().chain(layout.optional).map(|known| known.0);
            arguments.chain(layout.blocks.iter().map(|known| known.0))
        })
    }

    /// Reports what does not belong in a body. `place` names it: `a variable block`.
    pub fn check(&self, body: &Body, place: &str, errors: &mut Errors) {
        for argument in body.arguments.iter().filter(|argument| self.named_argument(&argument.name).is_none()) {
            let name = &argument.name;
            if self.other_arguments.is_none() {
                let error = Diagnostic::error(Code::UnexpectedArgument, format!("{place} has no argument `{name}`"))
                    .at(argument.name_span());
                errors.add(match self.named_block(name) {
                    Some(_) => error.hint(format!("it is a block: write `{name} {{ … }}`, with no `=`")),
                    None => error.suggest("", name, self.names()),
                });
            }
        }
        for block in &body.blocks {
            let kind = &block.kind;
            match self.named_block(kind).or(self.other_blocks) {
                Some(layout) => layout.check_block(block, errors),
                None => {
                    let error =
                        Diagnostic::error(Code::UnexpectedArgument, format!("{place} cannot hold a `{kind}` block"))
                            .at(block.header.clone());
                    errors.add(match self.named_argument(kind).or(self.other_arguments) {
                        Some(_) => error.hint(format!("for an argument, write `{kind} = {{ … }}`")),
                        None => error.suggest("", kind, self.names()),
                    });
                }
            }
        }
    }

    fn check_block(&self, block: &Block, errors: &mut Errors) {
        let is_nested_freely = self.labels == 0 && self.other_blocks.is_some();
        if block.labels.len() != self.labels && !is_nested_freely {
            let (kind, wanted, given) = (&block.kind, plural(self.labels, "label"), block.labels.len());
            errors.add(
                Diagnostic::error(Code::Declaration, format!("`{kind}` takes {wanted}, but this has {given}"))
                    .at(block.header.clone()),
            );
        }
        self.check(&block.body, &format!("`{}`", block.kind), errors);
    }

    /// Reports the required arguments that are missing. It runs once overrides are merged in.
    pub fn check_complete(&self, body: &Body, header: Option<&Span>, errors: &mut Errors) {
        for (name, _) in self.required.iter().filter(|required| body.argument(required.0).is_none()) {
            let error = Diagnostic::error(Code::MissingArgument, format!("this block needs the argument `{name}`"));
            errors.add(header.cloned().into_iter().fold(error, Diagnostic::at));
        }
        for block in &body.blocks {
            if let Some(layout) = self.named_block(&block.kind).or(self.other_blocks) {
                layout.check_complete(&block.body, Some(&block.header), errors);
            }
        }
    }
}
