//! Why a conversion failed, and how to say so.

use crate::diagnostic::{Code, Diagnostic, Span, nearest, plural};
use crate::limits::Limit;
use crate::value::text::{excerpt, quoted};
use crate::value::{Path, Step, Text, Type, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    /// No value of this kind converts.
    Kind,
    /// A string that does not spell a number or a bool.
    Spelling,
    OutOfRange,
    /// With its defaults filled in.
    TooLarge(Limit),
    NoCommonType,
    Missing(Text),
}

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub path: Path,
    pub problem: Problem,
    found: Value,
    wanted: Type,
    is_secret: bool,
    /// The fault lies somewhere inside a marked value, whose keys the path must not give away.
    path_is_cut: bool,
}

impl Mismatch {
    pub(super) fn new(found: &Value, wanted: &Type, problem: Problem) -> Box<Self> {
        let (found, wanted) = (found.clone(), wanted.clone());
        Box::new(Self { path: Path::default(), problem, found, wanted, is_secret: false, path_is_cut: false })
    }

    pub(super) fn behind(mut self: Box<Self>, step: Step) -> Box<Self> {
        self.path.0.insert(0, step);
        self
    }

    /// Keeps the content of the value out of the message. Positions and declared names may stay.
    pub fn concealed(mut self: Box<Self>) -> Box<Self> {
        if let Some(first_key) = self.path.0.iter().position(|step| matches!(step, Step::Key(_))) {
            self.path.0.truncate(first_key);
            self.path_is_cut = true;
        }
        self.is_secret = true;
        self
    }

    fn needed(&self) -> String {
        match (&self.problem, &self.wanted) {
            (Problem::Missing(name), _) => format!("an object with the attribute {}", quoted(name)),
            (_, Type::Tuple(elements)) => format!("a tuple of {}", plural(elements.len(), "element")),
            _ => self.wanted.phrase(),
        }
    }

    fn fault(&self) -> String {
        match (&self.problem, &self.found, &self.wanted) {
            (Problem::Missing(_), ..) => "lacks it".to_owned(),
            (Problem::NoCommonType, ..) => "has elements with no type in common".to_owned(),
            (Problem::Spelling, Value::String(text), _) if !self.is_secret => {
                format!("is the string {}", excerpt(text))
            }
            (Problem::Spelling, ..) => "is a string that does not spell one".to_owned(),
            (_, Value::Tuple(items), Type::Tuple(_)) => format!("has {}", items.len()),
            _ => format!("is {}", self.found.phrase()),
        }
    }

    fn hint(&self, span: Option<&Span>) -> Option<String> {
        let source = span.and_then(Span::public_text).filter(|text| text.len() <= 40 && !text.contains(['\n', '?']));
        let source = source.filter(|_| self.path.is_empty() && !self.path_is_cut).unwrap_or("…");
        let visible_text = self.found.as_str().filter(|_| !self.is_secret);
        let hint = match (&self.problem, self.found.ty(), &self.wanted) {
            (_, Type::Bool, Type::Number) => format!("a bool never becomes a number; write `{source} ? 1 : 0`"),
            (_, Type::Number, Type::Bool) => format!("a number never becomes a bool; write `{source} != 0`"),
            (Problem::Spelling, _, Type::Bool) => r#"only "true", "false", "1" and "0" become bools"#.to_owned(),
            (Problem::Spelling, ..) if visible_text.is_some_and(|text| text.trim() != text) => {
                "a number has no spaces around it; `trimspace` removes them".to_owned()
            }
            (Problem::NoCommonType, ..) => {
                format!("all the elements of a {} have one type; a tuple or object may mix", self.wanted.keyword())
            }
            (Problem::Missing(name), ..) if !self.is_secret => {
                let keys = self.found.entries()?.iter().map(|(key, _)| key.as_str());
                let typo = nearest(name, keys.filter(|key| self.wanted.attribute(key).is_none()))?;
                format!("it has {}; did you mean {}?", quoted(typo), quoted(name))
            }
            (Problem::Kind, found, Type::List(_) | Type::Set(_)) if found.is_primitive() => {
                format!("for one element, write `[{source}]`")
            }
            (Problem::Kind, found, Type::String) if found.is_sequence() || found.is_mapping() => {
                "`join` or `jsonencode` makes a string of a collection".to_owned()
            }
            _ => return None,
        };
        Some(hint)
    }

    /// The error for `subject`, the thing that needed the value: `var.zones`, ``the operator `+` ``.
    pub fn report(&self, subject: &str, span: Option<Span>) -> Diagnostic {
        if !self.is_secret && span.as_ref().is_some_and(Span::is_concealed) {
            return Box::new(self.clone()).concealed().report(subject, span);
        }
        let (needed, fault, path) = (self.needed(), self.fault(), &self.path);
        let is_address = !subject.contains(' ');
        let error = match () {
            () if let Problem::TooLarge(limit) = self.problem => limit.into(),
            () if self.problem == Problem::OutOfRange => Limit::Exponent.into(),
            () if self.path_is_cut => {
                Diagnostic::error(Code::Conversion, format!("part of {subject} needs {needed}, but it {fault}"))
            }
            () if path.is_empty() => {
                Diagnostic::error(Code::Conversion, format!("{subject} needs {needed}, but this {fault}"))
            }
            () if is_address => {
                Diagnostic::error(Code::Conversion, format!("{subject}{path} needs {needed}, but it {fault}"))
            }
            () => Diagnostic::error(
                Code::Conversion,
                format!("{subject} needs {needed} at {path}, but that element {fault}"),
            ),
        };
        let error = match self.hint(span.as_ref()) {
            Some(hint) => error.hint(hint),
            None => error,
        };
        span.into_iter().fold(error, Diagnostic::at)
    }
}
