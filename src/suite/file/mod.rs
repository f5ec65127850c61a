//! A test file, as written.

mod layouts;
mod run;
mod settings;

use std::collections::BTreeMap;

use foldhash::HashMap;
pub use run::Run;
use settings::{only_block, text, twice};

use crate::config::{Files, Module, Remarks, Variable, flag, join};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::objects::ProviderName;
use crate::objects::mocks::{Mocks, overrides_during_plan, read_body};
use crate::secrecy::{self, Secrets};
use crate::syntax::{Block, Body, Formula};
use crate::value::Text;

pub struct TestFile {
    /// From the main module's folder.
    pub path: String,
    /// Its own path, and those of its mock files.
    pub read_from: Vec<String>,
    pub variables: BTreeMap<Text, FileVariable>,
    pub providers: BTreeMap<ProviderName, Provider>,
    pub overrides: Mocks,
    pub runs: Vec<Run>,
}

pub enum FileVariable {
    /// A `variable` block, whose value comes from outside.
    Declared(Box<Variable>),
    /// An argument of the `variables` block.
    Set(Formula),
}

/// A `provider` or `mock_provider` block.
pub struct Provider {
    pub block: Block,
    /// `None` for a real provider.
    pub mocks: Option<Mocks>,
}

impl TestFile {
    pub fn load(files: &Files, path: &str) -> Result<Self, Errors> {
        let body = read_body(files, path, &layouts::TEST_FILE, "a test file")?;
        secrecy::in_module(body.blocks.iter(), &[], &Secrets::default());
        let is_parallel = flag(&only_block(&body, "test")?, "parallel")?.unwrap_or(false);
        let (variables, overrides) = (variables(&body)?, Mocks::read(&body, false)?);
        let mut file = Self {
            path: path.to_owned(),
            read_from: vec![path.to_owned()],
            variables,
            providers: BTreeMap::new(),
            overrides,
            runs: Vec::new(),
        };
        let (mut errors, mut runs) = (Errors::default(), HashMap::default());
        for block in body.blocks_of("run") {
            if let Some(first) = runs.insert(&block.labels[0], block) {
                errors.add(twice(&format!("run.{}", block.labels[0]), block, first));
            }
            file.runs.extend(errors.keep(Run::read(block, is_parallel)));
        }
        for block in body.blocks.iter().filter(|block| block.kind.ends_with("provider")) {
            let name = ProviderName::of_block(block);
            let mocks = (block.kind == "mock_provider")
                .then(|| provider_mocks(files, block, &mut file.read_from))
                .transpose()?;
            if let Some(first) = file.providers.insert(name.clone(), Provider { block: block.clone(), mocks }) {
                errors.add(twice(&format!("the provider {name}"), block, &first.block));
            }
        }
        errors.or(file)
    }

    /// Keeps the text that gives a secret variable of this module its value out of messages.
    pub fn conceal_for(&self, module: &Module) {
        for variable in module.variables().filter(|variable| variable.is_secret()) {
            let own = self.variables.get(&variable.name).and_then(|own| match own {
                FileVariable::Set(formula) => Some(formula.span()),
                FileVariable::Declared(declared) => Some(declared.default.as_ref()?.1.clone()),
            });
            let in_runs = self.runs.iter().filter_map(|run| run.variables.formula(&variable.name));
            secrecy::in_supplies(variable, in_runs.map(Formula::span).chain(own));
        }
    }

    /// Whether a formula reads a variable that this file declares secret. Terraform puts no mark on its value.
    pub fn reads_secret(&self, formula: &Formula) -> bool {
        let names =
            formula.expr.references().into_iter().filter(|found| found.root == "var").filter_map(|found| found.part(0));
        names
            .filter_map(|name| self.variables.get(name))
            .any(|own| matches!(own, FileVariable::Declared(declared) if declared.is_secret()))
    }
}

fn variables(body: &Body) -> Result<BTreeMap<Text, FileVariable>, Errors> {
    let set = only_block(body, "variables")?.arguments.into_iter();
    let mut variables: BTreeMap<_, _> =
        set.map(|argument| (argument.name, FileVariable::Set(argument.value))).collect();
    for block in body.blocks_of("variable") {
        let name = &block.labels[0];
        let variable = Variable::decode(name.clone(), &[block], &mut Remarks::default())?;
        if variables.insert(name.clone(), FileVariable::Declared(Box::new(variable))).is_some() {
            let error = Diagnostic::error(Code::Duplicate, format!("var.{name} is declared twice in this file"));
            return Err(error.at(block.header.clone()).into());
        }
    }
    Ok(variables)
}

/// The blocks inside a `mock_provider`, over those in the files of its `source`.
fn provider_mocks(files: &Files, block: &Block, read_from: &mut Vec<String>) -> Result<Mocks, Errors> {
    let is_known_to_plan = overrides_during_plan(&block.body)?.unwrap_or(false);
    let mut filed = Mocks::default();
    if let Some(folder) = text(&block.body, "source")? {
        let names = files.list(&folder, |name| name.ends_with(".tfmock.hcl") || name.ends_with(".tfmock.json"));
        for name in names.map_err(|error| error.or_at(block.header.clone()))? {
            let body = read_body(files, &join(&folder, &name), &layouts::MOCK_FILE, "a mock file")?;
            read_from.push(join(&folder, &name));
            filed.join(Mocks::read(&body, is_known_to_plan)?)?;
        }
    }
    Ok(Mocks::read(&block.body, is_known_to_plan)?.over(filed))
}
