//! An output's value.

use std::rc::Rc;

use super::{Frame, Instance, Mode, World};
use crate::config::{Address, Output};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::value::Value;

impl World {
    pub(super) fn output(&self, instance: &Rc<Instance>, address: &Address, output: &Output) -> Result<Value, Errors> {
        let (frame, name) = (Frame::new(self, instance), || instance.qualify(address));
        frame.resolve_ordering(output.depends_on.as_ref())?;
        frame.enforce(&output.preconditions, &|message| {
            Diagnostic::error(Code::Condition, format!("{} has a failed precondition: {message}", name()))
        })?;
        let value = frame.evaluate(&output.value)?;

        let found = value.deep_marks();
        let is_checked_root = self.mode == Mode::Check && instance.caller.is_none();
        let undeclared = match () {
            () if found.ephemeral && !output.marks.ephemeral => Some((Code::Ephemeral, "ephemeral")),
            () if found.sensitive && !output.marks.sensitive && is_checked_root => Some((Code::Sensitive, "sensitive")),
            () => None,
        };
        if let Some((code, mark)) = undeclared {
            let error =
                Diagnostic::error(code, format!("{} holds a value that is {mark}", name())).at(output.span.clone());
            return Err(error.hint(format!("if that is meant, add `{mark} = true`")).into());
        }
        if is_checked_root && output.marks.ephemeral {
            return Err(Diagnostic::error(Code::Ephemeral, "an output of the root module cannot be ephemeral")
                .at(output.span.clone())
                .into());
        }
        let value = self.declared_marks(value, &output.marks, &output.span, name);
        Ok(self.convert_declared(&value, &output.ty, &output.value.span(), &name)?)
    }
}
