//! The `mock_…` and `override_…` blocks, wherever they stand: in a mock file, a test file or a run.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::config::{Address, Category, Files, FullAddress, Key, ModulePath};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::eval::{Scope, evaluate};
use crate::objects::Outputs;
use crate::secrecy;
use crate::syntax::Strings::{Source, Templates};
use crate::syntax::{Block, Body, Formula, Layout, parse_body, parse_json_body};
use crate::value::{Text, Value};

pub static BY_TYPE: Layout =
    Layout { labels: 1, optional: &[("defaults", Templates), ("override_during", Source)], ..Layout::EMPTY };

pub static BY_ADDRESS: Layout = Layout {
    required: &[("target", Source)],
    optional: &[("values", Templates), ("override_during", Source)],
    ..Layout::EMPTY
};

pub static OF_MODULE: Layout =
    Layout { optional: &[("outputs", Templates), ("override_during", Source)], ..BY_ADDRESS };

/// What a mock stands in for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Type(Category, Text),
    Target(FullAddress),
}

/// One block.
#[derive(Debug)]
pub struct Mock {
    pub span: Span,
    /// Its `defaults`, `values` or `outputs`.
    pub values: Option<Formula>,
    /// `override_during = plan`.
    pub is_known_to_plan: bool,
}

/// The blocks of one place, of which no two have the same subject.
#[derive(Clone, Debug, Default)]
pub struct Mocks(BTreeMap<Subject, Rc<Mock>>);

impl Mocks {
    /// Reads the mocks among the blocks of a body that has passed its layout's check.
    pub fn read(body: &Body, is_known_to_plan: bool) -> Result<Self, Errors> {
        let (mut mocks, mut errors) = (Self::default(), Errors::default());
        for block in &body.blocks {
            let Some(Some(subject)) = errors.keep(Subject::of(block)) else { continue };
            let values = ["defaults", "values", "outputs"].iter().find_map(|name| block.body.formula(name)).cloned();
            values.iter().for_each(|values| secrecy::in_mock(values, None));
            let is_known_to_plan =
                errors.keep(overrides_during_plan(&block.body)).flatten().unwrap_or(is_known_to_plan);
            errors.keep(mocks.add(subject, Rc::new(Mock { span: block.header.clone(), values, is_known_to_plan })));
        }
        errors.or(mocks)
    }

    fn add(&mut self, subject: Subject, mock: Rc<Mock>) -> Result<(), Diagnostic> {
        let error = Diagnostic::error(Code::Duplicate, format!("{subject} is mocked twice")).at(mock.span.clone());
        self.0.insert(subject, mock).map_or(Ok(()), |first| Err(error.label(first.span.clone(), "first mocked here")))
    }

    /// Adds the mocks of a place of equal rank.
    pub fn join(&mut self, other: Self) -> Result<(), Diagnostic> {
        other.0.into_iter().try_for_each(|(subject, mock)| self.add(subject, mock))
    }

    /// These mocks, and those of a weaker place that have other subjects. Blocks never merge.
    pub fn over(self, mut weaker: Self) -> Self {
        weaker.0.extend(self.0);
        weaker
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Subject, &Rc<Mock>)> {
        self.0.iter()
    }

    pub fn of_type(&self, address: &Address) -> Option<&Rc<Mock>> {
        self.0.get(&Subject::Type(address.category, address.resource_type.clone()))
    }

    /// Whether some instance of a block is overridden.
    pub fn has_override_of(&self, module: &ModulePath, block: &Address) -> bool {
        let next = self.0.range(Subject::Target(module.at(block, &Key::Single))..).next();
        matches!(next, Some((Subject::Target(found), _)) if found.module == *module && found.address == *block)
    }

    /// The override of one instance, else that of its whole block. Among equals, the earlier place wins.
    pub fn of_instance<'a>(places: &[&'a Self], instance: &FullAddress) -> Option<&'a Rc<Mock>> {
        let whole = FullAddress { key: Key::Single, ..instance.clone() };
        let subjects = [instance.clone(), whole].map(Subject::Target);
        subjects.iter().find_map(|subject| places.iter().find_map(|place| place.0.get(subject)))
    }
}

