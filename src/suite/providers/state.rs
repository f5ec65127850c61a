//! The objects that pass from one run to the next.

use std::collections::BTreeMap;

use crate::config::{Address, FullAddress, Key, ModulePath};
use crate::value::Value;

#[derive(Clone)]
pub struct Object {
    /// Unknown wherever only a real provider or a schema could tell.
    pub value: Value,
    /// As configured, which shows a change even then.
    pub arguments: Value,
}

/// What the applies so far have left.
pub type State = BTreeMap<FullAddress, Object>;

/// What a plan or an apply makes of each instance.
pub type Changes = BTreeMap<FullAddress, (Action, Object)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Keep,
    Create,
    Update,
    Replace,
}

pub fn instances_of<'a, T>(
    all: &'a BTreeMap<FullAddress, T>,
    module: &'a ModulePath,
    block: &'a Address,
) -> impl Iterator<Item = (&'a FullAddress, &'a T)> {
    all.range(module.at(block, &Key::Single)..)
        .take_while(move |(found, _)| found.module == *module && found.address == *block)
}
