//! `tfsh replay`: checks, updates or shows transcripts.

mod play;
mod transcript;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;

pub use play::play_lesson;
use similar::TextDiff;
use transcript::Transcript;

use super::Failure;
use super::flags::Invocation;
use super::output::Output;
use super::style::{ADDED, FAINT, Look, REMOVED, escaped};
use crate::config::unreadable;
use crate::diagnostic::{Code, Diagnostic, Errors, Source};
use crate::session::{Entries, Options, Session, lesson};

/// Tells whether every answer is as written, or has been rewritten.
pub fn run(invocation: &Invocation, output: &mut Output) -> Result<bool, Failure> {
    let options = session_options(invocation)?;
    if invocation.is_set("step") {
        if invocation.is_set("update") {
            return Err(Diagnostic::error(Code::Usage, "-step and -update cannot be used together").into());
        }
        if !io::stdin().is_terminal() {
            return Err(Diagnostic::error(Code::Usage, "-step waits for keys, so it needs a terminal").into());
        }
        let sources = invocation.files.iter().map(|name| read(name)).collect::<Result<Vec<_>, _>>()?;
        return play::step_through(&sources, &options, output).map(|()| true);
    }
    let mut all_agree = true;
    for name in &invocation.files {
        all_agree &= match check(name, &options, invocation.is_set("update"), output) {
            Err(Failure::Errors(errors)) => output.report(&errors.0).map(|()| false)?,
            outcome => outcome?,
        };
    }
    Ok(all_agree)
}

/// A transcript gives the same answers wherever it is replayed, unless `-chdir` names a folder for it.
fn session_options(invocation: &Invocation) -> Result<Options, Diagnostic> {
    let given = |flags: &[&'static str]| flags.iter().copied().find(|flag| invocation.value(flag).is_some());
    let mut options = invocation.options()?;
    if invocation.files.is_empty() {
        return Err(Diagnostic::error(Code::Usage, "`replay` needs a transcript")
            .hint("name a file, or the number of a lesson"));
    }
    if let Some(flag) = given(&["e", "scope"]) {
        return Err(Diagnostic::error(Code::Usage, format!("`replay` takes no -{flag}"))
            .hint("write an entry in the transcript"));
    }
    if invocation.value("chdir").is_none() {
        if let Some(flag) = given(&["var", "var-file", "state", "schema"]) {
            return Err(
                Diagnostic::error(Code::Usage, format!("with `replay`, -{flag} needs a folder")).hint("add `-chdir .`")
            );
        }
        options.folder = None;
    }
    Ok(options)
}

/// A file, or else the built-in lesson with this number.
fn read(name: &str) -> Result<Arc<Source>, Diagnostic> {
    match lesson(name).filter(|_| !Path::new(name).exists()) {
        Some(text) => Ok(Source::new(format!("lesson {name}"), text)),
        None => Ok(Source::new(
            name,
            crate::config::read_text(&crate::host::Native, name.as_ref()).map_err(|error| unreadable(name, &error))?,
        )),
    }
}

fn open(options: &Options) -> Result<Session, Failure> {
    Session::open(options.clone()).map_err(|errors| Failure::Errors(Errors(errors)))
}

fn check(name: &str, options: &Options, updates: bool, output: &mut Output) -> Result<bool, Failure> {
    let source = read(name)?;
    let (transcript, mut session) = (Transcript::parse(&source)?, open(options)?);
    let replayed = transcript.rewritten(|entry| escaped(&response(&mut session, entry, Look::Exact)).into_owned());
    let agrees = replayed == source.text;
    let verdict = if agrees {
        "every answer is as written"
    } else if updates {
        std::fs::write(name, replayed)
            .map_err(|error| Diagnostic::error(Code::Unwritable, format!("cannot write {name}: {error}")))?;
        "updated"
    } else {
        show_difference(&source, &replayed, output)?;
        "the answers differ; -update rewrites them"
    };
    output.flush()?;
    output.remark(&format!("{}: {verdict}", source.name), owo_colors::Style::new());
    Ok(agrees || updates)
}

fn show_difference(source: &Source, replayed: &str, output: &mut Output) -> io::Result<()> {
    let (diff, look) = (TextDiff::from_lines(source.text.as_str(), replayed), output.look());
    let text = diff.unified_diff().header(&source.name, &format!("{} (replayed)", source.name)).to_string();
    text.lines().try_for_each(|line| {
        output.line(&match line.chars().next() {
            Some('+') => look.styled(line, ADDED),
            Some('-') => look.styled(line, REMOVED),
            Some('@') => look.styled(line, FAINT),
            _ => look.prose(line).into_owned(),
        })
    })
}

/// All that the prompt would show for an entry: warnings, answers and errors, each with its line end.
fn response(session: &mut Session, text: &str, look: Look) -> String {
    let mut shown = Vec::new();
    for entry in Entries::typed(text) {
        let reply = session.run_entry(&entry);
        shown.extend(reply.warnings().iter().map(|warning| look.diagnostic(warning)));
        shown.extend(reply.answers.iter().map(|answer| look.answer(answer).into_owned()));
        shown.extend(reply.errors().iter().map(|error| look.diagnostic(error)));
    }
    shown.into_iter().map(|text| text + "\n").collect()
}
