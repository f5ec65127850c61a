//! The `source` and `version` of a module call, where they are written out.

use super::rules::Place;
use crate::config::source::ModuleSource;
use crate::config::version::VersionConstraint;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::Block;
use crate::validate::written::Outcome;
use crate::value::text::quoted;

pub fn check(call: &Block, _: Place) -> Outcome {
    let [source, version] = ["source", "version"].map(|name| {
        call.body.formula(name).and_then(|formula| Some((formula.expr.literal()?.as_str()?, formula.span())))
    });
    let refuse = |summary: String, at| Err(Diagnostic::error(Code::ModuleSource, summary).at(at).into());
    match (source.map(|(text, at)| (ModuleSource::parse(text), text, at)), version) {
        (Some((None, text, at)), _) => refuse(format!("{} is not a module's source", quoted(text)), at),
        (Some((Some(ModuleSource::Remote { .. }), ..)), Some((_, at))) => {
            refuse("only a module from a registry has a `version`".to_owned(), at)
        }
        (_, Some((text, at))) if VersionConstraint::parse(text).is_none() => {
            refuse(format!("`version` needs a constraint such as \">= 1.2, < 2.0\", not {}", quoted(text)), at)
        }
        _ => Ok(()),
    }
}
