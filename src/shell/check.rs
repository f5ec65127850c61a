//! `tfsh check`.

use super::batch::Batch;
use super::flags::Flags;
use super::outcome::Outcome;
use super::output::Output;
use super::start::open_session;

pub fn run(flags: &Flags, output: &mut Output) -> Outcome {
    let (mut session, faults) = open_session(flags, output)?;
    // The check meets the folder's faults again, among the others.
    if flags.scope.is_some() {
        faults.or(())?;
    }
    let mut batch = Batch::new(&mut session, output, flags.keep_going, false);
    let _ = batch.run_texts(flags.entries.iter().map(String::as_str).chain([":check"]))?;
    Ok(batch.finish()?)
}
