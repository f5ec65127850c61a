//! Entries such as `aws_db_instance.main.password = "…"`.

use super::arguments::holds_secret;
use crate::config::{Declaration, Module};
use crate::objects::Schema;
use crate::syntax::Formula;
use crate::value::Value;

/// `attribute` is `None` if the formula gives several. The target has a schema, a module or neither.
pub fn in_assignment(formula: &Formula, attribute: Option<&str>, schema: Option<&Schema>, module: Option<&Module>) {
    // An unknown name may be that of a secret attribute, misspelt.
    let by_schema =
        |schema: &Schema| attribute.and_then(|name| schema.fields.get(name)).map_or(schema.has_sensitive, holds_secret);
    let by_module = |module: &Module| {
        let outputs = || {
            module.declarations.iter().filter_map(|(address, declaration)| match declaration {
                Declaration::Output(output) => Some((address.name.as_str(), !output.marks.is_empty())),
                _ => None,
            })
        };
        let named = outputs().find(|(name, _)| Some(*name) == attribute);
        named.map_or_else(|| outputs().any(|output| output.1), |output| output.1)
    };
    if schema.is_some_and(by_schema) || module.is_some_and(by_module) {
        formula.span().conceal();
    }
}

/// What takes the place of a secret is one too.
pub fn in_replacement(formula: &Formula, replaced: &Value) {
    if replaced.contains_marks() {
        formula.span().conceal();
    }
}
