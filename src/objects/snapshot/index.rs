//! Where in a snapshot's text each thing is.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::record::{self, Checked, Fault, Record};
use crate::config::{Address, Category, FullAddress, Key, ModulePath};
use crate::objects::typed_json::{Dynamic, range_of, type_from_json, with_type};
use crate::value::{Marks, Text, Value, json};

#[derive(Default)]
pub struct Index {
    pub resources: HashMap<(ModulePath, Address), BTreeMap<Key, Record>>,
    pub outputs: Vec<(Text, Output)>,
}

pub struct Output {
    pub value: Option<usize>,
    pub ty: Option<usize>,
    /// A value of the same shape, with `true` for each part that is unknown.
    pub unknown: Option<usize>,
    pub is_sensitive: bool,
}

/// An output, as state files and `terraform show -json` both write it.
#[derive(Deserialize)]
pub struct RawOutput<'a> {
    #[serde(borrow)]
    value: Option<&'a RawValue>,
    #[serde(borrow, rename = "type")]
    ty: Option<&'a RawValue>,
    #[serde(default)]
    sensitive: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Managed,
    Data,
}

impl Index {
    pub fn insert(&mut self, instance: FullAddress, record: Record) {
        self.resources.entry((instance.module, instance.address)).or_default().insert(instance.key, record);
    }

    pub fn insert_deposed(&mut self, FullAddress { module, address, key }: FullAddress) {
        self.resources.entry((module, address)).or_default().entry(key).or_insert(Record::DEPOSED);
    }

    pub fn add_outputs(&mut self, outputs: BTreeMap<Text, RawOutput>, text: &str) {
        self.outputs.extend(outputs.into_iter().map(|(name, raw)| (name, raw.place_in(text))));
    }
}

impl RawOutput<'_> {
    pub fn place_in(&self, text: &str) -> Output {
        let (value, ty) = (start_of(self.value, text), start_of(self.ty, text));
        Output { value, ty, unknown: None, is_sensitive: self.sensitive }
    }
}

impl Output {
    pub fn value(&self, text: Checked) -> Result<Value, Fault> {
        let raw = record::with_unknowns(&text.decode(self.value)?, &text.decode(self.unknown)?);
        let value = match type_from_json(&text.decode(self.ty)?) {
            Ok(ty) => with_type(raw, &ty, Dynamic::Bare).map_err(Fault::Misfit)?,
            Err(_) => raw,
        };
        Ok(value.with_marks(&Marks { sensitive: self.is_sensitive, ..Marks::default() }))
    }
}

impl Mode {
    pub fn address(self, resource_type: Text, name: Text) -> Address {
        let category = match self {
            Self::Managed => Category::Resource,
            Self::Data => Category::Data,
        };
        Address { category, resource_type, name }
    }
}

pub fn start_of(raw: Option<&RawValue>, text: &str) -> Option<usize> {
    raw.map(|raw| range_of(raw, text).start)
}

pub fn module_path(text: &str, resource: &Address) -> Result<ModulePath, String> {
    ModulePath::parse(text).ok_or_else(|| format!("the module of {resource} is not an address"))
}

pub fn key(raw: Option<&RawValue>, field: &str) -> Result<Key, String> {
    let key = raw.map_or(Some(Key::Single), |key| match key.get().parse() {
        Ok(index) => Some(Key::Index(index)),
        Err(_) => Key::of(&json::decode(key.get()).ok()?),
    });
    key.ok_or_else(|| format!("an `{field}` is neither an index nor a string"))
}
