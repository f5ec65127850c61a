//! The file that `-plan-file` names. As a source of objects it is the state that the plan starts from.

use std::io::ErrorKind;

use chrono::DateTime;

use super::snapshot::{IndexedPlan, SavedVariable, Snapshot};
use super::{Action, Objects, Schema, Stored};
use crate::config::{Address, Files, FullAddress, Given, Key, Module, ModulePath, unreadable};
use crate::diagnostic::{Code, Diagnostic, Warnings};

pub struct SavedPlan {
    name: String,
    plan: IndexedPlan,
}

impl SavedPlan {
    pub fn read(files: &Files, name: &str, warnings: &Warnings) -> Result<Self, Diagnostic> {
        let source = files.load_redirected(name).map_err(|error| match error.kind() {
            ErrorKind::InvalidData => {
                Diagnostic::error(Code::State, format!("{name} is not JSON text, so it may be a binary plan"))
                    .hint(format!("convert it with `terraform show -json {name} > plan.json`"))
            }
            _ => unreadable(name, &error),
        })?;
        let plan = Snapshot::of_plan(source)?;
        if !plan.is_complete {
            let summary =
                format!("the plan in {name} is not complete, so what it leaves out follows the configuration");
            warnings.add(Diagnostic::warning(Code::State, summary).note("`-target` or an error leaves such a plan"));
        }
        Ok(Self { name: name.to_owned(), plan })
    }

    /// The objects and outputs as the plan leaves them.
    pub fn after(&self) -> &Snapshot {
        &self.plan.after
    }

    /// Whether it has every instance of each resource that it has at all.
    pub fn is_complete(&self) -> bool {
        self.plan.is_complete
    }

    /// In the order of their addresses, deleted instances included.
    pub fn actions(&self) -> &[(FullAddress, Action)] {
        &self.plan.actions
    }

    pub fn variables(&self) -> &[SavedVariable] {
        &self.plan.variables
    }

    /// The plan's values for the variables of this module. For an ephemeral one it has only the default.
    pub fn given(&self, root: &Module) -> impl Iterator<Item = Given> {
        let is_taken = |saved: &&SavedVariable| root.variable(&saved.name).is_some_and(|found| !found.is_ephemeral);
        self.variables().iter().filter(is_taken).map(|saved| Given::Json {
            file: self.name.clone(),
            name: saved.name.to_string(),
            json: saved.json.clone(),
        })
    }

    /// In seconds since 1970.
    pub fn made_at(&self) -> Option<i64> {
        Some(DateTime::parse_from_rfc3339(self.plan.timestamp.as_ref()?).ok()?.timestamp())
    }
}

impl Objects for SavedPlan {
    fn keys(&self, module: &ModulePath, resource: &Address) -> Result<Option<Vec<Key>>, Diagnostic> {
        self.plan.before.keys(module, resource)
    }

    fn stored(&self, instance: &FullAddress, schema: Option<&Schema>) -> Result<Option<Stored>, Diagnostic> {
        self.plan.before.stored(instance, schema)
    }

    fn addresses(&self) -> Result<Vec<FullAddress>, Diagnostic> {
        self.plan.before.addresses()
    }

    fn saved_plan(&self) -> Option<&SavedPlan> {
        Some(self)
    }
}
