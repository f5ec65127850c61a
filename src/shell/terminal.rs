//! The prompt.

use std::io;

use rustyline::error::ReadlineError;

use super::output::Output;
use crate::session::{Entries, Request, Session};

pub fn run(session: &mut Session, output: &mut Output) -> io::Result<()> {
    let mut editor = rustyline::DefaultEditor::new().map_err(io::Error::other)?;
    let mut entries = Entries::new("<prompt>");
    loop {
        let line = match editor.readline(&format!("{}> ", session.scope().unwrap_or_default())) {
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => {
                entries.finish();
                continue;
            }
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(io::Error::other(error)),
        };
        let Some(entry) = entries.push(&line) else { continue };
        output.report(&session.refresh().0)?;
        let reply = session.run_entry(&entry);
        output.reply(&reply)?;
        output.flush()?;
        if reply.request == Some(Request::Quit) {
            return Ok(());
        }
    }
}
