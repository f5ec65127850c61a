//! `:resources`.

use std::collections::BTreeMap;

use regex_automata::meta::Regex;

use super::argument::file_argument;
use super::console::Console;
use super::contents::{Contents, Gap, Item, contents};
use super::reply::Reply;
use crate::config::{Category, FullAddress};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::objects::{Action, Objects};
use crate::resolve::Mode;

struct Row {
    action: Option<Action>,
    remark: Option<&'static str>,
}

pub fn list_resources(console: &mut Console, argument: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let (pattern, evaluation, instance) = (pattern(argument)?, &console.evaluation, &console.place()?.instance);
    let (objects, mut items) = (&evaluation.inputs.objects, Vec::new());
    flatten(contents(evaluation, instance)?, &mut items);
    let plan = objects.saved_plan();
    // Terraform has already found the instances that tfsh cannot.
    items.retain(|item| item.gap.is_none() || !plan.is_some_and(|plan| plan.is_complete()));
    let has_closed_module = items.iter().any(|item| item.address.address.category == Category::Module);
    let is_in_state_mode = plan.is_none() && evaluation.inputs.mode == Mode::State;
    let stored = if is_in_state_mode { objects.addresses()? } else { Vec::new() };
    let mut rows = BTreeMap::new();
    for Item { name, address, gap, .. } in items.into_iter().filter(|item| pattern.is_match(&item.name)) {
        let may_be_stored = !stored.is_empty() && address.address.category != Category::Ephemeral;
        let remark = match gap {
            None | Some(Gap::NoInstances) => may_be_stored.then_some("not in the state"),
            Some(Gap::UnknownInstances) => Some("instances unknown"),
            Some(Gap::NotInstalled) => Some("not installed"),
            Some(Gap::Failed(error)) => {
                reply.warn_of(&error);
                Some("error")
            }
        };
        rows.insert((address, name), Row { action: None, remark });
    }
    let listed = |address: &FullAddress| {
        let name = address.to_string();
        (address.module.0.starts_with(&instance.path.0) && pattern.is_match(&name)).then(|| (address.clone(), name))
    };
    for key in stored.iter().filter_map(listed) {
        let only_stored = Row { action: None, remark: Some("only in the state") };
        rows.entry(key).and_modify(|row| row.remark = None).or_insert(only_stored);
    }
    for (address, action) in plan.iter().flat_map(|plan| plan.actions()) {
        rows.extend(listed(address).map(|key| (key, Row { action: Some(*action), remark: None })));
    }
    reply.say(match rows.is_empty() {
        true if argument.text().is_empty() => "there are no resource instances".to_owned(),
        true if has_closed_module => "nothing matches in the modules that can be read; see `:modules`".to_owned(),
        true => "no resource instance matches".to_owned(),
        false => rows.iter().map(|((_, name), row)| row.line(name, plan.is_some())).collect::<Vec<_>>().join("\n"),
    })
}

impl Row {
    fn line(&self, name: &str, has_actions: bool) -> String {
        let action = if has_actions { format!("{:9}", self.action.map_or("", Action::name)) } else { String::new() };
        let remark = self.remark.map_or(String::new(), |remark| format!("  ({remark})"));
        format!("{action}{name}{remark}")
    }
}

/// With `*`, which stands for any text, it matches a whole address. Without, it matches any part of one.
fn pattern(argument: &Span) -> Result<Regex, Diagnostic> {
    let pieces: Vec<String> = file_argument(argument).split('*').map(regex_syntax::escape).collect();
    let pattern = if let [only] = pieces.as_slice() { only.clone() } else { format!("^{}$", pieces.join(".*")) };
    Regex::new(&pattern).map_err(|_| Diagnostic::error(Code::Command, "this pattern is too long").at(argument.clone()))
}

/// A module that cannot be looked into stands in place of its resources.
fn flatten(contents: Contents, items: &mut Vec<Item>) {
    items.extend(contents.resources);
    for called in contents.modules {
        if matches!(called.item.gap, Some(Gap::NotInstalled | Gap::Failed(_))) {
            items.push(called.item);
        }
        flatten(called.contents, items);
    }
}
