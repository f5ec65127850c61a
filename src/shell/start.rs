//! Opens the session that the flags describe.

use std::mem::ManuallyDrop;

use super::flags::Flags;
use super::outcome::Failure;
use super::output::Output;
use crate::diagnostic::{Errors, Source};
use crate::session::Session;

/// Also gives what is wrong with the folder or with `-scope`. The session lasts as long as the process, since freeing a
/// large configuration piece by piece takes time.
pub fn open_session(flags: &Flags, output: &Output) -> Result<(ManuallyDrop<Session>, Errors), Failure> {
    let (session, mut faults) = Session::open_anyway(flags.options()?)?;
    let mut session = ManuallyDrop::new(session);
    output.report(&session.take_warnings())?;
    if let Some(address) = flags.scope.as_ref().filter(|_| faults.0.is_empty()) {
        let reply = session.run_entry(&Source::new("-scope", format!(":scope {address}")));
        output.report(reply.warnings())?;
        faults = reply.errors;
    }
    Ok((session, faults))
}
