//! Arguments that must be constants.

use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::eval::{Constant, evaluate};
use crate::syntax::Body;
use crate::value::convert::convert;
use crate::value::{Type, Value};

/// The value of an argument that must be a constant of this type, and not null.
pub fn setting(body: &Body, name: &str, ty: &Type) -> Result<Option<Value>, Errors> {
    let Some(formula) = body.formula(name) else { return Ok(None) };
    let place = format!("`{name}`");
    let value = evaluate(formula, &Constant { place: &place })?;
    if value.is_null() {
        return Err(Diagnostic::error(Code::Null, format!("{place} needs {}, but this is null", ty.phrase()))
            .at(formula.span())
            .into());
    }
    Ok(Some(convert(&value, ty).map_err(|mismatch| mismatch.report(&place, Some(formula.span())))?))
}

pub fn flag(body: &Body, name: &str) -> Result<Option<bool>, Errors> {
    Ok(setting(body, name, &Type::Bool)?.and_then(|value| value.as_bool()))
}
