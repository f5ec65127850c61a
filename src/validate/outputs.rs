//! What a child module's output may do, and the root's may not.

use crate::config::{Address, Output};
use crate::diagnostic::{Code, Diagnostic};
use crate::value::Value;

pub fn check_root_output(address: &Address, output: &Output, value: &Value) -> Result<(), Diagnostic> {
    if !output.marks.sensitive && value.deep_marks().sensitive {
        let error = Diagnostic::error(Code::Sensitive, format!("{address} holds a value that is sensitive"));
        return Err(error.at(output.span.clone()).hint("if that is meant, add `sensitive = true`"));
    }
    if output.marks.ephemeral {
        let error = Diagnostic::error(Code::Ephemeral, "an output of the root module cannot be ephemeral");
        return Err(error.at(output.span.clone()));
    }
    Ok(())
}
