//! One reading of a root module's folder. Child modules are read when first needed.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::checkouts::Checkouts;
use super::environment::EnvironmentVariables;
use super::files::{Files, join};
use super::installed::Installed;
use super::module::Module;
use crate::diagnostic::{Diagnostic, Errors};
use crate::dialect::Dialect;

pub struct Configuration {
    pub files: Rc<Files>,
    pub root: Rc<Module>,
    pub workspace: String,
    pub data_folder: String,
    pub checkouts: Checkouts,
    /// Why the folder could not be read, in which case it stands as an empty one.
    pub fault: Option<Errors>,
    /// What `terraform init` puts before the key of each call: nothing, unless the root is a test's own module.
    key_prefix: String,
    modules: RefCell<HashMap<String, Result<Rc<Module>, Errors>>>,
    installed: OnceCell<Result<Installed, Diagnostic>>,
    withheld: RefCell<HashSet<String>>,
}

impl Configuration {
    pub fn empty(files: Rc<Files>, dialect: Dialect) -> Self {
        Self {
            files,
            root: Rc::new(Module::empty(".", dialect)),
            workspace: "default".to_owned(),
            data_folder: EnvironmentVariables::default().data_folder().to_owned(),
            checkouts: Checkouts::default(),
            fault: None,
            key_prefix: String::new(),
            modules: RefCell::default(),
            installed: OnceCell::new(),
            withheld: RefCell::default(),
        }
    }

    pub fn load(files: Rc<Files>, environment: &EnvironmentVariables, dialect: Dialect) -> Result<Self, Errors> {
        let (root, workspace) = (Rc::new(Module::load(&files, ".", dialect)?), environment.workspace(&files)?);
        Ok(Self { root, workspace, data_folder: environment.data_folder().to_owned(), ..Self::empty(files, dialect) })
    }

    pub fn broken(files: Rc<Files>, dialect: Dialect, fault: Errors) -> Self {
        Self { fault: Some(fault), ..Self::empty(files, dialect) }
    }

    /// With these modules in place of what their folders hold.
    pub fn with_modules(mut self, modules: Vec<Module>) -> Self {
        let dialect = self.dialect();
        for mut module in modules {
            module.dialect = dialect;
            let module = Rc::new(module);
            if module.folder == self.root.folder {
                self.root = module.clone();
            }
            self.modules.get_mut().insert(module.folder.clone(), Ok(module));
        }
        self
    }

    /// The same folder with another module as the root.
    pub fn with_root(&self, root: Rc<Module>, key_prefix: &str) -> Self {
        let (workspace, data_folder) = (self.workspace.clone(), self.data_folder.clone());
        let (modules, key_prefix) = (self.modules.clone(), format!("{}{key_prefix}", self.key_prefix));
        Self { root, workspace, data_folder, key_prefix, modules, ..Self::empty(self.files.clone(), self.dialect()) }
    }

    pub fn dialect(&self) -> Dialect {
        self.root.dialect
    }

    pub fn module(&self, folder: &str) -> Result<Rc<Module>, Errors> {
        let load = || Module::load(&self.files, folder, self.dialect()).map(Rc::new);
        self.modules.borrow_mut().entry(folder.to_owned()).or_insert_with(load).clone()
    }

    /// The file in which `terraform init` lists the modules that it has downloaded.
    pub fn manifest(&self) -> String {
        join(&self.data_folder, "modules/modules.json")
    }

    /// Where `-module` or `terraform init` has put the module for a call. `key` is the calls' names, joined by dots.
    pub fn installed_folder(
        &self,
        key: &str,
        source: &str,
        version: Option<&str>,
    ) -> Result<Option<String>, Diagnostic> {
        if let Some(folder) = self.checkouts.folder_of(source) {
            return Ok(Some(self.files.without_links(&folder)));
        }
        let installed = self.installed.get_or_init(|| Installed::read(&self.files, &self.data_folder));
        let folder = installed.as_ref().map_err(Diagnostic::clone)?.folder(
            &format!("{}{key}", self.key_prefix),
            source,
            version,
        );
        Ok(folder.filter(|folder| self.files.kind(folder).is_ok() && !self.withheld.borrow().contains(key)))
    }

    /// Takes the module for a call to be not installed, in later evaluations. False if it already is withheld.
    pub fn withhold(&self, key: String) -> bool {
        self.withheld.borrow_mut().insert(key)
    }
}
