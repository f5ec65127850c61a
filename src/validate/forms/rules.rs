//! The kinds of rule that the table states, and how each is applied.

use crate::config::version::VersionConstraint;
use crate::config::{Module, setting};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::dialect::Dialect;
use crate::syntax::{Argument, Block, Body, Formula};
use crate::validate::written::{Outcome, is_word, refuse};
use crate::value::text::{is_identifier, quoted};
use crate::value::{Type, Value};

/// What a kind of block must keep to, beyond its layout.
pub struct Rules {
    pub arguments: &'static [(&'static str, Form)],
    pub blocks: &'static [(&'static str, Times, &'static Rules)],
    /// Rules about several parts at once.
    pub whole: &'static [fn(&Block, Place) -> Outcome],
}

/// How an argument is written.
pub enum Form {
    /// A constant bool.
    Flag,
    /// A constant string.
    Text,
    /// A constant string that could be written bare.
    Name,
    Versions,
    Keyword(&'static [&'static str]),
    /// With the reason.
    Refused(&'static str),
    RefusedInRoot(&'static str),
    By(fn(&Formula) -> Outcome),
    /// The other dialect has no such rule.
    Only(Dialect, &'static Form),
}

/// How often a block may occur in another.
pub enum Times {
    Any,
    Once,
    /// With the reason.
    Never(&'static str),
}

/// Where a block is written.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub module: &'a Module,
    pub is_root: bool,
    pub is_override: bool,
}

impl Rules {
    pub const NONE: Rules = Rules { arguments: &[], blocks: &[], whole: &[] };

    fn check(&self, block: &Block, place: Place, errors: &mut Errors) {
        for (name, form) in self.arguments {
            if let Some(argument) = block.body.argument(name) {
                errors.keep(form.check(argument, &block.body, place));
            }
        }
        self.whole.iter().for_each(|rule| _ = errors.keep(rule(block, place)));
        self.check_blocks(&block.body.blocks, place, errors);
    }

    pub fn check_blocks(&self, blocks: &[Block], place: Place, errors: &mut Errors) {
        for (position, block) in blocks.iter().enumerate() {
            let (kind, at) = (block.generated_kind(), block.header.clone());
            let Some((_, times, rules)) = self.blocks.iter().find(|row| row.0 == kind) else { continue };
            let outcome = match times {
                _ if block.kind == "dynamic" => refuse(at, format!("a `{kind}` block cannot be dynamic")),
                Times::Never(reason) => refuse(at, format!("no `{kind}` block is allowed here: {reason}")),
                Times::Once if let Some(first) = blocks[..position].iter().find(|other| other.kind == *kind) => {
                    let error = Diagnostic::error(Code::Duplicate, format!("only one `{kind}` block is allowed here"));
                    Err(error.at(at).label(first.header.clone(), "the first is here").into())
                }
                _ => Ok(()),
            };
            if errors.keep(outcome).is_some() {
                rules.check(block, place, errors);
            }
        }
    }
}

impl Form {
    fn check(&self, argument: &Argument, body: &Body, place: Place) -> Outcome {
        let (name, at) = (argument.name.as_str(), argument.value.span());
        match self {
            Self::Flag => setting(body, name, &Type::Bool).map(drop),
            Self::Text => setting(body, name, &Type::String).map(drop),
            Self::Name => match setting(body, name, &Type::String)? {
                Some(Value::String(text)) if !is_identifier(&text) => {
                    refuse(at, format!("`{name}` needs a name of letters, digits, `_` and `-`, not {}", quoted(&text)))
                }
                _ => Ok(()),
            },
            // Null leaves the constraint out.
            Self::Versions if argument.value.expr.literal().is_some_and(Value::is_null) => Ok(()),
            Self::Versions => match setting(body, name, &Type::String)? {
                Some(Value::String(text)) if VersionConstraint::parse(&text).is_none() => {
                    refuse(at, format!("`{name}` needs a constraint such as \">= 1.2, < 2.0\", not {}", quoted(&text)))
                }
                _ => Ok(()),
            },
            Self::Keyword(words) if words.iter().any(|word| is_word(&argument.value, word)) => Ok(()),
            Self::Keyword(words) => refuse(at, format!("`{name}` takes `{}`", words.join("` or `"))),
            Self::RefusedInRoot(_) if !place.is_root || place.is_override => Ok(()),
            Self::Refused(reason) | Self::RefusedInRoot(reason) => {
                refuse(argument.name_span(), format!("`{name}` is not allowed here: {reason}"))
            }
            Self::Only(dialect, form) if *dialect == place.module.dialect => form.check(argument, body, place),
            Self::Only(..) => Ok(()),
            Self::By(rule) => rule(&argument.value),
        }
    }
}
