//! `tfsh replay`: checks, updates or shows transcripts.

mod play;
mod respond;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;

pub use play::play_lesson;
use respond::open;
use similar::TextDiff;

use super::flags::{Flags, VariableFlag};
use super::outcome::{Failure, Outcome, Status};
use super::output::Output;
use super::style::{ADDED, FAINT, REMOVED};
use crate::config::unreadable;
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::options::Options;
use crate::session::lesson;
use crate::transcript::Transcript;

/// Succeeds if every answer is as written, or has been rewritten.
pub fn run(flags: &Flags, output: &mut Output) -> Outcome {
    let options = session_options(flags)?;
    if flags.step {
        if flags.update {
            return Err(Diagnostic::error(Code::Usage, "-step and -update cannot be used together").into());
        }
        if !io::stdin().is_terminal() {
            return Err(Diagnostic::error(Code::Usage, "-step waits for keys, so it needs a terminal").into());
        }
        let sources = flags.operands.iter().map(|name| read(name)).collect::<Result<Vec<_>, _>>()?;
        return play::step_through(&sources, &options, output).map(|()| Status::Success);
    }
    let mut all_agree = true;
    for name in &flags.operands {
        all_agree &= match check(name, &options, flags.update, output) {
            Err(Failure::Errors(errors)) => output.report(&errors.0).map(|()| false)?,
            outcome => outcome?,
        };
    }
    Ok(Status::of_success(all_agree))
}

/// A transcript gives the same answers wherever it is replayed, unless `-chdir` names a folder for it.
fn session_options(flags: &Flags) -> Result<Options, Diagnostic> {
    let mut options = flags.options()?;
    if flags.chdir.is_none() {
        let variable = flags.variables.first().map(|given| match given {
            VariableFlag::Assignment(_) => "var",
            VariableFlag::File(_) => "var-file",
        });
        let files = [("state", flags.state.as_ref()), ("schema", flags.schema.as_ref()), ("mock", flags.mocks.first())];
        if let Some(flag) = variable.or_else(|| files.iter().find_map(|(flag, file)| file.map(|_| *flag))) {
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

fn check(name: &str, options: &Options, updates: bool, output: &mut Output) -> Result<bool, Failure> {
    let source = read(name)?;
    let (transcript, mut session) = (Transcript::parse(&source)?, open(options)?);
    let replayed = transcript.replayed(&mut session);
    let agrees = replayed == source.text;
    let verdict = if agrees {
        "every answer is as written"
    } else if updates {
        super::write::replace_file(name.as_ref(), replayed.as_bytes())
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
