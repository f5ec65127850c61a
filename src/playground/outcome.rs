//! What came of one entry.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::problem::{Problem, problems};
use crate::diagnostic::Source;
use crate::resolve::Mode;
use crate::session::{self, Console, Request, Session};
use crate::syntax::{Entry, parse_entry};
use crate::value::{Value, shortened};

/// A page that was given more of an answer would stall.
const LONGEST_ANSWER: usize = 4 << 20;
const LONGEST_TYPE: usize = 2_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    warnings: Vec<Problem>,
    answers: Vec<Answer>,
    errors: Vec<Problem>,
    is_expression: bool,
    r#type: Option<String>,
    may_hold_secret: bool,
    quits: bool,
    pub created: Vec<CreatedFile>,
    scope: String,
    is_planning: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    text: String,
    is_code: bool,
    omitted: usize,
}

#[derive(Serialize)]
pub struct CreatedFile {
    pub path: String,
    pub text: String,
}

pub fn run(session: &mut Session, text: &str, root: &Path) -> Outcome {
    let entry = Source::new("<prompt>", format!("{text}\n"));
    let is_expression = is_expression(session, &entry);
    let reply = session.run_entry(&entry);
    let has_value = is_expression && reply.errors().is_empty();
    let find_type = |console: &mut Console| Ok(console.last.bindings().first().map(|(_, value)| shown_type(value)));
    Outcome {
        warnings: problems(reply.warnings(), root),
        errors: problems(reply.errors(), root),
        is_expression,
        r#type: has_value.then(|| session.limited(find_type).ok()?).flatten(),
        may_hold_secret: session.may_hold_secret(&entry),
        quits: reply.request == Some(Request::Quit),
        created: Vec::new(),
        scope: session.scope().unwrap_or_default(),
        is_planning: session.limited(|console| Ok(console.evaluation.inputs.mode == Mode::Plan)).unwrap_or_default(),
        answers: reply.answers.into_iter().map(cut_short).collect(),
    }
}

/// The keys of a secret are part of it, and nobody has asked to see them.
pub fn shown_type(value: &Value) -> String {
    let ty = value.ty();
    if value.contains_marks() { ty.keyword().to_owned() } else { shortened(ty.to_string(), LONGEST_TYPE) }
}

/// Parsing is held to the session's limit of nesting too.
pub fn is_expression(session: &mut Session, entry: &Arc<Source>) -> bool {
    session.limited(|_| Ok(matches!(parse_entry(entry), Ok(Entry::Expression(_))))).unwrap_or_default()
}

fn cut_short(session::Answer { mut text, is_code, .. }: session::Answer) -> Answer {
    let omitted = text.drain(text.floor_char_boundary(LONGEST_ANSWER)..).as_str().len();
    Answer { text, is_code, omitted }
}
