//! What the flags, or a program, say about a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{EnvironmentVariables, Given};
use crate::dialect::Dialect;
use crate::host::{self, Host, Memory};
use crate::limits::Cancellation;

/// What a [`Session`](crate::Session) starts from. Each method matches the flag of the same name.
#[derive(Clone, Debug)]
pub struct Options {
    /// `None` for a session that reads no folder.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) host: Arc<dyn Host>,
    /// `None` gives the session one of its own. Each entry starts by resetting it.
    pub(crate) cancellation: Option<Cancellation>,
    pub(crate) environment: EnvironmentVariables,
    pub(crate) given: Vec<Given>,
    pub(crate) state: Option<String>,
    pub(crate) plan_file: Option<String>,
    pub(crate) schema: Option<String>,
    /// Where `tfsh schema` keeps schemas. Only the program sets it.
    pub(crate) schema_cache: Option<PathBuf>,
    pub(crate) mocks: Vec<String>,
    /// Each module source that `-module` names, and its folder.
    pub(crate) checkouts: Vec<(String, String)>,
    pub(crate) test_directory: Option<String>,
    /// `FILE::RUN`, for a session inside a run of a test.
    pub(crate) test_run: Option<String>,
    /// Only a state that is named is read.
    pub(crate) ignores_own_state: bool,
    /// A `terraform_remote_state` is unknown, as a git revision has no state to compare with the folder's.
    pub(crate) ignores_other_states: bool,
    pub(crate) is_planning: bool,
    /// `None` lets the folder decide.
    pub(crate) dialect: Option<Dialect>,
    pub(crate) format: Format,
    /// Long values in a table are cut to fit a terminal.
    pub(crate) shortens_listings: bool,
}

/// How answers are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Console,
    Raw,
    /// `is_partial`: what JSON cannot hold is null and a warning, rather than an error.
    Json {
        is_partial: bool,
    },
}

impl Options {
    /// Options for the Terraform folder at this path. The paths in other options are relative to it.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self { folder: Some(folder.as_ref().to_owned()), ..Self::without_folder() }
    }

    /// Options for a folder that exists only in memory, as pairs of a relative path and the file's content.
    /// Such a session touches no disk.
    pub fn in_memory(files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> Self {
        let host = Memory::default();
        files.into_iter().for_each(|(path, content)| host.write(path.as_ref(), content.as_ref()));
        Self { host: Arc::new(host), ..Self::new("/") }
    }

    pub(crate) fn without_folder() -> Self {
        Self {
            folder: None,
            host: host::of_platform(),
            cancellation: None,
            environment: EnvironmentVariables::default(),
            given: Vec::new(),
            state: None,
            plan_file: None,
            schema: None,
            schema_cache: None,
            mocks: Vec::new(),
            checkouts: Vec::new(),
            shortens_listings: false,
            test_directory: None,
            test_run: None,
            ignores_own_state: false,
            ignores_other_states: false,
            is_planning: false,
            dialect: None,
            format: Format::Console,
        }
    }

    /// The name of each file that an option names.
    pub(crate) fn named_files(&mut self) -> impl Iterator<Item = &mut String> {
        let values =
            self.given.iter_mut().filter_map(|given| if let Given::File(name) = given { Some(name) } else { None });
        values
            .chain(&mut self.state)
            .chain(&mut self.plan_file)
            .chain(&mut self.schema)
            .chain(&mut self.mocks)
            .chain(self.checkouts.iter_mut().map(|(_, folder)| folder))
    }

    /// Gives a variable a value, which its declared type decides how to read. Later ones win.
    pub fn var(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.given.push(Given::Text { name: name.into(), text: text.into() });
        self
    }

    /// Gives variables the values in a tfvars file. Later ones win.
    pub fn var_file(mut self, path: impl Into<String>) -> Self {
        self.given.push(Given::File(path.into()));
        self
    }

    /// Sets an environment variable, such as `TF_VAR_region` or `TF_WORKSPACE`, for this session.
    /// A session does not read the environment of the process.
    pub fn env(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.environment.0.push((name.into(), value.into()));
        self
    }

    /// Reads resources from this state file instead of the folder's own.
    pub fn state(mut self, path: impl Into<String>) -> Self {
        self.state = Some(path.into());
        self
    }

    /// Takes variables, data sources and planned objects from this output of `terraform show -json PLAN`.
    /// It turns [`Self::plan`] on.
    pub fn plan_file(mut self, path: impl Into<String>) -> Self {
        self.plan_file = Some(path.into());
        self.plan(true)
    }

    /// Reads this folder for each module call with this source. Later ones win.
    pub fn module(mut self, source: impl Into<String>, folder: impl Into<String>) -> Self {
        self.checkouts.push((source.into(), folder.into()));
        self
    }

    /// Takes attributes and outputs from this `.tfmock.hcl` file. Later ones win.
    pub fn mock(mut self, path: impl Into<String>) -> Self {
        self.mocks.push(path.into());
        self
    }

    /// Reads provider schemas from this output of `terraform providers schema -json`.
    pub fn schema(mut self, path: impl Into<String>) -> Self {
        self.schema = Some(path.into());
        self
    }

    /// Chooses OpenTofu's dialect or Terraform's. Without this call it is OpenTofu's if OpenTofu wrote the folder's
    /// lock file, or if all its configuration files are `.tofu` files.
    pub fn tofu(mut self, is_opentofu: bool) -> Self {
        self.dialect = Some(if is_opentofu { Dialect::OpenTofu } else { Dialect::Terraform });
        self
    }

    /// Makes resources follow the configuration instead of the state.
    pub fn plan(mut self, is_planning: bool) -> Self {
        self.is_planning = is_planning;
        self
    }
}
