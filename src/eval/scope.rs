//! What an expression can see: named values, functions and the folder.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::function::Function;
use super::trace::Trace;
use crate::diagnostic::{Code, Diagnostic, Errors, Range, Source, Span};
use crate::dialect::Dialect;
use crate::host::{Host, Memory};
use crate::syntax::Reference;
use crate::value::Value;

pub trait Scope {
    /// The value that a reference starts with, and how many of its steps that took.
    fn lookup(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors>;

    fn function(&self, name: &str, span: &dyn Fn() -> Span) -> Result<Callee, Diagnostic>;

    fn environment(&self) -> Environment<'_> {
        static NOTHING: LazyLock<Memory> = LazyLock::new(Memory::default);
        Environment { host: &*NOTHING, folder: Path::new("."), is_planning: false, planned_at: None }
    }

    fn dialect(&self) -> Dialect {
        Dialect::Terraform
    }

    /// How many calls of `templatefile` and `templatestring` the expression is inside.
    fn open_templates(&self) -> usize {
        0
    }

    /// Notes that the value being computed depends on this file or folder.
    fn watch(&self, _path: &Path) {}

    /// Notes which result a `?:` or an `%{ if }` with this condition took on the way to the answer.
    fn chose(&self, _source: &Arc<Source>, _condition: Range, _choice: bool) {}

    /// Notes that an unknown operand has kept a call of this function, or else an index, from any chance to fail.
    fn put_off(&self, _function: Option<&str>, _operand: &Value, _span: &Span) {}

    /// Whether each unknown is to carry the operations that make it.
    fn records_terms(&self) -> bool {
        false
    }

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
    pub host: &'a dyn Host,
    /// The root module's folder, as an absolute path. Relative paths start here.
    pub folder: &'a Path,
    /// The expression is being planned, so whatever is decided at apply time is unknown.
    pub is_planning: bool,
    /// When the plan was made, in seconds since 1970, if there is one.
    pub planned_at: Option<i64>,
}

/// The scope of defaults, tfvars and the like: no references and no functions.
pub struct Constant<'a> {
    /// What the expression is, for messages: `a default`.
    pub place: &'a str,
}

impl Scope for Constant<'_> {
    fn lookup(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors> {
        let error = Diagnostic::error(Code::NotAllowedHere, format!("{} cannot refer to other values", self.place))
            .at(root.clone());
        Err(if reference.steps.is_empty() { error.hint("if this is text, put it in quotes") } else { error }.into())
    }

    fn function(&self, _: &str, span: &dyn Fn() -> Span) -> Result<Callee, Diagnostic> {
        Err(Diagnostic::error(Code::NotAllowedHere, format!("{} cannot call functions", self.place)).at(span()))
    }
}
