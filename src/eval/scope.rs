//! What an expression can see: named values, functions and the folder.

use std::path::Path;

use super::function::Function;
use super::trace::Trace;
use crate::diagnostic::{Diagnostic, Errors, Span};
use crate::syntax::Reference;
use crate::value::Value;

pub trait Scope {
    /// The value that a reference starts with, and how many of its steps that took.
    fn lookup(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors>;

    fn function(&self, name: &str, span: &dyn Fn() -> Span) -> Result<Callee, Diagnostic>;

    fn environment(&self) -> Environment<'_> {
        Environment { folder: Path::new("."), is_planning: false }
    }

    /// Notes that the value being computed depends on this file or folder.
    fn watch(&self, _path: &Path) {}

    /// Present while `:explain` or `:why` listens.
    fn trace(&self) -> Option<&Trace> {
        None
    }
}

#[derive(Clone, Copy)]
pub enum Callee {
    BuiltIn(&'static Function),
    /// A provider's function, which only the provider could run.
    Foreign,
}

/// What functions know of the world outside.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    /// The root module's folder, as an absolute path. Relative paths start here.
    pub folder: &'a Path,
    /// The expression is being planned, so whatever is decided at apply time is unknown.
    pub is_planning: bool,
}

/// The scope of defaults, tfvars and the like: no references and no functions.
pub struct Constant<'a> {
    /// What the expression is, for messages: `a default`.
    pub place: &'a str,
}

impl Scope for Constant<'_> {
    fn lookup(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors> {
        let error = Diagnostic::error(format!("{} cannot refer to other values", self.place)).at(root.clone());
        Err(if reference.steps.is_empty() { error.hint("if this is text, put it in quotes") } else { error }.into())
    }

    fn function(&self, _: &str, span: &dyn Fn() -> Span) -> Result<Callee, Diagnostic> {
        Err(Diagnostic::error(format!("{} cannot call functions", self.place)).at(span()))
    }
}
