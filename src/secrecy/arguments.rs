//! The arguments that a called module or a provider's schema marks.

use std::cell::LazyCell;

use super::marking::{MARKING_ARGUMENTS, names_a_value};
use super::secrets::Secrets;
use crate::config::{Module, Repeatable, Repetition};
use crate::objects::{Field, Schema};
use crate::syntax::{Body, Formula};
use crate::value::Text;

pub fn in_module_call(call: &Repeatable, module: &Module) {
    // An unknown name may be that of a secret variable, misspelt.
    let may_be_misspelt = LazyCell::new(|| module.variables().any(|variable| variable.is_secret()));
    in_inputs(call, |name| module.variable(name).map_or_else(|| *may_be_misspelt, |variable| variable.is_secret()));
}

/// The module's files are broken, so it goes by what is known of them.
pub fn in_call_of_broken_module(call: &Repeatable, secrets: &Secrets) {
    in_inputs(call, |name| secrets.holds(name));
}

fn in_inputs(call: &Repeatable, is_secret: impl Fn(&Text) -> bool) {
    let inputs = call.content.arguments.iter().filter(|input| is_secret(&input.name));
    let secret: Vec<&Formula> = inputs.map(|input| &input.value).collect();
    secret.iter().filter(|value| !names_a_value(&value.expr)).for_each(|value| value.span().conceal());
    in_for_each(call, &secret);
}

pub fn in_resource(block: &Repeatable, schema: &Schema) {
    let mut secret = Vec::new();
    gather(&block.content, schema, &mut secret);
    secret.iter().for_each(|value| value.span().conceal());
    in_for_each(block, &secret);
}

/// The values of a mock, of which one is for this field. `None`: no schema has been asked yet.
pub fn in_mock(values: &Formula, field: Option<&Field>) {
    let span = values.span();
    if field.is_some_and(holds_secret) || MARKING_ARGUMENTS.iter().any(|word| span.text().contains(word)) {
        span.conceal();
    }
}

pub(super) fn holds_secret(field: &Field) -> bool {
    field.is_sensitive || field.is_write_only || field.nested.iter().any(|nested| nested.schema.has_sensitive)
}

fn gather<'b>(body: &'b Body, schema: &Schema, secret: &mut Vec<&'b Formula>) {
    for argument in &body.arguments {
        if schema.fields.get(&argument.name).map_or(schema.has_sensitive, holds_secret) {
            secret.push(&argument.value);
        }
    }
    for block in &body.blocks {
        let (kind, earlier) = (block.generated_kind(), secret.len());
        let is_dynamic = block.kind == "dynamic";
        let content = block.body.blocks_of("content").next().filter(|_| is_dynamic).unwrap_or(block);
        match schema.fields.get(kind) {
            Some(field)
                if !field.is_sensitive
                    && let Some(nested) = field.objects() =>
            {
                gather(&content.body, &nested.schema, secret)
            }
            field if field.map_or(schema.has_sensitive, holds_secret) => {
                secret.extend(content.body.all_arguments().into_iter().map(|argument| &argument.value))
            }
            _ => {}
        }
        let iterator = block.body.formula("iterator").and_then(|formula| formula.expr.name()).unwrap_or(kind);
        if is_dynamic && reads_element(&secret[earlier..], iterator) {
            secret.extend(block.body.formula("for_each"));
        }
    }
}

/// A collection reaches a secret argument through `each.value`.
fn in_for_each(block: &Repeatable, secret: &[&Formula]) {
    if let Repetition::ForEach(collection) = &block.repetition
        && reads_element(secret, "each")
    {
        collection.span().conceal();
    }
}

fn reads_element(formulas: &[&Formula], iterator: &str) -> bool {
    let mut references = formulas.iter().flat_map(|formula| formula.expr.references());
    references.any(|found| found.root == iterator && found.part(0).is_none_or(|part| part != "key"))
}
