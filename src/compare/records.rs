//! Leaves and changes as lines of JSON.

use serde::Serialize;
use serde_json::value::RawValue;

use super::changes::{Change, Lone};
use super::difference::{Difference, Nature};
use super::notation::{written, written_in_full};
use super::renames::Rename;
use super::sources::{MOST_SOURCES, Sources};
use crate::value::json::{Escapes, encode};
use crate::value::{Text, Value};

/// A value or, where JSON cannot hold it, what can be said of it.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Content {
    Value(Box<RawValue>),
    Sensitive(bool),
    Error(bool),
    Sources(Vec<Text>),
    Expression(String),
}

#[derive(Serialize)]
struct Leaf<'a> {
    path: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unknown: bool,
    #[serde(flatten)]
    content: Content,
}

#[derive(Default, Serialize)]
struct Record<'a> {
    change: &'static str,
    address: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unknown_instances: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    old: Option<Content>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<Content>,
}

fn content(value: &Value, write: fn(&Value) -> String) -> Content {
    let (text, gaps) = encode(value, Escapes::Minimal);
    match RawValue::from_string(text) {
        _ if value.is_marked() => Content::Sensitive(true),
        _ if value.has_failed() => Content::Error(true),
        Ok(json) if gaps.is_empty() => Content::Value(json),
        _ => Content::Expression(write(value)),
    }
}

fn line(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("a record has only strings for keys")
}

pub fn dump_record(path: &str, leaf: &Value, sources: &mut Sources) -> String {
    let unknown = !leaf.is_known() && !leaf.is_marked() && !leaf.has_failed();
    let content = match unknown {
        true => Content::Sources(sources.of(leaf).iter().take(MOST_SOURCES).cloned().collect()),
        false => content(leaf, written),
    };
    line(&Leaf { path, unknown, content })
}

pub fn change_record(change: &Change) -> String {
    let record = |change, address: &dyn ToString| Record { change, address: address.to_string(), ..Record::default() };
    let lone =
        |change, lone: &Lone| Record { unknown_instances: lone.is_any_instance, ..record(change, &lone.address) };
    line(&match change {
        Change::Added(added) => lone("add", added),
        Change::Removed(removed) => lone("remove", removed),
        Change::Moved { from, to } => Record { from: Some(from.to_string()), ..record("move", to) },
        Change::Alike(Rename { from, to }) => Record { from: Some(from.to_string()), ..record("suggest_move", to) },
        Change::Changed(address, Difference { place, old, new, nature }) => {
            let is_doubt = *nature == Nature::Doubt;
            let write = if is_doubt { written_in_full } else { written };
            let [old, new] = [old, new].map(|side| side.as_ref().map(|value| content(value, write)));
            let (path, within) = (Some(place.path.as_str()), place.within.as_deref());
            Record { path, within, old, new, ..record(if is_doubt { "may_differ" } else { "update" }, address) }
        }
    })
}
