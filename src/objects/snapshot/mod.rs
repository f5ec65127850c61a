//! The objects in a state or a saved plan. One pass finds the instances; each one's attributes are decoded when asked for.

mod index;
mod plan;
mod record;
mod shown;
mod state_file;

use std::borrow::Cow;
use std::sync::Arc;

use index::Index;
pub use plan::{IndexedPlan, SavedVariable};
use record::{Checked, Fault, Record};

use super::{Objects, Schema, Stored};
use crate::config::{Address, FullAddress, Key, ModulePath};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::value::{Text, Value, json};

pub struct Snapshot {
    source: Arc<Source>,
    index: Index,
    shapes: json::Shapes,
}

impl Snapshot {
    fn new(source: Arc<Source>, index: Index) -> Self {
        Self { source, index, shapes: json::Shapes::default() }
    }

    pub fn empty() -> Self {
        Self::new(Source::new("", ""), Index::default())
    }

    /// A state file, or what `terraform show -json` prints for one.
    pub fn of_state(source: Arc<Source>) -> Result<Self, Diagnostic> {
        if source.text.is_empty() {
            return Ok(Self::empty());
        }
        let source = decodable(source);
        let index = state_file::index(&source.text).map_err(|cause| unfit("state", &source, &cause))?;
        Ok(Self::new(source, index))
    }

    /// The objects before and after a plan, from what `terraform show -json` prints for it.
    pub fn of_plan(source: Arc<Source>) -> Result<IndexedPlan, Diagnostic> {
        let source = decodable(source);
        plan::index(&source).map_err(|cause| unfit("plan", &source, &cause))
    }

    /// Those of the root module.
    pub fn outputs(&self) -> Result<Vec<(Text, Value)>, Diagnostic> {
        let decode = |(name, output): &(Text, index::Output)| {
            let value = output.value(self.text()).map_err(|fault| self.refuse(&format!("output.{name}"), fault))?;
            Ok((name.clone(), value))
        };
        self.index.outputs.iter().map(decode).collect()
    }

    fn text(&self) -> Checked<'_> {
        Checked { text: &self.source.text, shapes: &self.shapes }
    }

    fn record(&self, instance: &FullAddress) -> Option<&Record> {
        self.index.resources.get(&(instance.module.clone(), instance.address.clone()))?.get(&instance.key)
    }

    fn refuse(&self, name: &str, fault: Fault) -> Diagnostic {
        let cause = match fault {
            Fault::Limit(error) => return error,
            Fault::NoAttributes => "it has no `attributes`, as before Terraform 0.12".to_owned(),
            Fault::RepeatedKey => "an object repeats a key".to_owned(),
            Fault::Misfit(path) => format!("{name}{path} does not fit its schema"),
        };
        Diagnostic::error(Code::State, format!("cannot read {name} from {}: {cause}", self.source.name))
    }
}

fn decodable(source: Arc<Source>) -> Arc<Source> {
    match json::without_lone_surrogates(&source.text) {
        Cow::Borrowed(_) => source.clone(),
        Cow::Owned(mended) => Source::new(source.name.clone(), mended),
    }
}

fn unfit(kind: &str, source: &Source, cause: &str) -> Diagnostic {
    Diagnostic::error(Code::State, format!("cannot read the {kind} in {}: {cause}", source.name))
}

impl Objects for Snapshot {
    fn keys(&self, module: &ModulePath, resource: &Address) -> Result<Option<Vec<Key>>, Diagnostic> {
        let instances = self.index.resources.get(&(module.clone(), resource.clone()));
        Ok(instances.map(|instances| instances.keys().cloned().collect()))
    }

    fn stored(&self, instance: &FullAddress, schema: Option<&Schema>) -> Result<Option<Stored>, Diagnostic> {
        let Some(record) = self.record(instance).filter(|record| record.is_current()) else { return Ok(None) };
        let value = record.value(self.text(), schema.map(|schema| &schema.ty));
        let value = value.map_err(|fault| self.refuse(&instance.address.to_string(), fault))?;
        Ok(Some(Stored { value, is_tainted: record.is_tainted }))
    }

    fn addresses(&self) -> Result<Vec<FullAddress>, Diagnostic> {
        let resources = self.index.resources.iter();
        let mut all: Vec<_> =
            resources.flat_map(|((module, address), found)| found.keys().map(|key| module.at(address, key))).collect();
        all.sort();
        Ok(all)
    }
}
