//! What is typed at the prompt, or read from a script.

use std::sync::Arc;

use super::broken::{gives_a_secret_variable, is_suspect};
use super::comparisons::{Comparisons, in_comparisons, spells};
use super::declarations::in_blocks;
use super::marking::MARKING_ARGUMENTS;
use super::names::{Names, Verdict};
use super::words::{sets_telling_name, switches_on, words};
use crate::diagnostic::{Range, Source};
use crate::syntax::{Entry, Formula, parse_entry, parse_expression};
use crate::value::text::continues_identifier;

/// Goes through an entry that is about to run.
pub fn in_entry(entry: &Entry, source: &Arc<Source>, names: &Names, comparisons: &Comparisons) {
    match entry {
        Entry::Variable { name, .. } if names.secrets.holds(name) => source.whole().conceal(),
        Entry::Blocks(body) => in_blocks(body.blocks.iter(), names.secrets, false),
        _ => {}
    }
    match entry {
        // Its answer quotes nothing.
        Entry::Expression(_) => {}
        Entry::Command { .. } => review(entry, names, comparisons),
        _ => comparisons.watch(formulas(entry)),
    }
}

/// Goes through an entry whose errors are about to be shown.
pub fn in_failed_entry(source: &Arc<Source>, names: &Names, comparisons: &Comparisons) {
    match parse_entry(source) {
        Ok(entry) if !formulas(&entry).is_empty() => review(&entry, names, comparisons),
        _ => {
            in_broken_entry(source, names);
            comparisons.review(names);
        }
    }
}

/// Whether an entry that has run must stay out of the history.
pub fn may_spell_a_secret(source: &Arc<Source>, names: &Names) -> bool {
    let (text, entry) = (source.text.as_str(), parse_entry(source));
    let formulas = entry.as_ref().map(formulas).unwrap_or_default();
    let sets_secret = match &entry {
        Ok(Entry::Variable { span, .. }) => names_a_secret(span.text(), names),
        Ok(Entry::Assignment { target, .. }) => sets_telling_name(text) || may_be_secret(target, names),
        Ok(Entry::Blocks(_)) => sets_telling_name(text),
        _ => false,
    };
    if formulas.is_empty() && has_literal(text) {
        in_broken_entry(source, names);
    }
    let puts_text_beside_secret = |formula: &Formula| spells(&formula.expr, false) && may_be_secret(formula, names);
    source.has_secrets()
        || sets_secret
        || MARKING_ARGUMENTS.iter().any(|argument| switches_on(text, argument))
        || words(text).any(|(word, rest)| word == "sensitive" && rest.starts_with(['(', '/', '#']))
        || gives_a_secret_variable(text, names.secrets)
        || formulas
            .iter()
            .any(|formula| in_comparisons(formula, names) != Verdict::Plain || puts_text_beside_secret(formula))
}

fn review(entry: &Entry, names: &Names, comparisons: &Comparisons) {
    for formula in formulas(entry) {
        in_comparisons(&formula, names);
    }
    comparisons.review(names);
}

/// Every expression that is written in an entry.
fn formulas(entry: &Entry) -> Vec<Formula> {
    match entry {
        Entry::Empty => Vec::new(),
        Entry::Expression(formula) | Entry::Local { formula, .. } | Entry::Assignment { formula, .. } => {
            vec![formula.clone()]
        }
        Entry::Variable { value, .. } => value.iter().cloned().collect(),
        Entry::Blocks(body) => body.all_arguments().into_iter().map(|argument| argument.value.clone()).collect(),
        Entry::Command { argument, .. } => {
            parse_expression(&argument.source.span(argument.range.to(argument.source.whole().range)))
                .into_iter()
                .collect()
        }
    }
}

fn in_broken_entry(source: &Arc<Source>, names: &Names) {
    let text = source.text.as_str();
    if is_suspect(text, names.secrets) || (has_literal(text) && names_a_secret(text, names)) {
        source.whole().conceal();
    }
    // A mistake can end a block early, before the line that says it is sensitive.
    let is_cut_short = text.trim_start().starts_with("variable") && !text.trim_end().ends_with('}');
    if let Some(start) = text.find("default").filter(|_| is_cut_short) {
        source.span(Range::new(start, text.len())).conceal();
    }
}

fn has_literal(text: &str) -> bool {
    text.contains(['"', '\'', '=']) || text.contains("<<")
}

fn names_a_secret(text: &str, names: &Names) -> bool {
    let dotted = text.split(|c| c != '.' && !continues_identifier(c)).filter(|word| word.contains('.'));
    let mut addresses = dotted.filter_map(|word| parse_expression(&Source::new("", word).whole()).ok());
    addresses.any(|address| may_be_secret(&address, names))
}

fn may_be_secret(formula: &Formula, names: &Names) -> bool {
    names.judge(formula.expr.references(), formula) != Verdict::Plain
}
