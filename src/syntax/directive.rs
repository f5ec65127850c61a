//! Nests a template's flat pieces by their `if` and `for` directives.

use std::borrow::Cow;

use super::parser::{Parser, Stop, stop};
use super::{Expr, Kind, Loop};
use crate::diagnostic::Range;
use crate::value::{Text, Value};

pub(super) struct Piece<'s> {
    pub kind: PieceKind<'s>,
    pub range: Range,
}

pub(super) enum PieceKind<'s> {
    Text(Cow<'s, str>),
    Value(Expr),
    If(Expr),
    For(Box<(Option<Text>, Text, Expr)>),
    /// `else`, `endif` or `endfor`.
    Closer(&'static str),
}

type Pieces<'s> = std::vec::IntoIter<Piece<'s>>;
type Closer = Option<(&'static str, Range)>;

impl Parser<'_> {
    pub fn assemble(&self, mut pieces: Vec<Piece>) -> Result<Kind, Stop> {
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
        while let Some(Piece { kind, range }) = pieces.next() {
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
