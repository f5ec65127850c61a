//! Provider blocks, and which of them serves a resource.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::bodies::Reader;
use super::notation::{word, written};
use crate::config::tofu::ProviderUse;
use crate::config::{Address, Category, Key, Repeatable};
use crate::resolve::{Each, Frame, Instance};
use crate::syntax::{Expr, Formula, Kind};
use crate::value::{Marks, Text, Value};

/// The module's provider blocks, each as `provider.NAME` with its alias for a key.
pub fn provider_blocks(frame: &Frame, reader: &mut Reader) -> Vec<(Address, Key, Value)> {
    let mut all: BTreeMap<(Address, Key), Vec<(Text, Value)>> = BTreeMap::new();
    // Blocks from override files come last.
    for block in frame.instance.module().blocks.iter().filter(|block| block.kind == "provider") {
        let address = Address {
            category: Category::Resource,
            resource_type: block.kind.clone(),
            name: block.labels.join(".").into(),
        };
        let alias = block.body.formula("alias").and_then(|alias| Key::of(alias.expr.literal()?));
        let mut body = block.body.clone();
        body.arguments.retain(|argument| argument.name != "alias");
        let (each, is_repeated) = (Each::any("for_each", 0), body.argument("for_each").is_some());
        let entries = reader.entries(&if is_repeated { frame.for_instance(&each) } else { frame.clone() }, &body, None);
        all.entry((address, alias.unwrap_or(Key::Single))).or_default().extend(entries);
    }
    all.into_iter()
        .map(|((address, key), entries)| (address, key, without_credentials(&Value::object(entries))))
        .collect()
}

/// No schema marks the credentials of a provider or a connection, so their names must.
pub fn without_credentials(value: &Value) -> Value {
    const WORDS: [&str; 7] = ["password", "secret", "token", "credentials", "key", "auth", "headers"];
    let mut names = value.entries().unwrap_or_default().iter().map(|(name, _)| name);
    value.map_children(|child| match names.next() {
        Some(name) if name.split('_').any(|word| WORDS.contains(&word)) => {
            child.clone().with_marks(&Marks::sensitive())
        }
        Some(name) if name.ends_with("tags") => child.clone(),
        _ => without_credentials(child),
    })
}

/// `aws`, `aws.west` or `aws.by_region["eu"]`.
pub fn provider_name(frame: &Frame, formula: &Formula, expr: &Expr) -> String {
    match ProviderUse::of(&Formula::new(expr.clone(), &formula.source)) {
        Some(ProviderUse { name, key: Some(key), .. }) => {
            format!("{name}[{}]", frame.evaluate(&key).map_or_else(|_| word(&key, &key.expr), |key| written(&key)))
        }
        _ => word(formula, expr),
    }
}

/// A call's `providers`: each name in the child, with the caller's name for it.
pub fn passed_providers(frame: &Frame, call: &Repeatable) -> Vec<(String, String)> {
    let Some(formula) = call.meta.formula("providers") else { return Vec::new() };
    let (Kind::Object(pairs) | Kind::JsonObject(pairs)) = &formula.expr.kind else { return Vec::new() };
    let name = |expr: &Expr| provider_name(frame, formula, expr);
    pairs.iter().map(|(inner, outer)| (name(inner), name(outer))).collect()
}

/// What the callers call the provider block that has this name in a module instance.
pub fn inherited_provider(frame: &Frame, instance: &Rc<Instance>, name: String) -> String {
    let (Some(caller), Some(parent)) = (&instance.caller, instance.parent()) else { return name };
    let passed = passed_providers(&Frame::new(frame.evaluation, &parent).for_instance(&caller.each), &caller.call);
    let outer = passed.into_iter().find(|(inner, _)| *inner == name).map_or(name, |(_, outer)| outer);
    inherited_provider(frame, &parent, outer)
}
