//! Sessions beside the console's, over the same files. What they evaluate and warn of leaves no trace in it.

use super::outcome::is_expression;
use crate::diagnostic::Errors;
use crate::options::Options;
use crate::session::{Entries, Session};
use crate::syntax::pieces;

/// The commands that change what later entries mean.
const LASTING_COMMANDS: [&str; 4] = ["unset", "scope", "plan", "load"];

/// A new session with what these entries have declared and set, and the faults that it met in the files.
/// Expressions are skipped, unless the last answer is needed.
pub fn session_after(options: &Options, entries: &[String], needs_last: bool) -> Result<(Session, Errors), String> {
    let (mut session, faults) = Session::open_anyway(options.clone()).map_err(|error| error.summary().to_owned())?;
    let needs_answers = needs_last || entries.iter().any(|text| uses_last_answer(text));
    for text in entries {
        if needs_answers || is_lasting(&mut session, text) {
            Entries::typed(text).iter().for_each(|entry| drop(session.run_entry(entry)));
        }
    }
    Ok((session, faults))
}

/// A new reading of the files under the declarations of another session. Running its entries again would take their
/// time at each key, and could give `var.id = uuid()` another value.
pub fn session_like(options: &Options, model: &mut Session) -> Result<Session, String> {
    let (mut session, _) = session_after(options, &[], false)?;
    let copied = model.limited(|model| {
        session.limited(|console| {
            for (address, entered) in &model.overlay.entered {
                console.set(address, Some(entered.clone()));
            }
            let inputs = &model.evaluation.inputs;
            let targets = inputs.assignments.iter().map(|assignment| &assignment.target);
            console.reassign(targets, |all| all.clone_from(&inputs.assignments));
            console.set_mode(inputs.mode);
            console.claimed.clone_from(&model.claimed);
            console.set_scope(model.scope().cloned())
        })
    });
    // The files may have lost the scope's instance, and then the root's values are the ones to show.
    drop(copied);
    Ok(session)
}

pub fn is_lasting(session: &mut Session, text: &str) -> bool {
    Entries::typed(text).iter().any(|entry| match entry.text.trim_start().strip_prefix(':') {
        Some(command) => LASTING_COMMANDS.iter().any(|name| command.starts_with(name)),
        None => !is_expression(session, entry),
    })
}

pub fn uses_last_answer(text: &str) -> bool {
    pieces(text).iter().any(|piece| &text[piece.range()] == "_")
}
