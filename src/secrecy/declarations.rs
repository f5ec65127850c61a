//! The text that supplies a secret variable or output.

use foldhash::HashMap;

use super::broken::in_broken_module;
use super::marking::{MARKING_ARGUMENTS, names_a_value};
use super::secrets::Secrets;
use crate::config::Variable;
use crate::diagnostic::Span;
use crate::syntax::{Argument, Block};
use crate::value::Value;

/// Goes through a module's blocks, overrides last, before anything in them is evaluated. `mistakes` are where its
/// other files stop parsing.
pub fn in_module<'b>(blocks: impl Iterator<Item = &'b Block>, mistakes: &[Span], secrets: &Secrets) {
    in_blocks(blocks, secrets, true);
    in_broken_module(mistakes, secrets);
}

pub(super) fn in_blocks<'b>(blocks: impl Iterator<Item = &'b Block>, secrets: &Secrets, is_from_file: bool) {
    let mut declarations: HashMap<(&str, &str), Vec<&Block>> = HashMap::default();
    for block in blocks {
        match (block.kind.as_str(), block.labels.first()) {
            (kind @ ("variable" | "output"), Some(name)) => declarations.entry((kind, name)).or_default().push(block),
            ("terraform", _) => block.body.blocks_of("encryption").for_each(in_encryption),
            ("module", _) => on_the_header_line(block),
            _ => {}
        }
    }
    for ((kind, name), layers) in declarations {
        let settings = |flag: &'static str| {
            let given = layers.iter().filter_map(move |block| block.body.formula(flag));
            given.map(|setting| setting.expr.literal() != Some(&Value::Bool(false)))
        };
        let last = MARKING_ARGUMENTS.map(|flag| settings(flag).next_back());
        let has_been_secret = kind == "variable" && secrets.holds(name) && last[0] != Some(false);
        if has_been_secret || MARKING_ARGUMENTS.into_iter().flat_map(settings).any(|is_on| is_on) {
            let arguments = layers.iter().flat_map(|block| &block.body.arguments);
            arguments.filter(|argument| supplies(kind, argument)).for_each(|argument| argument.value.span().conceal());
        }
        if kind == "variable" && is_from_file {
            secrets.learn_from_file(name, last.map(|is_on| is_on == Some(true)));
        }
    }
}

/// Whether an argument of a secret declaration may spell out its value. An unknown one may be a misspelt `default`.
fn supplies(kind: &str, Argument { name, value, .. }: &Argument) -> bool {
    match name.as_str() {
        "description" | "sensitive" | "ephemeral" | "nullable" | "const" | "deprecated" | "depends_on" => false,
        "type" => value.expr.calls().iter().any(|call| call.name == "optional" && call.arguments.len() > 1),
        "value" if kind == "output" => !names_a_value(&value.expr),
        _ => true,
    }
}

/// OpenTofu's key providers take passphrases and tokens.
fn in_encryption(encryption: &Block) {
    let settings = encryption.body.blocks_of("key_provider").flat_map(|provider| provider.body.all_arguments());
    settings.filter(|setting| !names_a_value(&setting.value.expr)).for_each(|setting| setting.value.span().conceal());
}

/// Any error on such a line, as in minified JSON, may come before the module says which of its inputs are secret.
fn on_the_header_line(call: &Block) {
    let inputs = call.body.arguments.iter().filter(|input| !matches!(input.name.as_str(), "source" | "version"));
    let on_the_line = inputs.map(|input| &input.value).filter(|input| input.span().line() == call.header.line());
    on_the_line.filter(|input| !names_a_value(&input.expr)).for_each(|input| input.span().conceal());
}

/// All that flags, files, the environment or the prompt have given a variable.
pub fn in_supplies(variable: &Variable, supplies: impl Iterator<Item = Span>) {
    if variable.is_secret() {
        supplies.for_each(|span| span.conceal());
    }
}
