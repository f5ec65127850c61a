//! The modules that runs test, each loaded and validated once.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::file::Run;
use super::outline::{Outline, Part, without_host};
use super::providers::{Model, names_provider};
use crate::config::{Category, Declaration, Module};
use crate::diagnostic::{Code, Errors, Span};
use crate::objects::ProviderName;
use crate::resolve::{Evaluation, Inputs};
use crate::syntax::{Argument, Block, Body, Formula};
use crate::validate;
use crate::value::{Text, Value};

/// One module as the root of a configuration.
pub struct Stage {
    pub inputs: Inputs,
    pub outline: Rc<Outline>,
    /// By the providers that the test file supplies.
    validity: RefCell<BTreeMap<Vec<ProviderName>, Result<(), Errors>>>,
}

pub struct Stages {
    /// Those of the main module.
    pub inputs: Inputs,
    /// The module of some run is not installed.
    lacks_one: Cell<bool>,
    by_folder: RefCell<BTreeMap<String, Result<Rc<Stage>, Errors>>>,
}

impl Stage {
    fn new(inputs: Inputs) -> Result<Rc<Self>, Errors> {
        let evaluation = Evaluation::new(inputs.clone(), inputs.configuration.root.clone());
        validate::verdict(&evaluation, validate::Stage::Init)?;
        let outline = Rc::new(Outline::of(&evaluation)?);
        Ok(Rc::new(Self { inputs, outline, validity: RefCell::default() }))
    }

    pub fn module(&self) -> &Rc<Module> {
        &self.inputs.configuration.root
    }

    /// Terraform validates the module before each run, which finds mistakes in blocks that have no instance too.
    pub fn validate(&self, mut supplied: Vec<ProviderName>, run: &Span) -> Result<(), Errors> {
        supplied.sort();
        let check = |supplied: &Vec<ProviderName>| {
            let root = with_providers(self.module(), supplied, run);
            let evaluation = Evaluation::new(self.inputs.clone(), Rc::new(root));
            let mut errors = validate::verdict(&evaluation, validate::Stage::Validate).err().unwrap_or_default();
            // A test may take any module as its root, so it may have ephemeral outputs.
            let outputs = self.module().declarations.values().filter_map(|declaration| match declaration {
                Declaration::Output(output) if output.marks.ephemeral => Some(&output.span),
                _ => None,
            });
            errors
                .0
                .retain(|error| !(error.is(Code::Ephemeral) && outputs.clone().any(|span| error.span() == Some(span))));
            errors.or(())
        };
        self.validity
            .borrow_mut()
            .entry(supplied)
            .or_insert_with_key(|supplied| self.inputs.limits.run(|| check(supplied)))
            .clone()
    }
}

/// The module with an empty block for each of these providers, in place of its own.
fn with_providers(module: &Module, providers: &[ProviderName], at: &Span) -> Module {
    let empty = |ProviderName { local_name, alias }: &ProviderName| {
        let argument = |alias: &Text| Argument {
            name: "alias".into(),
            name_range: at.range,
            value: Formula::literal(Value::String(alias.clone()), at),
        };
        let body = Body { arguments: alias.iter().map(argument).collect(), blocks: Vec::new() };
        Block { kind: "provider".into(), labels: vec![local_name.clone()], header: at.clone(), body, end: at.range.end }
    };
    let kept = module.blocks.iter().filter(|block| !providers.iter().any(|name| name.is_configured_by(block)));
    let mut changed = module.clone();
    changed.set_blocks(kept.cloned().chain(providers.iter().map(empty)).collect());
    changed
}

impl Stages {
    pub fn new(inputs: Inputs) -> Self {
        inputs.schemas.fall_back_on(Model::schema_of);
        Self { inputs, lacks_one: Cell::new(false), by_folder: RefCell::default() }
    }

    pub fn main(&self) -> Result<Rc<Stage>, Errors> {
        self.at(".", || Ok(self.inputs.clone()))
    }

    /// `None` if the run's module is not installed.
    pub fn of(&self, path: &str, run: &Run) -> Result<Option<Rc<Stage>>, Errors> {
        let (Some(other), configuration) = (&run.module, &self.inputs.configuration) else {
            return self.main().map(Some);
        };
        // This is what `terraform init` calls it in its list of modules.
        let stem = path.rsplitn(3, '.').last().unwrap_or(path);
        let key = format!("test.{}.{}", stem.replace('/', "."), run.name);
        let installed = || configuration.installed_folder(&key, &other.source, other.version.as_deref());
        let Some(folder) = other.local_folder().map_or_else(installed, |folder| Ok(Some(folder)))? else {
            self.lacks_one.set(true);
            return Ok(None);
        };
        let stage = self.at(&folder, || {
            let rooted = configuration.with_root(configuration.module(&folder)?, &format!("{key}."));
            Ok(Inputs { configuration: Rc::new(rooted), ..self.inputs.clone() })
        });
        stage.map(Some).map_err(|errors| errors.map(|error| error.or_at(other.span.clone())))
    }

    /// Each module that has been loaded, and all that those call.
    pub fn modules(&self) -> Vec<Rc<Module>> {
        let stages = self.by_folder.borrow();
        stages.values().flatten().flat_map(|stage| &stage.outline.parts).map(|part| part.module.clone()).collect()
    }

    /// Whether a module that has been loaded needs a provider, or one that is not installed may.
    pub fn may_need(&self, provider: &str) -> bool {
        let name = ProviderName { local_name: provider.into(), alias: None };
        let source = self.inputs.configuration.root.settings.provider_source(provider);
        let may_need = |Part { module, children, .. }: &Part| {
            names_provider(module, &name)
                || module.settings.providers.values().any(|other| without_host(other) == without_host(&source))
                || module.all(Category::Module).len() > children.len()
        };
        let stages = self.by_folder.borrow();
        provider == "terraform"
            || self.lacks_one.get()
            || stages.values().flatten().flat_map(|stage| &stage.outline.parts).any(may_need)
    }

    fn at(&self, folder: &str, read: impl FnOnce() -> Result<Inputs, Errors>) -> Result<Rc<Stage>, Errors> {
        let load = || self.inputs.limits.run(|| Stage::new(read()?));
        self.by_folder.borrow_mut().entry(folder.to_owned()).or_insert_with(load).clone()
    }
}
