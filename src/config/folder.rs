//! One reading of the working folder. Child modules, state and schemas are read when first needed.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::files::{Files, join};
use super::inputs::{Given, Inputs};
use super::installed::Installed;
use super::schema::Schemas;
use super::settings::{BUILT_IN_PROVIDER, Backend};
use super::state::State;
use super::{Module, Repeatable, Schema};
use crate::diagnostic::{Code, Diagnostic, Errors, Warnings};
use crate::value::Text;
use crate::value::text::quoted;

/// What the command line and the environment say about the folder.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    pub environment: Vec<(String, String)>,
    pub given: Vec<Given>,
    pub state: Option<String>,
    pub schema: Option<String>,
}

impl Surroundings {
    fn variable(&self, name: &str) -> Option<&str> {
        self.environment
            .iter()
            .rev()
            .find(|(key, _)| key == name)
            .map(|(_, text)| text.as_str())
            .filter(|text| !text.is_empty())
    }

    fn data_folder(&self) -> &str {
        self.variable("TF_DATA_DIR").unwrap_or(".terraform")
    }
}

type Lazy<T> = OnceCell<Result<T, Diagnostic>>;

pub struct Folder {
    pub files: Rc<Files>,
    pub root: Rc<Module>,
    pub inputs: Inputs,
    pub workspace: String,
    /// Why the folder could not be read, in which case it stands as an empty one.
    pub fault: Option<Errors>,
    surroundings: Surroundings,
    modules: RefCell<HashMap<String, Result<Rc<Module>, Errors>>>,
    installed: Lazy<Installed>,
    state: Lazy<State>,
    schemas: Lazy<Schemas>,
    built_in: Lazy<Schemas>,
    warnings: Rc<Warnings>,
}

impl Folder {
    pub fn empty(files: Rc<Files>) -> Self {
        Self {
            files,
            root: Rc::new(Module { folder: ".".to_owned(), ..Module::default() }),
            inputs: Inputs::default(),
            workspace: "default".to_owned(),
            fault: None,
            surroundings: Surroundings::default(),
            modules: RefCell::default(),
            installed: Lazy::new(),
            state: Lazy::new(),
            schemas: Lazy::new(),
            built_in: Lazy::new(),
            warnings: Rc::default(),
        }
    }

    pub fn load(files: Rc<Files>, surroundings: &Surroundings) -> Result<Self, Errors> {
        let root = Rc::new(Module::load(&files, ".")?);
        let inputs = Inputs::gather(&files, &surroundings.environment, &surroundings.given, &root)?;
        let workspace = workspace(&files, surroundings)?;
        if let Some(name) = &surroundings.schema {
            files.kind(name).map_err(|error| super::unreadable(name, &error))?;
        }
        let folder = Self { root, inputs, workspace, surroundings: surroundings.clone(), ..Self::empty(files) };
        folder.root.remarks.warnings.iter().for_each(|warning| folder.warn(warning.clone()));
        Ok(folder)
    }

    pub fn broken(files: Rc<Files>, fault: Errors) -> Self {
        Self { fault: Some(fault), ..Self::empty(files) }
    }

    /// This reading, without the warnings that an earlier one has already given.
    pub fn after(mut self, earlier: &Folder) -> Self {
        let queued = std::mem::replace(&mut self.warnings, earlier.warnings.clone()).take();
        queued.into_iter().for_each(|warning| self.warn(warning));
        self
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.warnings.add(warning);
    }

    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.warnings.take()
    }

    pub fn module(&self, folder: &str) -> Result<Rc<Module>, Errors> {
        let mut modules = self.modules.borrow_mut();
        let module = modules
            .entry(folder.to_owned())
            .or_insert_with(|| Module::load(&self.files, folder).map(Rc::new))
            .clone()?;
        module.remarks.warnings.iter().for_each(|warning| self.warn(warning.clone()));
        Ok(module)
    }

    /// Where `terraform init` put the module for a call, if it has.
    pub fn installed_folder(
        &self,
        key: &str,
        source: &str,
        version: Option<&str>,
    ) -> Result<Option<String>, Diagnostic> {
        let installed = self.installed.get_or_init(|| Installed::read(&self.files, self.surroundings.data_folder()));
        Ok(force(installed)?.folder(key, source, version).filter(|folder| self.files.kind(folder).is_ok()))
    }

    /// The backend's name, if the state lives there and no copy was passed in.
    pub fn remote_backend(&self) -> Option<&Text> {
        match &self.root.settings.backend {
            Backend::Remote(name) if self.surroundings.state.is_none() => Some(name),
            _ => None,
        }
    }

    pub fn state(&self) -> Result<&State, Diagnostic> {
        force(self.state.get_or_init(|| {
            let name = match (&self.surroundings.state, &self.root.settings.backend) {
                (Some(name), _) => name.clone(),
                (None, Backend::Remote(_)) => return Ok(State::empty()),
                (None, Backend::Local { path, .. }) if self.workspace == "default" => {
                    path.clone().unwrap_or_else(|| "terraform.tfstate".to_owned())
                }
                (None, Backend::Local { workspace_dir, .. }) => {
                    let workspaces = workspace_dir.as_deref().unwrap_or("terraform.tfstate.d");
                    join(workspaces, &format!("{}/terraform.tfstate", self.workspace))
                }
            };
            let source = self.files.read_if_present(&name)?;
            if source.is_none() && self.surroundings.state.is_some() {
                self.warn(Diagnostic::warning(
                    Code::EmptyState,
                    format!("there is no file {name}, so the state is empty"),
                ));
            }
            source.map_or_else(|| Ok(State::empty()), State::index)
        }))
    }

    pub fn schema(&self, resource: &Repeatable, module: &Module) -> Result<Option<Rc<Schema>>, Diagnostic> {
        let chosen = resource.meta.formula("provider").and_then(|provider| Some(provider.expr.as_reference()?.root));
        let local_name = chosen.or_else(|| resource.address.resource_type.split('_').next()).unwrap_or_default();
        let provider = module.settings.provider_source(local_name);
        let schemas = match &self.surroundings.schema {
            _ if provider == BUILT_IN_PROVIDER => self.built_in.get_or_init(Schemas::built_in),
            Some(name) => self.schemas.get_or_init(|| Schemas::index(self.files.read_redirected(name)?)),
            None => return Ok(None),
        };
        force(schemas)?.find(&resource.address, &provider).map_err(|error| error.or_at(resource.span.clone()))
    }
}

fn force<T>(outcome: &Result<T, Diagnostic>) -> Result<&T, Diagnostic> {
    outcome.as_ref().map_err(Diagnostic::clone)
}

fn workspace(files: &Files, surroundings: &Surroundings) -> Result<String, Diagnostic> {
    if let Some(name) = surroundings.variable("TF_WORKSPACE") {
        if !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.~$&+=:@".contains(c)) {
            let error = Diagnostic::error(
                Code::Usage,
                format!("TF_WORKSPACE is {}, which is not a workspace's name", quoted(name)),
            );
            return Err(error.note("a name must be usable in a URL's path as it stands"));
        }
        return Ok(name.to_owned());
    }
    let selected = files.read_if_present(&join(surroundings.data_folder(), "environment"))?;
    Ok(selected
        .as_ref()
        .map(|source| source.text.trim())
        .filter(|name| !name.is_empty())
        .unwrap_or("default")
        .to_owned())
}
