//! What Terraform itself reads in a block: providers, `lifecycle`, provisioners and a module's source.

use super::bodies::Reader;
use super::notation::word;
use super::providers::{inherited_provider, passed_providers, provider_name, without_credentials};
use crate::config::{Address, Key, Repeatable};
use crate::resolve::Frame;
use crate::syntax::{AccessKind, Block, Body, Expr, Formula, Kind};
use crate::value::{Text, Value};

type Entries = Vec<(Text, Value)>;

pub fn of_resource(frame: &Frame, block: &Repeatable, reader: &mut Reader) -> Entries {
    let usual = block.address.resource_type.split('_').next().unwrap_or_default();
    let named = block.meta.formula("provider").map(|formula| provider_name(frame, formula, &formula.expr));
    let provider = inherited_provider(frame, frame.instance, named.unwrap_or_else(|| usual.to_owned()));
    let mut entries = Vec::from_iter((provider != usual).then(|| ("provider".into(), Value::string(provider))));

    let own = [("self".into(), Value::source(frame.instance.path.at(&block.address, &frame.each.key).to_string()))];
    let frame = &Frame { extras: &own, ..frame.clone() };
    let lifecycle = block.lifecycle().map(|body| lifecycle(frame, body, reader)).filter(|found| !found.is_empty());
    entries.extend(lifecycle.map(|found| ("lifecycle".into(), Value::object(found))));
    for kind in ["connection", "provisioner"] {
        let all: Vec<Value> = block.meta.blocks_of(kind).map(|block| provisioner(frame, block, reader)).collect();
        entries.extend((!all.is_empty()).then(|| (kind.into(), Value::tuple(all))));
    }
    entries
}

/// A module that is not installed is known only by what it is given.
pub fn of_call(frame: &Frame, call: &Repeatable, is_installed: bool, reader: &mut Reader) -> Entries {
    let settings = call.meta.arguments.iter().filter(|argument| matches!(argument.name.as_str(), "source" | "version"));
    let inputs = call.content.arguments.iter().filter(|_| !is_installed);
    let mut entries: Entries =
        settings.chain(inputs).map(|argument| (argument.name.clone(), reader.value(frame, &argument.value))).collect();
    // A local module's place shows in `path.module`, if anywhere.
    entries.retain(|(name, value)| name != "source" || !value.as_str().is_some_and(|source| source.starts_with('.')));
    let passed = passed_providers(frame, call).into_iter().filter(|_| !is_installed);
    let passed: Entries = passed
        .map(|(inner, outer)| (inner.into(), Value::string(inherited_provider(frame, frame.instance, outer))))
        .collect();
    entries.extend((!passed.is_empty()).then(|| ("providers".into(), Value::object(passed))));
    entries
}

fn lifecycle(frame: &Frame, body: &Body, reader: &mut Reader) -> Entries {
    let mut entries = Entries::new();
    for argument in &body.arguments {
        let formula = &argument.value;
        let value = match (argument.name.as_str(), &formula.expr.kind) {
            // It shows in whether there is an instance.
            ("enabled", _) => continue,
            ("ignore_changes" | "replace_triggered_by", Kind::Tuple(items)) if items.is_empty() => continue,
            ("ignore_changes", Kind::Tuple(items)) => {
                Value::set(crate::value::Type::String, items.iter().map(|item| Value::string(word(formula, item))))
            }
            ("replace_triggered_by", Kind::Tuple(items)) => {
                Value::tuple(items.iter().map(|item| trigger(frame, formula, item)))
            }
            ("ignore_changes" | "replace_triggered_by", _) => Value::string(word(formula, &formula.expr)),
            _ => reader.value(frame, formula),
        };
        let is_usual = matches!(argument.name.as_str(), "create_before_destroy" | "prevent_destroy")
            && value == Value::Bool(false);
        entries.extend((!is_usual).then(|| (argument.name.clone(), value)));
    }
    for kind in ["precondition", "postcondition", "action_trigger"] {
        let read = |block: &Block| {
            let arguments = block.body.arguments.iter().filter(|argument| argument.name != "error_message");
            Value::object(arguments.map(|argument| match argument.name.as_str() {
                "condition" => (argument.name.clone(), reader.value(frame, &argument.value)),
                _ => (argument.name.clone(), Value::string(word(&argument.value, &argument.value.expr))),
            }))
        };
        let all: Vec<Value> = body.blocks_of(kind).map(read).collect();
        entries.extend((!all.is_empty()).then(|| (kind.into(), Value::tuple(all))));
    }
    entries
}

/// What is watched, rather than its value. As a source, it follows `moved`.
fn trigger(frame: &Frame, formula: &Formula, expr: &Expr) -> Value {
    let found = expr.as_reference().and_then(|reference| Some((Address::of_reference(reference)?, reference.steps)));
    let Some(((address, taken), steps)) = found else { return Value::string(word(formula, expr)) };
    let key = match steps.get(taken).map(|step| &step.kind) {
        Some(AccessKind::Index(key)) => known_key(frame, formula, key),
        _ => None,
    };
    let source = Value::source(frame.instance.path.at(&address, key.as_ref().unwrap_or(&Key::Single)).to_string());
    steps[taken + usize::from(key.is_some())..].iter().fold(source, |owner, step| match &step.kind {
        AccessKind::Index(key) => {
            owner.part(frame.evaluate(&Formula::new(key.clone(), &formula.source)).unwrap_or_else(|_| Value::dynamic()))
        }
        _ => owner.part(step.attribute().cloned().map_or_else(Value::dynamic, Value::String)),
    })
}

fn known_key(frame: &Frame, formula: &Formula, key: &Expr) -> Option<Key> {
    Key::of(&frame.evaluate(&Formula::new(key.clone(), &formula.source)).ok()?)
}

/// A `provisioner` or a `connection`.
fn provisioner(frame: &Frame, block: &Block, reader: &mut Reader) -> Value {
    let mut body = block.body.clone();
    let keywords = body.arguments.extract_if(.., |argument| matches!(argument.name.as_str(), "when" | "on_failure"));
    let mut entries: Entries =
        keywords.map(|argument| (argument.name, Value::string(word(&argument.value, &argument.value.expr)))).collect();
    entries.extend(block.labels.first().map(|label| ("type".into(), Value::String(label.clone()))));
    entries.extend(reader.entries(frame, &body, None));
    without_credentials(&Value::object(entries))
}
