//! A state as `terraform show -json` prints it, alone or inside a plan.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::index::{Index, Mode, RawOutput, key, module_path, start_of};
use super::record::{Attributes, Form, Record};
use crate::config::FullAddress;
use crate::objects::scan::Skimmed;
use crate::value::Text;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RawValues<'a> {
    #[serde(borrow)]
    pub outputs: BTreeMap<Text, RawOutput<'a>>,
    #[serde(borrow)]
    pub root_module: RawModule<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RawModule<'a> {
    address: Text,
    #[serde(borrow)]
    resources: Vec<RawResource<'a>>,
    #[serde(borrow)]
    child_modules: Vec<RawModule<'a>>,
}

#[derive(Deserialize)]
struct RawResource<'a> {
    mode: Mode,
    #[serde(rename = "type")]
    resource_type: Text,
    name: Text,
    #[serde(borrow)]
    index: Option<&'a RawValue>,
    #[serde(borrow)]
    values: Option<Skimmed<'a>>,
    #[serde(borrow)]
    sensitive_values: Option<&'a RawValue>,
    #[serde(default)]
    tainted: bool,
    deposed_key: Option<Text>,
}

pub fn check_format(version: &str) -> Result<(), String> {
    match version.split('.').next() {
        Some("1") => Ok(()),
        // Releases of Terraform that wrote 0.1 did not say which values are sensitive.
        Some("0") if version != "0.1" => Ok(()),
        _ => Err("its `format_version` is unsupported; tfsh reads 0.2 and 1.x".to_owned()),
    }
}

impl RawModule<'_> {
    pub fn add_to(self, index: &mut Index, text: &str) -> Result<(), String> {
        for raw in self.resources {
            let address = raw.mode.address(raw.resource_type, raw.name);
            let record = Record {
                attributes: raw.values.map_or(Attributes::Empty, |object| Attributes::of(&object, text)),
                form: Form::Shown { sensitive: start_of(raw.sensitive_values, text), unknown: None },
                is_tainted: raw.tainted,
            };
            let (module, key) = (module_path(&self.address, &address)?, key(raw.index, "index")?);
            let instance = FullAddress { module, address, key };
            if raw.deposed_key.is_some() { index.insert_deposed(instance) } else { index.insert(instance, record) }
        }
        self.child_modules.into_iter().try_for_each(|child| child.add_to(index, text))
    }
}