impl Mock {
    /// The object that the block gives.
    pub fn evaluate(&self, scope: &dyn Scope) -> Result<Value, Errors> {
        let Some(formula) = &self.values else { return Ok(Value::object([])) };
        let value = evaluate(formula, scope)?;
        if let Value::Object(_) = value.bare() {
            return Ok(value);
        }
        let summary = format!("a mock's values must be an object, but this is {}", value.phrase());
        Err(Diagnostic::error(Code::Conversion, summary).at(formula.span()).into())
    }

    /// What an `override_module` puts in the module's place.
    pub fn outputs(&self, scope: &dyn Scope) -> Result<Outputs, Errors> {
        let (given, marks) = self.evaluate(scope)?.unmark();
        let values = given
            .entries()
            .unwrap_or_default()
            .iter()
            .map(|(name, value)| (name.clone(), value.clone().with_marks(&marks)));
        Ok(Outputs { values: values.collect(), is_whole: true })
    }

    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.span.clone())
    }
}

impl Subject {
    /// `None` if the block is no mock.
    fn of(block: &Block) -> Result<Option<Self>, Diagnostic> {
        let (category, example) = match block.kind.as_str() {
            "mock_resource" | "override_resource" => (Category::Resource, "aws_vpc.main"),
            "mock_data" | "override_data" => (Category::Data, "data.aws_ami.base"),
            "override_module" => (Category::Module, "module.net"),
            _ => return Ok(None),
        };
        let Some(target) = block.body.formula("target") else {
            return Ok(block.labels.first().map(|name| Self::Type(category, name.clone())));
        };
        let found = FullAddress::written(&target.expr).filter(|found| found.address.category == category);
        found.map(|found| Some(Self::Target(found))).ok_or_else(|| {
            let summary =
                format!("the `target` of `{}` must be the address of a `{}` block", block.kind, category.block_kind());
            Diagnostic::error(Code::Address, summary).at(target.span()).hint(format!("one looks like `{example}`"))
        })
    }
}

impl std::fmt::Display for Subject {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Type(Category::Data, name) => write!(out, "data.{name}.*"),
            Self::Type(_, name) => write!(out, "{name}.*"),
            Self::Target(target) => target.fmt(out),
        }
    }
}

/// A file of blocks in either syntax, checked by its layout. Messages call it `place`.
pub fn read_body(files: &Files, name: &str, layout: &Layout, place: &str) -> Result<Body, Errors> {
    let (source, mut errors) = (files.read(name)?, Errors::default());
    let body = if name.ends_with(".json") { parse_json_body(&source, layout) } else { parse_body(&source) };
    let body = body.inspect_err(|_| secrecy::in_broken_values(&source, &files.secrets))?;
    layout.check(&body, place, &mut errors);
    layout.check_complete(&body, None, &mut errors);
    errors.or(body).inspect_err(|_| secrecy::in_broken_values(&source, &files.secrets))
}

pub fn overrides_during_plan(body: &Body) -> Result<Option<bool>, Diagnostic> {
    keyword(body, "override_during", ["plan", "apply"]).map(|word| word.map(|word| word == "plan"))
}

/// The value of an argument that is one of two bare words.
pub fn keyword(body: &Body, name: &str, words: [&'static str; 2]) -> Result<Option<&'static str>, Diagnostic> {
    let Some(formula) = body.formula(name) else { return Ok(None) };
    let found = words.into_iter().find(|word| formula.expr.name().is_some_and(|written| written == word));
    found.map(Some).ok_or_else(|| {
        let summary = format!("`{name}` must be `{}` or `{}`, without quotes", words[0], words[1]);
        Diagnostic::error(Code::Declaration, summary).at(formula.span())
    })
}
