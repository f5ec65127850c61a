//! A `run` block.

use super::settings::{addresses, only_block, text};
use crate::config::source::ModuleSource;
use crate::config::{Condition, flag, join};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::objects::ProviderName;
use crate::objects::mocks::{Mocks, keyword};
use crate::syntax::{Block, Body, Formula};
use crate::value::Text;
use crate::value::text::{is_identifier, quoted};

pub struct Run {
    pub name: Text,
    pub span: Span,
    pub applies: bool,
    pub is_parallel: bool,
    /// Runs with the same key share a state. That of the main module is empty.
    pub state_key: Text,
    /// What is tested in place of the main module.
    pub module: Option<OtherModule>,
    pub variables: Body,
    /// Each provider of the module, and the one of the test file that it is given. Empty if they go by name.
    pub providers: Vec<(ProviderName, ProviderName)>,
    pub overrides: Mocks,
    pub options: PlanOptions,
    pub expected_failures: Vec<Formula>,
    pub assertions: Vec<Condition>,
}

pub struct OtherModule {
    pub source: Text,
    pub version: Option<Text>,
    pub span: Span,
}

pub struct PlanOptions {
    pub only_refreshes: bool,
    pub replace: Vec<Formula>,
    pub target: Vec<Formula>,
}

impl Run {
    pub fn read(block: &Block, is_parallel: bool) -> Result<Self, Errors> {
        let (name, body, span) = (block.labels[0].clone(), &block.body, block.header.clone());
        if !is_identifier(&name) {
            let error =
                Diagnostic::error(Code::Declaration, format!("{} is not a valid name for a run", quoted(&name)));
            return Err(error.at(span).into());
        }
        let assertions: Vec<Condition> = Condition::all(body, "assert").collect();
        if let Some(constant) = assertions.iter().find(|assertion| assertion.test.expr.references().is_empty()) {
            let error = Diagnostic::error(Code::Declaration, "this condition refers to nothing, so it tests nothing");
            return Err(error.at(constant.test.span()).into());
        }
        let malformed = |formula: &Formula| {
            Diagnostic::error(Code::Declaration, "`providers` takes pairs of names, such as `{ aws = aws.west }`")
                .at(formula.span())
        };
        let providers =
            body.formula("providers").map(|pairs| ProviderName::passed(pairs).ok_or_else(|| malformed(pairs)));
        let module = OtherModule::read(&only_block(body, "module")?)?;
        let own_key = module
            .as_ref()
            .map(|module| module.local_folder().map_or(module.source.clone(), |folder| format!("./{folder}").into()));
        Ok(Self {
            applies: keyword(body, "command", ["plan", "apply"])? != Some("plan"),
            is_parallel: flag(body, "parallel")?.unwrap_or(is_parallel),
            state_key: text(body, "state_key")?.or(own_key).unwrap_or_default(),
            variables: only_block(body, "variables")?,
            providers: providers.transpose()?.unwrap_or_default(),
            overrides: Mocks::read(body, false)?,
            options: PlanOptions::read(&only_block(body, "plan_options")?, &span)?,
            expected_failures: addresses(body, "expect_failures")?,
            name,
            span,
            module,
            assertions,
        })
    }

    /// Those of its variables and assertions.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let assertions = self.assertions.iter().flat_map(|assertion| [&assertion.test, &assertion.message]);
        self.variables.arguments.iter().map(|argument| &argument.value).chain(assertions)
    }
}

impl OtherModule {
    fn read(body: &Body) -> Result<Option<Self>, Errors> {
        let Some((source, formula)) = text(body, "source")?.zip(body.formula("source")) else { return Ok(None) };
        let module = Self { source, version: text(body, "version")?, span: formula.span() };
        let is_in_registry = matches!(ModuleSource::parse(&module.source), Some(ModuleSource::Registry { .. }));
        let fault = match module.local_folder() {
            Some(_) if module.version.is_some() => "a module from a local folder has no `version`",
            None if !is_in_registry => "a run's module is a local folder, starting with `./`, or one from a registry",
            _ => return Ok(Some(module)),
        };
        Err(Diagnostic::error(Code::ModuleSource, fault).at(module.span).into())
    }

    pub fn local_folder(&self) -> Option<String> {
        matches!(ModuleSource::parse(&self.source), Some(ModuleSource::Local(_))).then(|| join(".", &self.source))
    }
}

impl PlanOptions {
    fn read(body: &Body, run: &Span) -> Result<Self, Errors> {
        let only_refreshes = keyword(body, "mode", ["normal", "refresh-only"])? == Some("refresh-only");
        if flag(body, "refresh")? == Some(false) && only_refreshes {
            let error = Diagnostic::error(Code::Declaration, "`mode = refresh-only` cannot go with `refresh = false`");
            return Err(error.at(run.clone()).into());
        }
        Ok(Self { only_refreshes, replace: addresses(body, "replace")?, target: addresses(body, "target")? })
    }
}
