//! Finds the state, and reads it when it is first needed.

use std::cell::OnceCell;
use std::rc::Rc;

use super::snapshot::Snapshot;
use super::{Objects, Schema, Stored};
use crate::config::{Address, Backend, Configuration, Files, FullAddress, Key, ModulePath, backend_in_use, join};
use crate::diagnostic::{Code, Diagnostic, Warnings};
use crate::value::Text;

#[derive(Clone, PartialEq, Eq)]
pub enum StateLocation {
    /// The file that `-state` names.
    Named(String),
    /// The local backend's file, which need not exist.
    Local(String),
    /// The name of any other backend.
    Remote(Text),
    /// Why the record of the backend cannot be read.
    Unreadable(String),
}

impl StateLocation {
    pub fn of(configuration: &Configuration, named: Option<&str>) -> Self {
        let workspace = &configuration.workspace;
        if let Some(name) = named.filter(|name| !name.is_empty()) {
            return Self::Named(name.to_owned());
        }
        match backend_in_use(configuration) {
            Err(error) => Self::Unreadable(error),
            Ok(Backend::Remote(name)) => Self::Remote(name),
            Ok(Backend::Local { path, workspace_dir }) => {
                Self::Local(local_state_path(path.as_deref(), workspace_dir.as_deref(), workspace))
            }
        }
    }
}

/// Where the local backend, with these settings, keeps a workspace's state.
pub fn local_state_path(path: Option<&str>, workspace_dir: Option<&str>, workspace: &str) -> String {
    match workspace {
        "default" => path.unwrap_or("terraform.tfstate").to_owned(),
        _ => join(workspace_dir.unwrap_or("terraform.tfstate.d"), &format!("{workspace}/terraform.tfstate")),
    }
}

pub struct StoredState {
    location: StateLocation,
    files: Rc<Files>,
    warnings: Rc<Warnings>,
    state: OnceCell<Result<Snapshot, Diagnostic>>,
}

impl StoredState {
    pub fn new(location: StateLocation, files: Rc<Files>, warnings: Rc<Warnings>) -> Self {
        Self { location, files, warnings, state: OnceCell::new() }
    }

    pub fn state(&self) -> Result<&Snapshot, Diagnostic> {
        self.state.get_or_init(|| self.read()).as_ref().map_err(Diagnostic::clone)
    }

    fn read(&self) -> Result<Snapshot, Diagnostic> {
        let name = match &self.location {
            StateLocation::Remote(_) => return Ok(Snapshot::empty()),
            StateLocation::Unreadable(cause) => {
                return Err(Diagnostic::error(Code::State, cause.clone()).hint("run `terraform init`, or pass -state"));
            }
            StateLocation::Local(name) => {
                return self.files.read_if_present(name)?.map_or_else(|| Ok(Snapshot::empty()), Snapshot::of_state);
            }
            StateLocation::Named(name) => name,
        };
        let warning = match self.files.read_redirected(name) {
            Ok(source) if source.text.trim().is_empty() => {
                Diagnostic::warning(Code::EmptyState, format!("{name} is empty, so the state has no resources"))
                    .note("a `terraform state pull` that fails leaves such a file")
            }
            Err(_) if self.files.kind(name).is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound) => {
                Diagnostic::warning(Code::EmptyState, format!("there is no file {name}, so the state is empty"))
            }
            outcome => return Snapshot::of_state(outcome?),
        };
        self.warnings.add(warning);
        Ok(Snapshot::empty())
    }
}

impl Objects for StoredState {
    fn keys(&self, module: &ModulePath, resource: &Address) -> Result<Option<Vec<Key>>, Diagnostic> {
        self.state()?.keys(module, resource)
    }

    fn stored(&self, instance: &FullAddress, schema: Option<&Schema>) -> Result<Option<Stored>, Diagnostic> {
        self.state()?.stored(instance, schema)
    }

    fn addresses(&self) -> Result<Vec<FullAddress>, Diagnostic> {
        self.state()?.addresses()
    }

    fn blind_spot(&self) -> Option<Diagnostic> {
        let StateLocation::Remote(backend) = &self.location else { return None };
        let summary = format!("the state is in the `{backend}` backend, which tfsh does not contact");
        Some(Diagnostic::warning(Code::RemoteState, summary).hint("pass it in with `-state=<(terraform state pull)`"))
    }
}
