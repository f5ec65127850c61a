//! What may follow part of an assignment's target, which need not be anything that an expression can read.

use std::collections::BTreeSet;

use crate::config::{Address, Category, Declaration, Module};
use crate::diagnostic::Source;
use crate::resolve::Target;
use crate::session::console::Console;
use crate::syntax::parse_expression;
use crate::value::Text;

/// The next part of each target that starts with `written` and a dot, with its own dot if more must follow.
pub fn settable_after(console: &Console, written: &str) -> Option<BTreeSet<String>> {
    let find = |text: &str| {
        let formula = parse_expression(&Source::new("<completion>", text).whole()).ok()?;
        Target::find(&console.evaluation, &console.place().ok()?.instance, &formula)
            .ok()
            .filter(|found| found.path.is_empty())
    };
    // The start of an address in a module is at most two words: `module.m.data.aws_ami`.
    let cuts = std::iter::once(written.len()).chain(written.rmatch_indices('.').take(2).map(|(at, _)| at));
    let (target, rest) = cuts.filter_map(|cut| Some((find(&written[..cut])?, &written[cut..]))).next()?;
    if let Some(module) = &target.module {
        return Some(in_module(module, &format!("{rest}.")));
    }
    let Declaration::Resource(block) = &target.declaration else { return None };
    let by_schema = target.schema.iter().flat_map(|schema| schema.fields.keys());
    let names = by_schema.chain(block.content.arguments.iter().map(|argument| &argument.name));
    rest.is_empty().then(|| names.map(Text::to_string).collect())
}

fn in_module(module: &Module, prefix: &str) -> BTreeSet<String> {
    let name = |address: &Address| match address.category {
        Category::Variable => None,
        Category::Output => Some(format!(".{}", address.name)),
        _ => Some(format!(".{address}")),
    };
    let next_part = |name: String| Some(name.strip_prefix(prefix)?.split_inclusive('.').next()?.to_owned());
    module.declarations.keys().filter_map(name).filter_map(next_part).collect()
}
