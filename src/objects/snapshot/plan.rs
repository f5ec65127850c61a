//! A plan as `terraform show -json` prints it: the state before it, with its changes laid over that.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::Snapshot;
use super::index::{Index, Mode, Output, RawOutput, key, module_path, start_of};
use super::record::{Attributes, Form, Record};
use super::shown::{RawValues, check_format};
use crate::config::{Category, FullAddress};
use crate::diagnostic::Source;
use crate::objects::Action;
use crate::objects::scan::{Skimmed, parse};
use crate::value::Text;

const CONVERSION: &str = "save a plan with `terraform plan -out=PLAN`, and pass `terraform show -json PLAN`";

pub struct IndexedPlan {
    pub before: Snapshot,
    pub after: Snapshot,
    pub actions: Vec<(FullAddress, Action)>,
    pub variables: Vec<SavedVariable>,
    /// In the form of RFC 3339.
    pub timestamp: Option<Text>,
    pub is_complete: bool,
}

pub struct SavedVariable {
    pub name: Text,
    pub is_sensitive: bool,
    /// Not yet converted to the variable's type.
    pub json: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawPlan<'a> {
    format_version: Option<Text>,
    #[serde(borrow)]
    variables: BTreeMap<Text, RawVariable<'a>>,
    #[serde(borrow)]
    prior_state: RawPriorState<'a>,
    #[serde(borrow)]
    resource_changes: Vec<RawResourceChange<'a>>,
    #[serde(borrow)]
    output_changes: BTreeMap<Text, RawChange<'a, &'a RawValue>>,
    /// Only for the types of outputs, as it does not say what is unknown.
    #[serde(borrow)]
    planned_values: Option<RawPlannedValues<'a>>,
    configuration: RawConfiguration,
    timestamp: Option<Text>,
    errored: bool,
    complete: Option<bool>,
    /// Only a state has one of these.
    version: Option<IgnoredAny>,
    values: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct RawVariable<'a> {
    #[serde(borrow)]
    value: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
struct RawPriorState<'a> {
    #[serde(borrow, default)]
    values: RawValues<'a>,
}

#[derive(Default, Deserialize)]
struct RawPlannedValues<'a> {
    #[serde(borrow, default)]
    outputs: BTreeMap<Text, RawOutput<'a>>,
}

#[derive(Default, Deserialize)]
struct RawConfiguration {
    #[serde(default)]
    root_module: RawDeclarations,
}

#[derive(Default, Deserialize)]
struct RawDeclarations {
    #[serde(default)]
    variables: BTreeMap<Text, RawDeclaration>,
}

#[derive(Deserialize)]
struct RawDeclaration {
    #[serde(default)]
    sensitive: bool,
}

#[derive(Deserialize)]
struct RawResourceChange<'a> {
    #[serde(default)]
    module_address: Text,
    mode: Mode,
    #[serde(rename = "type")]
    resource_type: Text,
    name: Text,
    #[serde(borrow)]
    index: Option<&'a RawValue>,
    deposed: Option<Text>,
    #[serde(borrow)]
    change: RawChange<'a, Skimmed<'a>>,
}

#[derive(Deserialize)]
struct RawChange<'a, After> {
    actions: Vec<Text>,
    after: Option<After>,
    #[serde(borrow)]
    after_unknown: Option<&'a RawValue>,
    #[serde(borrow)]
    after_sensitive: Option<&'a RawValue>,
}

pub fn index(source: &Arc<Source>) -> Result<IndexedPlan, String> {
    let text = &source.text;
    if text.trim_start().is_empty() || text.starts_with(r#"{"@level""#) {
        let found = if text.starts_with('{') { "the log of `terraform plan -json`" } else { "empty" };
        return Err(format!("it is {found}; {CONVERSION}"));
    }
    let plan: RawPlan = parse(text, "a plan").map_err(|cause| format!("{cause}; {CONVERSION}"))?;
    let planned = match (plan.planned_values, &plan.format_version) {
        _ if plan.version.is_some() || plan.values.is_some() => {
            return Err("it is a state; pass it to -state".to_owned());
        }
        (Some(planned), Some(format)) => check_format(format).map(|()| planned)?,
        _ => return Err(format!("it has no `planned_values` with a `format_version`; {CONVERSION}")),
    };
    let (mut before, mut after) = (Index::default(), Index::default());
    plan.prior_state.values.root_module.add_to(&mut before, text)?;
    let is_complete = plan.complete != Some(false) && !plan.errored;
    // What was read during the plan is only in the prior state, which may also hold what a partial plan passed over.
    let read = before.resources.iter().filter(|((_, address), _)| is_complete && address.category == Category::Data);
    after.resources = read.map(|(resource, instances)| (resource.clone(), instances.clone())).collect();
    let changes = plan.resource_changes.into_iter().filter(|change| change.deposed.is_none());
    let mut actions = changes.map(|change| change.add_to(&mut after, text)).collect::<Result<Vec<_>, _>>()?;
    actions.sort_by(|a, b| a.0.cmp(&b.0));
    for (name, change) in plan.output_changes.into_iter().filter(|(_, change)| change.actions != ["delete"]) {
        let declared = planned.outputs.get(&name).map(|output| output.place_in(text));
        let output = Output {
            value: start_of(change.after, text),
            unknown: start_of(change.after_unknown, text),
            ty: declared.as_ref().and_then(|output| output.ty),
            is_sensitive: declared.is_some_and(|output| output.is_sensitive)
                || change.after_sensitive.is_some_and(|shape| shape.get() == "true"),
        };
        after.outputs.push((name, output));
    }
    let declared = plan.configuration.root_module.variables;
    let variables = plan.variables.into_iter().map(|(name, raw)| SavedVariable {
        // With its declaration cut out of the plan, it may be a secret.
        is_sensitive: declared.get(&name).is_none_or(|declaration| declaration.sensitive),
        json: raw.value.map_or("null", RawValue::get).to_owned(),
        name,
    });
    let [before, after] = [before, after].map(|index| Snapshot::new(source.clone(), index));
    Ok(IndexedPlan { before, after, actions, variables: variables.collect(), timestamp: plan.timestamp, is_complete })
}

impl RawResourceChange<'_> {
    fn add_to(self, after: &mut Index, text: &str) -> Result<(FullAddress, Action), String> {
        let (address, change) = (self.mode.address(self.resource_type, self.name), self.change);
        let (module, key) = (module_path(&self.module_address, &address)?, key(self.index, "index")?);
        let instance = FullAddress { module, address, key };
        let action = Action::of(&change.actions.iter().map(Text::as_str).collect::<Vec<_>>());
        let action = action.ok_or_else(|| format!("{instance} has `actions` that tfsh does not know"))?;
        if !matches!(action, Action::Delete | Action::Forget) {
            let (sensitive, unknown) = (start_of(change.after_sensitive, text), start_of(change.after_unknown, text));
            let attributes = change.after.map_or(Attributes::Empty, |object| Attributes::of(&object, text));
            let record = Record { attributes, form: Form::Shown { sensitive, unknown }, is_tainted: false };
            after.insert(instance.clone(), record);
        }
        Ok((instance, action))
    }
}
