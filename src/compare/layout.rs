//! Leaves and changes as lines for people.

use similar::{ChangeTag, TextDiff};
use unicode_width::UnicodeWidthStr;

use super::changes::{Change, Lone};
use super::difference::{Difference, Nature, Place};
use super::leaves::{push_index, push_key};
use super::notation::{as_text, written, written_in_full};
use super::renames::Rename;
use super::sources::{MOST_SOURCES, Sources};
use crate::limits;
use crate::value::Value;

/// What does not fit goes on lines of its own. Nothing is cut, and a pipe gets what a terminal does.
const WIDTH: usize = 80;

pub struct Line {
    /// `+`, `-`, `~`, `?`, `>`, or a space for a remark.
    pub sign: char,
    pub text: String,
}

pub fn dump_line(path: &str, leaf: &Value, sources: &mut Sources) -> String {
    let sources = sources.of(leaf);
    if sources.is_empty() {
        return format!(
            "{path} = {}",
            if leaf.has_failed() || leaf.is_marked() { written(leaf) } else { leaf.literal() }
        );
    }
    let more = if sources.len() > MOST_SOURCES { ", …" } else { "" };
    format!("{path} = (known after apply, from {}{more})", sources[..sources.len().min(MOST_SOURCES)].join(", "))
}

pub fn change_lines(change: &Change) -> Vec<Line> {
    let remark = |text: String| Line { sign: ' ', text };
    let instance = |sign: char, Lone { address, is_any_instance }: &Lone| match is_any_instance {
        true => beside(sign, &address.to_string(), "   ", "(its instances are unknown)"),
        false => vec![signed(sign, 0, &address.to_string())],
    };
    match change {
        Change::Added(added) => instance('+', added),
        Change::Removed(removed) => instance('-', removed),
        Change::Moved { from, to } => beside('>', &from.to_string(), " ", &format!("moved to {to}")),
        Change::Changed(_, difference) => difference_lines(difference),
        Change::Alike(Rename { from, to }) => {
            let comment = "# These two are alike. To keep the object rather than replace it, add:";
            let lines = ["", comment, "moved {", &format!("  from = {from}"), &format!("  to   = {to}"), "}"];
            lines.map(|text| remark(text.to_owned())).into()
        }
    }
}

fn signed(sign: char, indent: usize, text: &str) -> Line {
    Line { sign, text: format!("{:indent$}{sign} {text}", "") }
}

/// The subject and what is said of it, on one line if they fit.
fn beside(sign: char, subject: &str, gap: &str, said: &str) -> Vec<Line> {
    let line = signed(sign, 0, &format!("{subject}{gap}{said}"));
    if line.text.width() <= WIDTH {
        return vec![line];
    }
    vec![signed(sign, 0, subject), Line { sign, text: format!("    {said}") }]
}

fn difference_lines(Difference { place: Place { path, within }, old, new, nature }: &Difference) -> Vec<Line> {
    let subject = &within.as_ref().map_or_else(|| path.clone(), |within| format!("{path}, in {within}"));
    let (old, new) = match (old, new) {
        (Some(old), Some(new)) => (old, new),
        (Some(only), None) => return lone('-', subject, only),
        (None, only) => return only.iter().flat_map(|only| lone('+', subject, only)).collect(),
    };
    let say = |said: &str| beside('~', subject, "   ", said);
    let texts = match nature {
        Nature::NowSecret => return say("(the same value, now sensitive)"),
        Nature::NoLongerSecret => return say("(the same value, no longer sensitive)"),
        Nature::JsonLayout => return say("(the same JSON, written differently)"),
        _ if new.is_marked() => return say(&format!("{} changes", written(new))),
        Nature::Type => [old.ty().to_string(), new.ty().to_string()],
        Nature::Doubt => return doubt_lines(subject, old, new),
        Nature::Value => [written(old), written(new)],
    };
    let prose = as_text(old)
        .zip(as_text(new))
        .filter(|(old, new)| old.trim_end().contains('\n') || new.trim_end().contains('\n'));
    let pair = format!("{} → {}", texts[0], texts[1]);
    let details = match prose {
        Some((old, new)) if old != new => changed_lines(&old, &new),
        _ if pair.width() + 4 <= WIDTH => return say(&pair),
        _ if *nature == Nature::Type => vec![signed('-', 4, &texts[0]), signed('+', 4, &texts[1])],
        _ => spread('-', old).into_iter().chain(spread('+', new)).collect(),
    };
    [signed('~', 0, subject)].into_iter().chain(details).collect()
}

fn doubt_lines(subject: &str, old: &Value, new: &Value) -> Vec<Line> {
    let (mut lines, [old, new]) = (beside('?', subject, "   ", "may differ"), [old, new].map(written_in_full));
    lines.extend(if old == new {
        vec![signed(' ', 2, &new)]
    } else {
        vec![signed('-', 4, &old), signed('+', 4, &new)]
    });
    lines
}

/// An argument or element that only one side has.
fn lone(sign: char, subject: &str, value: &Value) -> Vec<Line> {
    let line = signed(sign, 0, &format!("{subject}   {}", written(value)));
    if line.text.width() <= WIDTH {
        return vec![line];
    }
    [signed(sign, 0, subject)].into_iter().chain(spread(sign, value)).collect()
}

/// A value on lines of its own: one if it fits, or else one for each part or each line of text.
fn spread(sign: char, value: &Value) -> Vec<Line> {
    let whole = signed(sign, 4, &written(value));
    match as_text(value) {
        _ if whole.text.width() <= WIDTH => vec![whole],
        Some(text) if text.trim_end().contains('\n') => text.lines().map(|line| signed(sign, 4, line)).collect(),
        _ if value.children().next().is_none() => vec![whole],
        _ => parts(sign, "", value),
    }
}

/// A line for each part of a collection, taken apart only as far as is needed to fit.
fn parts(sign: char, path: &str, collection: &Value) -> Vec<Line> {
    let lines = collection.children().enumerate().flat_map(|(position, child)| {
        let mut path = path.to_owned();
        match collection.entries() {
            Some(entries) => push_key(&mut path, &entries[position].0),
            None => push_index(&mut path, position),
        }
        let line = signed(sign, 4, &format!("{} = {}", path.trim_start_matches('.'), written(child)));
        let is_done = line.text.width() <= WIDTH || child.children().next().is_none();
        if is_done { vec![line] } else { limits::with_stack(|| parts(sign, &path, child)) }
    });
    lines.collect()
}

/// The lines of a text that differ, each run with a line around it.
fn changed_lines(old: &str, new: &str) -> Vec<Line> {
    let (diff, mut lines) = (TextDiff::from_lines(old, new), Vec::new());
    for (position, group) in diff.grouped_ops(1).iter().enumerate() {
        lines.extend((position > 0).then(|| signed(' ', 4, "…")));
        for change in group.iter().flat_map(|run| diff.iter_changes(run)) {
            let sign = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            let text = change.value().strip_suffix('\n').unwrap_or(change.value()).replace('\r', "\\r");
            let is_unended = change.missing_newline() && old.ends_with('\n') != new.ends_with('\n');
            lines.push(signed(sign, 4, &format!("{text}{}", if is_unended { "   (no line end)" } else { "" })));
        }
    }
    lines
}
