//! A state file. What `terraform show -json` prints for a state is recognised in the same pass.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::index::{Index, Mode, RawOutput, key, module_path, start_of};
use super::record::{Attributes, Form, Record};
use super::shown::{RawValues, check_format};
use crate::objects::scan::{Skimmed, parse};
use crate::value::Text;

const FORMAT_VERSION: u64 = 4;

#[derive(Deserialize)]
struct RawState<'a> {
    version: Option<u64>,
    encrypted_data: Option<IgnoredAny>,
    #[serde(borrow)]
    resources: Option<Vec<RawResource<'a>>>,
    #[serde(borrow)]
    outputs: Option<BTreeMap<Text, RawOutput<'a>>>,
    format_version: Option<Text>,
    #[serde(borrow)]
    values: Option<RawValues<'a>>,
    planned_values: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct RawResource<'a> {
    #[serde(default)]
    module: Text,
    mode: Mode,
    #[serde(rename = "type")]
    resource_type: Text,
    name: Text,
    #[serde(borrow)]
    instances: Option<Vec<RawInstance<'a>>>,
}

#[derive(Deserialize)]
struct RawInstance<'a> {
    #[serde(borrow)]
    index_key: Option<&'a RawValue>,
    status: Option<Text>,
    deposed: Option<Text>,
    #[serde(borrow)]
    attributes: Option<Skimmed<'a>>,
    #[serde(borrow)]
    sensitive_attributes: Option<&'a RawValue>,
}

pub fn index(text: &str) -> Result<Index, String> {
    let (state, mut index): (RawState, _) = (parse(text, "a state file")?, Index::default());
    match (state.version, &state.format_version) {
        _ if state.encrypted_data.is_some() => {
            return Err("it is encrypted; pass the output of `tofu state pull` to -state".to_owned());
        }
        (Some(FORMAT_VERSION), _) => {
            index.add_outputs(state.outputs.unwrap_or_default(), text);
            state.resources.into_iter().flatten().try_for_each(|resource| resource.add_to(&mut index, text))?;
        }
        (Some(version), _) => {
            return Err(format!("its format version {version} is unsupported; tfsh reads version {FORMAT_VERSION}"));
        }
        (None, _) if state.planned_values.is_some() => return Err("it is a plan; pass it to -plan-file".to_owned()),
        (None, Some(format)) => {
            check_format(format)?;
            let values = state.values.unwrap_or_default();
            index.add_outputs(values.outputs, text);
            values.root_module.add_to(&mut index, text)?;
        }
        (None, None) => return Err("it has no format `version`, so it is not a state file".to_owned()),
    }
    Ok(index)
}

impl RawResource<'_> {
    fn add_to(self, index: &mut Index, text: &str) -> Result<(), String> {
        let Some(all) = self.instances.filter(|all| !all.is_empty()) else { return Ok(()) };
        let address = self.mode.address(self.resource_type, self.name);
        let module = module_path(&self.module, &address)?;
        let instances = index.resources.entry((module.clone(), address.clone())).or_default();
        for raw in all {
            let key = key(raw.index_key, "index_key")?;
            if raw.deposed.is_some_and(|name| !name.is_empty()) {
                instances.entry(key).or_insert(Record::DEPOSED);
                continue;
            }
            let record = Record {
                attributes: raw.attributes.map_or(Attributes::Missing, |object| Attributes::of(&object, text)),
                form: Form::StateFile { sensitive_paths: start_of(raw.sensitive_attributes, text) },
                is_tainted: raw.status.is_some_and(|status| status == "tainted"),
            };
            if instances.insert(key.clone(), record).is_some_and(|earlier| earlier.is_current()) {
                return Err(format!("it has {} twice", module.at(&address, &key)));
            }
        }
        Ok(())
    }
}
