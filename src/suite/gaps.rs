//! Tells the unknowns that Terraform has too from those that stand for something tfsh lacks.

use std::fmt::Display;
use std::rc::Rc;

use super::file::Run;
use super::outline::{Outline, formulas_in};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::value::{Origin, Origins, Reason, Text, Trait, Value};

pub const GIVE_A_SCHEMA: &str =
    "keep the schemas once with `terraform providers schema -json | tfsh schema`, or pass -schema";
pub const MOCK_IT: &str = "add a `mock_provider` or an override, or run this with Terraform";
pub const INSTALL_IT: &str = "run `terraform init`, or add an `override_module`";

/// The source of an unknown that Terraform may know.
pub struct Gap(Option<Rc<Origin>>);

impl Gap {
    /// The first behind a value, whose evaluation must have recorded origins.
    pub fn behind(value: &Value) -> Option<Self> {
        if value.is_wholly_known() {
            return None;
        }
        let sources = sources(value);
        if sources.is_empty() {
            return Some(Self(None));
        }
        sources.into_iter().find(|source| !is_unknown_to_terraform(source)).map(|source| Self(Some(source)))
    }

    /// The first in whose place Terraform surely has a value, on which an operation could fail.
    pub fn of_value_behind(value: &Value) -> Option<Self> {
        let has_value =
            |source: &Rc<Origin>| matches!(source.reason, Some(Reason::RealProvider | Reason::MissingSchema));
        sources(value).into_iter().find(has_value).map(|source| Self(Some(source)))
    }

    /// Says that `subject`, such as `this condition`, cannot be judged.
    pub fn doubt(&self, subject: &str, span: &Span) -> Diagnostic {
        let Some(source) = &self.0 else {
            return doubt(format!("{subject} depends on a value that tfsh does not know"), span);
        };
        let (what, remedy) = match source.reason {
            Some(Reason::NoSchema | Reason::MissingSchema) => ("whose provider's schema is missing", GIVE_A_SCHEMA),
            Some(Reason::NotInstalled) => ("which is not installed", INSTALL_IT),
            Some(Reason::UnknownCall) => ("which only its provider can call", "run this with Terraform"),
            _ => ("which only a real provider knows", MOCK_IT),
        };
        doubt(format!("{subject} depends on {}, {what}", source.name), span).hint(remedy)
    }
}

/// Why a run is undecided.
pub fn doubt(reason: impl Display, span: &Span) -> Diagnostic {
    Diagnostic::warning(Code::Undecided, format!("undecided: {reason}")).at(span.clone())
}

/// Some place where a run or its modules read a file.
pub fn file_read(run: &Run, outline: &Outline) -> Option<Span> {
    let blocks = || outline.parts.iter().flat_map(|part| part.module.blocks.iter());
    let call = run.formulas().chain(blocks().flat_map(|block| formulas_in(&block.body))).find_map(|formula| {
        let call = formula.expr.calls().into_iter().find(|call| call.name.contains("file"))?;
        Some(formula.source.span(call.name_range))
    });
    let is_local = |name: &Text| name.starts_with("local_") || name == "terraform_remote_state";
    call.or_else(|| Some(blocks().find(|block| block.kind == "data" && is_local(&block.labels[0]))?.header.clone()))
}

fn sources(value: &Value) -> Vec<Rc<Origin>> {
    value.origins(Trait::Unknown).sources().into_iter().map(|way| way[0].clone()).collect()
}

fn is_unknown_to_terraform(source: &Origin) -> bool {
    match source.reason {
        Some(Reason::UnknownCall) => !source.name.starts_with("provider::"),
        _ => source.reason == Some(Reason::SetByApply),
    }
}

/// Names the source of the unknowns in a value that have none yet.
pub fn blamed(value: &Value, name: impl FnOnce() -> String, reason: Reason, span: &Span) -> Value {
    if value.is_wholly_known() {
        return value.clone();
    }
    let origin = Origin { name: name(), span: Some(span.clone()), reason: Some(reason), from: Origins::default() };
    value.adopt_origins(Trait::Unknown, &Origins::one(origin))
}
