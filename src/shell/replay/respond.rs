//! Gives a transcript's entries their answers.

use crate::diagnostic::Errors;
use crate::options::Options;
use crate::session::{Entries, Session};
use crate::shell::style::Look;

pub fn open(options: &Options) -> Result<Session, Errors> {
    // A transcript shows what a terminal would.
    Session::open(Options { shortens_listings: true, ..options.clone() }).map_err(Errors)
}

/// All that the prompt would show for an entry: warnings, answers and errors, each with its line end.
pub fn response(session: &mut Session, text: &str, look: Look) -> String {
    let mut shown = Vec::new();
    for entry in Entries::typed(text) {
        let reply = session.run_entry(&entry);
        shown.extend(reply.warnings().iter().map(|warning| look.diagnostic(warning)));
        shown.extend(reply.answers.iter().map(|answer| look.answer(answer).into_owned()));
        shown.extend(reply.errors().iter().map(|error| look.diagnostic(error)));
    }
    shown.into_iter().map(|text| text + "\n").collect()
}
