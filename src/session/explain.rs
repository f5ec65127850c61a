//! `:explain`: the conversions that the real evaluation made, in words.

use std::sync::Arc;

use foldhash::HashMap;

use super::console::Console;
use super::layout::wrapped;
use super::reply::Reply;
use crate::diagnostic::{Errors, Range, Source, Span};
use crate::eval::trace::{Cause, Event, Purpose};
use crate::options::Format;
use crate::resolve::Place;
use crate::secrecy;
use crate::value::convert::Change;
use crate::value::{Type, Value, shortened};

/// Of the changes that one piece of source made by one rule, how many are spelt out.
const MOST_ALIKE: usize = 3;

/// All that happened at one piece of source for one reason.
struct Finding {
    span: Option<Span>,
    is_quotable: bool,
    reason: String,
    /// For each rule, the first few changes that it made, and how many others.
    rules: Vec<(&'static str, Vec<String>, usize)>,
}

type Spot = (*const Source, Range);

#[derive(Default)]
struct Findings {
    all: Vec<Finding>,
    positions: HashMap<(Option<Spot>, String), usize>,
}

pub fn explain(console: &mut Console, argument: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let (formula, traced) = (console.question(argument)?, console.evaluation.traced());
    let place = Place::find(&traced, console.scope())?;
    let first_event = traced.trace().map_or(0, |trace| trace.len());
    let value = console.frame(&place, &traced).evaluate(&formula)?;
    if reply.format == Format::Raw {
        reply.format = Format::Console;
    }
    reply.add_value(&value, &formula)?;
    let mut findings = Findings::default();
    findings.gather(&traced.trace().map(|trace| trace.split_off(first_event)).unwrap_or_default());
    if findings.all.is_empty() {
        return reply.say("Nothing was converted.".to_owned());
    }
    reply.say(findings.all.iter().map(|finding| finding.text(argument)).collect::<Vec<_>>().join("\n"))
}

impl Findings {
    fn gather(&mut self, events: &[Event]) {
        for secrecy::Shown { event, is_quotable } in &secrecy::shown(events) {
            match event {
                Event::Named(_) | Event::Secret(_) => {}
                Event::Converted { span, cause, to, changes } => {
                    let finding = self.at(span.as_ref(), *is_quotable, reason(cause, to));
                    changes.iter().for_each(|change| finding.add(rule(change), || change_line(change)));
                }
                Event::UnlikeTypes { span, symbol, operands: [a, b] } => {
                    let finding = self.at(
                        Some(span),
                        *is_quotable,
                        format!("`{symbol}` is {} because the types differ", *symbol == "!="),
                    );
                    let rule = "A comparison never converts: values of different types are unequal.";
                    finding.add(rule, || format!("{} against {}", shown(a), shown(b)));
                }
            }
        }
    }

    fn at(&mut self, span: Option<&Span>, is_quotable: bool, reason: String) -> &mut Finding {
        let key = (span.map(|span| (Arc::as_ptr(&span.source), span.range)), reason.clone());
        let position = *self.positions.entry(key).or_insert(self.all.len());
        if position == self.all.len() {
            self.all.push(Finding { span: span.cloned(), is_quotable, reason, rules: Vec::new() });
        }
        self.all[position].is_quotable &= is_quotable;
        &mut self.all[position]
    }
}

impl Finding {
    fn add(&mut self, rule: &'static str, line: impl FnOnce() -> String) {
        let position = self.rules.iter().position(|known| known.0 == rule).unwrap_or(self.rules.len());
        if position == self.rules.len() {
            self.rules.push((rule, Vec::new(), 0));
        }
        let (_, lines, others) = &mut self.rules[position];
        match (lines.len() < MOST_ALIKE).then(line).filter(|line| !lines.contains(line)) {
            Some(line) => lines.push(line),
            None => *others += 1,
        }
    }

    fn text(&self, question: &Span) -> String {
        let place = self.span.as_ref().map_or(String::new(), |span| {
            let source = span
                .public_text()
                .filter(|_| self.is_quotable)
                .map(|text| shortened(text.split_whitespace().collect::<Vec<_>>().join(" "), 50));
            let source = source.map_or("a sensitive value".to_owned(), |text| format!("`{text}`"));
            match &span.source {
                entry if Arc::ptr_eq(entry, &question.source) => source,
                entry if entry.name.starts_with('<') => format!("{source} (session)"),
                _ => format!("{source} ({})", span.location()),
            }
        });
        let heading = wrapped(&format!("At {place}, {}:", self.reason), "");
        let mut lines = match heading.contains('\n') {
            true => vec![format!("At {place},"), wrapped(&format!("{}:", self.reason), "")],
            false => vec![heading],
        };
        for (rule, changes, others) in &self.rules {
            lines.extend(changes.iter().map(|change| format!("  {change}")));
            lines.extend((*others > 0).then(|| format!("  … and {others} more like it")));
            lines.push(wrapped(rule, "    "));
        }
        lines.join("\n")
    }
}

fn reason(cause: &Cause, to: &Type) -> String {
    let wanted = to.phrase();
    match cause {
        Cause::Declared(subject) => format!("{subject} needs {wanted}"),
        Cause::Language(Purpose::Branch) => format!("the two results of `?:` must share a type, here {wanted}"),
        Cause::Language(purpose) => format!("{purpose} needs {wanted}"),
    }
}

/// A value and its type. The names in a sensitive object are part of the secret.
fn shown(value: &Value) -> String {
    let ty = value.ty();
    let full = Some(ty.to_string()).filter(|full| full.len() <= 28 && !(value.is_marked() && full.contains("object")));
    format!("{} ({})", value.literal_within(26), full.unwrap_or_else(|| ty.keyword().to_owned()))
}

fn change_line(Change { path, before, after }: &Change) -> String {
    let [before, after] =
        [(before, "absent"), (after, "dropped")].map(|(side, none)| side.as_ref().map_or(none.to_owned(), shown));
    format!("{path}{}{before} → {after}", if path.is_empty() { "" } else { ": " })
}

fn rule(Change { before, after, .. }: &Change) -> &'static str {
    let (Some(before), Some(after)) = (before, after) else {
        return match after {
            None => "An object keeps only the attributes that its type names.",
            Some(after) if after.is_null() => "An optional attribute with no default becomes null.",
            Some(_) => "An optional attribute that is absent or null takes its default.",
        };
    };
    match (before.ty(), after.ty()) {
        _ if before.is_null() && !after.is_null() => "An optional attribute that is absent or null takes its default.",
        _ if before.is_null() => "Null stays null, and takes the type that is needed.",
        _ if !before.is_known() => "An unknown takes the type that is needed; its value is checked once known.",
        (Type::Number, _) => "A number becomes the string of its digits.",
        (Type::Bool, _) => "A bool becomes the string \"true\" or \"false\".",
        (Type::String, Type::Number) => "A string becomes a number if it spells one.",
        (Type::String, _) => "The strings \"true\" and \"1\" become true; \"false\" and \"0\", false.",
        (from, to) if from.keyword() == to.keyword() => "An empty collection takes the element type that is needed.",
        (_, Type::Set(_)) => "A set has one element type, no order and no repeats.",
        (Type::Set(_), _) => "A set becomes a list in sorted order.",
        (_, Type::List(_)) => "A tuple becomes a list when all its elements can take one type.",
        (_, Type::Map(_)) => "An object becomes a map when all its values can take one type.",
        _ => "A map becomes an object when it has each required attribute.",
    }
}
