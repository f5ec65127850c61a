//! `:assert`.

use super::console::Console;
use super::reply::Reply;
use super::steps::watch_question;
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::eval::watch::{parts_of_failure, whole_parts_of_failure};
use crate::syntax::Formula;
use crate::value::convert::convert;
use crate::value::{Reason, Trait, Type};

const MOST_SOURCES: usize = 8;

pub fn assert(console: &mut Console, argument: &Span, _: &mut Reply) -> Result<(), Errors> {
    let formula = console.question(argument)?;
    let (watched, outcome) = watch_question(console, &formula)?;
    let value = outcome?;
    if value.is_null() {
        return Err(Diagnostic::error(Code::Null, "a condition needs a bool, but this is null")
            .at(formula.span())
            .into());
    }
    let verdict =
        convert(&value, &Type::Bool).map_err(|mismatch| mismatch.report("a condition", Some(formula.span())))?;
    match verdict.bare().as_bool() {
        Some(true) => Ok(()),
        Some(false) => {
            let error = Diagnostic::error(Code::Check, "the condition is false").at(formula.span());
            let notes =
                if console.columns().is_some() { parts_of_failure(&watched) } else { whole_parts_of_failure(&watched) };
            Err(notes.into_iter().fold(error, Diagnostic::note).into())
        }
        None => Err(unknown(console, &formula)?.into()),
    }
}

fn unknown(console: &Console, formula: &Formula) -> Result<Diagnostic, Errors> {
    let traced = console.evaluation.traced();
    let value = console.evaluate_in(&traced, formula)?;
    let mut sources = value.origins(Trait::Unknown).sources();
    sources.sort_by(|a, b| a[0].name.cmp(&b[0].name));
    let notes = sources.iter().take(MOST_SOURCES).map(|way| format!("{} {}", way[0].name, way[0].reason_text()));
    let rest = (sources.len() > MOST_SOURCES).then(|| format!("… and {} more", sources.len() - MOST_SOURCES));
    let error = Diagnostic::error(Code::Check, "the condition is unknown").at(formula.span());
    let remedy = sources.iter().find_map(|way| way[0].reason.as_ref().and_then(Reason::remedy));
    Ok(remedy.into_iter().fold(notes.chain(rest).fold(error, Diagnostic::note), Diagnostic::hint))
}
