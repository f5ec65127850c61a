//! What an entry gives, and the forms that an answer can take.

use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::limits;
use crate::options::Format;
use crate::syntax::Formula;
use crate::value::Value;
use crate::value::json::{self, Escapes, GAPS_WITH_PATHS, Gap};

/// What came of running some text in a [`Session`](super::Session).
#[derive(Debug, Default)]
pub struct Reply {
    pub(crate) answers: Vec<Answer>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) errors: Errors,
    pub(crate) request: Option<Request>,
    pub(super) format: Format,
    /// What `:load` has read, by the argument that names it, for the session to run.
    pub(super) script: Option<(Span, String)>,
    /// Room for the next answer, left by one that has been delivered.
    pub(super) spare: String,
}

#[derive(Debug)]
pub(crate) struct Answer {
    pub text: String,
    /// It is written in the language, and so can be highlighted, rather than in prose.
    pub is_code: bool,
}

/// What only the loop around a session can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Quit,
    /// Play this transcript, in place of the answer that spells it out.
    Lesson(&'static str),
}

impl Reply {
    /// What the console would print on standard output, without the final line ends.
    /// An expression has one answer, and a declaration none.
    pub fn answers(&self) -> impl Iterator<Item = &str> {
        self.answers.iter().map(|answer| answer.text.as_str())
    }

    /// What is worth knowing, but did not stop the entry.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Why the entry failed. Empty if it did not.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors.0
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        while let Some(answer) = self.answers.pop() {
            self.spare = answer.text;
        }
        self.warnings.clear();
        self.errors.0.clear();
    }

    /// Says why a listing has a gap, once for each cause.
    pub(super) fn warn_of(&mut self, error: &Diagnostic) {
        const MOST: usize = 10;
        if self.warnings.len() < MOST && self.warnings.iter().all(|earlier| earlier.span() != error.span()) {
            self.warnings.push(error.clone().into_warning());
        }
    }

    /// Answers in prose.
    pub(super) fn say(&mut self, prose: String) -> Result<(), Errors> {
        self.add_text(prose, false);
        Ok(())
    }

    pub(super) fn add_text(&mut self, text: String, is_code: bool) {
        let text = match self.format {
            Format::Json { .. } => json::encode(&Value::String(text.into()), Escapes::Minimal).0,
            _ => text,
        };
        self.answers.push(Answer { text, is_code });
    }

    pub(super) fn add_value(&mut self, value: &Value, question: &Formula) -> Result<(), Diagnostic> {
        self.write_value(value).map_err(|error| error.at(question.span()))
    }

    fn write_value(&mut self, value: &Value) -> Result<(), Diagnostic> {
        refuse_type_inside(value)?;
        let text = match (self.format, value.bare()) {
            (Format::Console, _) => value.console_text_in(std::mem::take(&mut self.spare)),
            (_, Value::Type(ty)) => {
                self.add_text(ty.to_string(), true);
                return Ok(());
            }
            (Format::Raw, _) => raw_text(value)?,
            (Format::Json { is_partial }, _) => {
                let value = if is_partial { &self.without_open_objects(value) } else { value };
                let (text, gaps) = json::encode(value, Escapes::Minimal);
                match gaps.first() {
                    Some(_) if is_partial => {
                        self.warnings.push(describe_gaps(&gaps, Diagnostic::warning, "so it is written as null"))
                    }
                    Some(_) => {
                        let error = describe_gaps(&gaps, Diagnostic::error, "which JSON cannot show");
                        return Err(error.hint("with -partial, such parts are written as null"));
                    }
                    None => {}
                }
                text
            }
        };
        limits::check_text(text.len())?;
        self.answers.push(Answer { text, is_code: self.format != Format::Raw });
        Ok(())
    }

    /// Of an object that may have any attribute, such as a resource with no schema, keeps those that are known.
    fn without_open_objects(&mut self, value: &Value) -> Value {
        fn closed(value: &Value, found: &mut bool) -> Value {
            if value.is_marked() || value.is_wholly_known() {
                return value.clone();
            }
            *found |= value.open_attributes().is_some();
            let parts = value.open_attributes().unwrap_or(value);
            match (parts.items(), parts.entries()) {
                (Some(items), _) => Value::tuple(items.iter().map(|item| closed(item, found))),
                (_, Some(all)) => Value::object(all.iter().map(|(key, part)| (key.clone(), closed(part, found)))),
                _ => value.clone(),
            }
        }
        let mut found = false;
        let value = closed(value, &mut found);
        let summary = "an object in the answer may have more attributes, which are unknown and left out";
        self.warnings.extend(found.then(|| Diagnostic::warning(Code::Unprintable, summary)));
        value
    }
}

pub(super) fn refuse_type_inside(value: &Value) -> Result<(), Diagnostic> {
    if value.contains_marks() && value.deep_marks().from_type && !matches!(value.bare(), Value::Type(_)) {
        return Err(Diagnostic::error(
            Code::NotAllowedHere,
            "the result of `type` can only be shown, not used in another value",
        ));
    }
    Ok(())
}

fn raw_text(value: &Value) -> Result<String, Diagnostic> {
    let found = match value {
        Value::String(text) => return Ok(text.to_string()),
        Value::Number(_) | Value::Bool(_) => return Ok(value.console_text()),
        _ if !value.is_known() => "unknown".to_owned(),
        Value::Marked(marked) => marked.marks.adjective().to_owned(),
        other => other.phrase(),
    };
    let error =
        Diagnostic::error(Code::Unprintable, format!("-raw prints a string, a number or a bool, but this is {found}"));
    Err(if value.children().next().is_some() { error.hint("use -json, or `join` the elements") } else { error })
}

fn describe_gaps(gaps: &[Gap], start: fn(Code, String) -> Diagnostic, consequence: &str) -> Diagnostic {
    let mut lines = gaps.iter().take(GAPS_WITH_PATHS).map(|Gap { path, reason }| match path.is_empty() {
        true => format!("the answer is {reason}"),
        false => format!("the answer's {path} is {reason}"),
    });
    let first = start(Code::Unprintable, format!("{}, {consequence}", lines.next().unwrap_or_default()));
    let rest = (gaps.len() > GAPS_WITH_PATHS).then(|| format!("and {} more parts", gaps.len() - GAPS_WITH_PATHS));
    lines.chain(rest).fold(first, Diagnostic::note)
}
