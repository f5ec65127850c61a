//! Nests a template's flat pieces by their `if` and `for` directives. That comes after `~` and `<<-` have trimmed the
//! text, as they look at neighbours whatever the nesting.

use std::borrow::Cow;

use super::constructor::LoopHeader;
use super::lexical::{Stop, stop};
use super::parser::Parser;
use super::{Expr, Kind, Loop};
use crate::diagnostic::Range;
use crate::value::Value;

pub(super) struct Piece<'s> {
    pub kind: PieceKind<'s>,
    pub range: Range,
    /// Whether a `~` strips the text before it, and the text after it.
    pub strips: [bool; 2],
}

pub(super) enum PieceKind<'s> {
    Text(Cow<'s, str>),
    Value(Expr),
    If(Expr),
    For(Box<LoopHeader>),
    /// `else`, `endif` or `endfor`.
    Closer(&'static str),
}

type Pieces<'s> = std::vec::IntoIter<Piece<'s>>;
type Closer = Option<(&'static str, Range)>;

impl Parser<'_> {
    pub fn assemble(&self, mut pieces: Vec<Piece>, unindent: fn(&mut [Piece])) -> Result<Kind, Stop> {
        strip(&mut pieces);
        unindent(&mut pieces);
        if pieces.len() == 1
            && let Some(Piece { kind: PieceKind::Value(only), .. }) =
                pieces.pop_if(|piece| matches!(piece.kind, PieceKind::Value(_)))
        {
            return Ok(Kind::Group(Box::new(only)));
        }
        if let [] | [Piece { kind: PieceKind::Text(_), .. }] = pieces.as_slice() {
            let text =
                if let Some(PieceKind::Text(text)) = pieces.first().map(|piece| &piece.kind) { text } else { "" };
            return Ok(Kind::Literal(Value::string(text)));
        }
        match self.parts(&mut pieces.into_iter())? {
            (parts, None) => Ok(Kind::Template(parts)),
            (_, Some((word, range))) => Err(stop(self.error(range, format!("this `{word}` has nothing to close")))),
        }
    }

    /// The parts up to the next closer that no directive among them takes.
    fn parts(&self, pieces: &mut Pieces) -> Result<(Vec<Expr>, Closer), Stop> {
        let mut parts = Vec::with_capacity(pieces.len().min(8));
        while let Some(Piece { kind, range, .. }) = pieces.next() {
            parts.push(match kind {
                PieceKind::Text(text) => Expr::new(Kind::Literal(Value::string(&*text)), range),
                PieceKind::Value(value) => value,
                PieceKind::Closer(word) => return Ok((parts, Some((word, range)))),
                PieceKind::If(condition) => {
                    let (if_true, closer) = self.branch(pieces, range, &["endif", "else"])?;
                    let if_false = match closer {
                        "else" => self.branch(pieces, range, &["endif"])?.0,
                        _ => Expr::new(Kind::Literal(Value::string("")), range),
                    };
                    Expr::new(Kind::Conditional(Box::new([condition, if_true, if_false])), range)
                }
                PieceKind::For(header) => {
                    let (key_name, value_name, collection) = *header;
                    let (value, _) = self.branch(pieces, range, &["endfor"])?;
                    let each =
                        Loop { key_name, value_name, collection, key: None, value, groups: false, condition: None };
                    Expr::new(Kind::Join(Box::new(each)), range)
                }
            });
        }
        Ok((parts, None))
    }

    fn branch(&self, pieces: &mut Pieces, opener: Range, closers: &[&str]) -> Result<(Expr, &'static str), Stop> {
        match self.deeper_at(|| opener)?.parts(pieces)? {
            (parts, Some((word, _))) if closers.contains(&word) => Ok((Expr::new(Kind::Template(parts), opener), word)),
            (_, Some((word, range))) => {
                Err(stop(self.error(range, format!("expected `{}`, but found `{word}`", closers[0]))))
            }
            (_, None) => Err(stop(self.error(opener, format!("this directive has no `%{{ {} }}`", closers[0])))),
        }
    }
}

/// What `~` does.
fn strip(pieces: &mut [Piece]) {
    for later in 1..pieces.len() {
        let (strips_earlier, strips_later) = (pieces[later].strips[0], pieces[later - 1].strips[1]);
        if strips_earlier && let PieceKind::Text(text) = &mut pieces[later - 1].kind {
            *text = text.trim_end().to_owned().into();
        }
        if strips_later && let PieceKind::Text(text) = &mut pieces[later].kind {
            *text = text.trim_start().to_owned().into();
        }
    }
}

/// What `<<-` does. Blank lines neither count nor lose any indent.
pub(super) fn remove_indent(pieces: &mut [Piece]) {
    let (mut starts_line, mut smallest, mut lines) = (true, usize::MAX, Vec::new());
    for piece in pieces {
        let PieceKind::Text(text) = &mut piece.kind else {
            smallest = if std::mem::take(&mut starts_line) { 0 } else { smallest };
            continue;
        };
        let ends_line = text.ends_with('\n');
        if starts_line && !(ends_line && text.trim().is_empty()) {
            smallest = smallest.min(text.chars().take_while(|c| c.is_whitespace()).count());
            lines.push(text);
        }
        starts_line = ends_line;
    }
    for line in lines {
        let indent: usize = line.chars().take(smallest).map(char::len_utf8).sum();
        line.to_mut().drain(..indent);
    }
}
