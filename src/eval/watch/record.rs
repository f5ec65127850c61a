//! What was seen of an expression.

use crate::diagnostic::{Diagnostic, Span};
use crate::eval::trace::Purpose;
use crate::syntax::{Operator, Piece, Token, pieces};
use crate::value::text::is_identifier;
use crate::value::{Text, Value, shortened};

/// Enough to fill a line, even if most of it is comments and indentation.
const MOST_BYTES_READ: usize = 8_000;

/// One evaluation of one expression.
pub struct Watched {
    pub span: Span,
    /// The name and place of each value that it is the formula of, outermost first.
    pub headings: Vec<String>,
    /// Its form with all else left out, such as `upper(…)`, if its text may hold a secret.
    pub outline: Option<String>,
    /// The operator that was applied last.
    pub operator: Option<Operator>,
    pub value: Value,
    /// The first error in it, even if something further out then dropped that.
    pub error: Option<Diagnostic>,
    /// In the order of evaluation. Literals are left out.
    pub parts: Vec<Part>,
}

pub enum Part {
    Inner(Watched),
    Turn(Turn),
    /// This many turns of a loop are left out.
    Skipped(usize),
    Converted {
        before: Value,
        after: Value,
        purpose: Purpose,
    },
    /// The result that `?:` took. `None` if its condition is unknown.
    Chose(Option<bool>),
    /// The operands of `==`.
    Compared([Value; 2]),
    /// In place of all parts, as they go into a marked value.
    Hidden,
}

pub struct Turn {
    pub variables: Vec<(Text, Value)>,
    /// Present if this is the first turn that has it.
    pub flaw: Option<Flaw>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    Error,
    /// The turn gives `false`, as the one that breaks an `alltrue` does.
    False,
}

impl Watched {
    /// A value that was simply there.
    pub fn plain(span: Span, value: Value) -> Self {
        Self { span, headings: Vec::new(), outline: None, operator: None, value, error: None, parts: Vec::new() }
    }

    /// The source on one line, without comments, of at most `longest` characters.
    pub fn text(&self, longest: usize) -> String {
        let text = self.outline.as_deref().or(self.span.public_text()).unwrap_or("…");
        let start = &text[..text.floor_char_boundary(MOST_BYTES_READ)];
        let kept = |piece: Piece| if piece.token == Token::Comment { "\n" } else { &start[piece.start..piece.end] };
        let code: String = pieces(start).into_iter().map(kept).collect();
        let mut joined = String::new();
        for line in code.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let is_tight = joined.is_empty() || joined.ends_with(['(', '[']) || line.starts_with([')', ']']);
            joined.extend([if is_tight { "" } else { " " }, line]);
        }
        shortened(joined.replace(char::is_control, " "), longest)
    }

    /// Whether it only repeats what its turn of a loop has said.
    pub(super) fn is_loop_variable(&self) -> bool {
        self.error.is_none() && self.span.text() != "_" && is_identifier(self.span.text())
    }

    /// The error that arose here, rather than in a part.
    pub fn own_error(&self) -> Option<&Diagnostic> {
        self.error.as_ref().filter(|error| !inner(&self.parts).any(|part| part.fails_with(error)))
    }

    /// The step with no parts that the error started at, such as a reference to a value that fails.
    pub fn failed_leaf(&mut self) -> Option<&mut Self> {
        let (error, mut step) = (self.error.clone()?, self);
        while !step.parts.is_empty() {
            let mut parts = step.parts.iter_mut().flat_map(|part| match part {
                Part::Turn(turn) => &mut turn.parts,
                other => std::slice::from_mut(other),
            });
            step = parts.find_map(|part| match part {
                Part::Inner(inner) if inner.fails_with(&error) => Some(inner),
                _ => None,
            })?;
        }
        Some(step)
    }

    /// An error gains notes on its way out of a module.
    fn fails_with(&self, error: &Diagnostic) -> bool {
        self.error.as_ref().is_some_and(|own| own.span() == error.span() && own.summary() == error.summary())
    }
}

impl Turn {
    /// `k = "a", v = 1`.
    pub fn text(&self, longest_value: usize) -> String {
        let show = |(name, value): &(Text, Value)| format!("{name} = {}", value.literal_within(longest_value));
        self.variables.iter().map(show).collect::<Vec<_>>().join(", ")
    }
}

/// The expressions among these parts, and in their turns.
pub(super) fn inner(parts: &[Part]) -> impl Iterator<Item = &Watched> {
    let opened = parts.iter().flat_map(|part| match part {
        Part::Turn(turn) => &turn.parts,
        _ => std::slice::from_ref(part),
    });
    opened.filter_map(|part| if let Part::Inner(watched) = part { Some(watched) } else { None })
}
