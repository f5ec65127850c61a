//! Which entries must stay out of the history file.

use super::console::Console;
use std::sync::Arc;

use crate::config::Variable;
use crate::diagnostic::{Range, Source};
use crate::value::text::continues_identifier;

/// Whether an entry that has been run may spell out a secret. It goes by the text too, as the
/// entry may have failed before anything in it was concealed.
pub fn may_hold_secret(console: &Console, entry: &Source) -> bool {
    let text = entry.text.as_str();
    let is_marking = |word| {
        let is_switched_off = |rest: &str| rest.trim_start().starts_with("false");
        after_word(text, word).any(|rest| match rest.strip_prefix('=') {
            Some(value) => !is_switched_off(value),
            None => rest.starts_with(['(', ':', '/', '#']),
        })
    };
    let is_given_value = |variable: &std::rc::Rc<Variable>| {
        variable.is_secret() && after_word(text, &variable.name).any(|rest| rest.starts_with(['=', '!', ':']))
    };
    let scoped = console.scope().and_then(|_| Some(console.place().ok()?.instance.module()));
    // While the folder cannot be read, any variable may be a sensitive one.
    let is_in_doubt =
        console.evaluation.inputs.configuration.fault.is_some() && text.contains("var") && text.contains('=');
    entry.has_secrets()
        || is_in_doubt
        || sets_secret_variable(console, text)
        || ["sensitive", "ephemeral"].into_iter().any(is_marking)
        || console
            .root_module()
            .variables()
            .chain(scoped.iter().flat_map(|module| module.variables()))
            .any(is_given_value)
}

/// What follows each use of a whole word, past blank space and the end of a `["word"]`.
fn after_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    let sides = text.match_indices(word).map(move |(at, _)| (&text[..at], &text[at + word.len()..]));
    sides
        .filter(|(before, rest)| !before.ends_with(continues_identifier) && !rest.starts_with(continues_identifier))
        .map(|(_, rest)| rest.trim_start_matches(['"', ']']).trim_start())
}

/// Judged by the text alone, as an entry that does not parse may spell out a secret too.
pub fn sets_secret_variable(console: &Console, text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix("var.") else { return false };
    let (name, rest) = rest.split_at(rest.find(|c| !continues_identifier(c)).unwrap_or(rest.len()));
    let rest = rest.trim_start();
    let is_assignment =
        rest.starts_with(':') || (rest.contains('=') && !rest.starts_with("==") && rest.starts_with(['=', '.', '[']));
    is_assignment && console.root_module().variable(&name.into()).is_some_and(|variable| variable.is_secret())
}

pub fn conceal_broken_entry(source: &Arc<Source>) {
    if crate::secrecy::is_suspect(&source.text, &Default::default()) {
        source.whole().conceal();
    }
    // A mistake can end a block early, before the line that says it is sensitive.
    let is_cut_short = source.text.trim_start().starts_with("variable") && !source.text.trim_end().ends_with('}');
    if let Some(start) = source.text.find("default").filter(|_| is_cut_short) {
        source.span(Range::new(start, source.text.len())).conceal();
    }
}
