//! `:why`: from an unknown or sensitive answer back to its sources.

use std::rc::Rc;
use std::sync::Arc;

use super::console::Console;
use super::layout::wrapped;
use super::needs;
use super::reply::Reply;
use crate::diagnostic::{Errors, Span};
use crate::value::{Origin, Reason, Trait};

const MOST_SOURCES: usize = 12;
const MOST_STOPS: usize = 10;

pub fn why(console: &mut Console, argument: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let (formula, traced) = (console.question(argument)?, console.evaluation.traced());
    let value = console.evaluate_in(&traced, &formula)?;
    let marks = value.deep_marks();
    let mut lines = Vec::new();
    for (which, adjective, is_whole) in
        [(Trait::Unknown, "unknown", !value.is_known()), (Trait::Marked, marks.adjective(), value.is_marked())]
    {
        if !value.has_trait(which) || (which == Trait::Marked && !marks.sensitive && !marks.ephemeral) {
            continue;
        }
        lines.push(format!("{} is {adjective}, because:", if is_whole { "The answer" } else { "Part of the answer" }));
        let mut sources = value.origins(which).sources();
        sources.sort_by(|a, b| a[0].name.cmp(&b[0].name));
        lines.extend(sources.iter().take(MOST_SOURCES).flat_map(|way| describe(way, argument)));
        lines.extend(sources.is_empty().then(|| "  an earlier answer was; ask about its expression".to_owned()));
        lines.extend((sources.len() > MOST_SOURCES).then(|| format!("  … and {} more", sources.len() - MOST_SOURCES)));
    }
    let to_paste = if value.is_wholly_known() { Vec::new() } else { needs::lines_to_paste(console, &formula)? };
    if !to_paste.is_empty() {
        lines.push(format!("To give {} a value:", if to_paste.len() == 1 { "it" } else { "each" }));
        lines.extend(to_paste.iter().take(MOST_SOURCES).map(|line| format!("  {line}")));
    }
    reply.say(if lines.is_empty() { "The answer is known, and not sensitive.".to_owned() } else { lines.join("\n") })
}

/// A source, the named values that carry it to the answer, and what to do about it.
fn describe(way: &[Rc<Origin>], question: &Span) -> Vec<String> {
    let name = |origin: &Origin| match origin.span.as_ref().filter(|span| !Arc::ptr_eq(&span.source, &question.source))
    {
        Some(span) if span.source.name.starts_with('<') => format!("{} (session)", origin.name),
        Some(span) => format!("{} ({})", origin.name, span.location()),
        None => origin.name.clone(),
    };
    let source = &way[0];
    let (reason, remedy) = (source.reason_text(), source.reason.as_ref().and_then(Reason::remedy));
    let mut lines = vec![wrapped(&format!("{} {reason}", name(source)), "  ")];
    let stops: Vec<&Rc<Origin>> = way[1..].iter().skip_while(|stop| stop.name == source.name).collect();
    for (position, stop) in stops.iter().enumerate() {
        if position < MOST_STOPS || position + 1 == stops.len() {
            lines.push(format!("    → {}", name(stop)));
        } else if position == MOST_STOPS {
            lines.push(format!("    → … {} more", stops.len() - MOST_STOPS - 1));
        }
    }
    lines.extend(remedy.map(|remedy| wrapped(&format!("help: {remedy}"), "    ")));
    lines
}
