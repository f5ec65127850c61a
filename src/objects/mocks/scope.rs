//! The scope of a mock's values: functions, but no references.

use std::path::Path;

use crate::config::Files;
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::eval::{Callee, Constant, Environment, Scope};
use crate::functions;
use crate::syntax::Reference;
use crate::value::Value;

pub struct OutsideModules<'a>(pub &'a Files);

impl Scope for OutsideModules<'_> {
    fn lookup(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors> {
        Constant { place: "a mock's values" }.lookup(reference, root)
    }

    fn function(&self, name: &str, span: &dyn Fn() -> Span) -> Result<Callee, Diagnostic> {
        let error = match functions::find(name) {
            Some(_) if matches!(name, "type" | "plantimestamp") || name.starts_with("provider::") => {
                Diagnostic::error(Code::NotAllowedHere, format!("`{name}` cannot be called outside a module"))
            }
            Some(function) => return Ok(Callee::BuiltIn(function)),
            None => functions::not_found(name),
        };
        Err(error.at(span()))
    }

    fn environment(&self) -> Environment<'_> {
        Environment { host: &*self.0.host, folder: &self.0.base, is_planning: false, planned_at: None }
    }

    fn watch(&self, path: &Path) {
        self.0.watch(path);
    }
}
