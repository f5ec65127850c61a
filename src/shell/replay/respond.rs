//! Gives a transcript's entries their answers.

use crate::diagnostic::Errors;
use crate::options::Options;
use crate::session::Session;
use crate::shell::style::Look;
use crate::transcript;

pub fn open(options: &Options) -> Result<Session, Errors> {
    // A transcript shows what a terminal would.
    Session::open(Options { shortens_listings: true, ..options.clone() }).map_err(Errors)
}

pub fn response(session: &mut Session, text: &str, look: Look) -> String {
    transcript::response(
        session,
        text,
        |diagnostic| look.diagnostic(diagnostic),
        |answer| look.answer(answer).into_owned(),
    )
}
