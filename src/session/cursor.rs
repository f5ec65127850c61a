//! What surrounds the cursor in an unfinished entry, going by its tokens alone.

use super::entries::Entries;
use crate::eval::function::Function;
use crate::functions;
use crate::syntax::{Piece, Token, pieces};

/// Typed at the cursor, so that the last token tells whether the cursor is in a name, a string or a comment.
const PROBE: char = 'x';

/// The last entry in some text, up to the cursor.
pub struct Cursor {
    text: String,
    /// Without blank space and comments, and ending in the one at the cursor.
    pieces: Vec<Piece>,
    /// For each piece, the opening bracket that it lies in. A closing bracket lies in its partner.
    parents: Vec<Option<usize>>,
}

/// A `for` around the cursor.
pub struct Loop<'a> {
    pub names: Vec<&'a str>,
    /// `for k, v in local.tags :`
    pub header: &'a str,
}

impl Cursor {
    pub fn after(text: &str) -> Self {
        let entries = Entries::split("", &format!("{text}{PROBE}"));
        let text = entries.last().map_or("", |entry| entry.text.trim_end_matches('\n')).to_owned();
        let mut pieces = pieces(&text);
        let last = pieces.pop();
        pieces.retain(|piece| match piece.token {
            Token::Other => !text[piece.range()].trim().is_empty(),
            token => token != Token::Comment,
        });
        pieces.extend(last);
        let (mut open, mut parents) = (Vec::new(), Vec::new());
        for (at, piece) in pieces.iter().enumerate() {
            parents.push(if piece.token == Token::Close { open.pop() } else { open.last().copied() });
            open.extend((piece.token == Token::Open).then_some(at));
        }
        Self { text, pieces, parents }
    }

    /// The entry so far.
    pub fn entry(&self) -> &str {
        self.text.strip_suffix(PROBE).unwrap_or(&self.text)
    }

    /// The position of the piece at the cursor. Other methods count pieces in the same way.
    pub fn here(&self) -> usize {
        self.pieces.len().saturating_sub(1)
    }

    pub fn token(&self, at: usize) -> Option<Token> {
        self.pieces.get(at).map(|piece| piece.token)
    }

    /// The text of a piece, and none for one that is not there.
    pub fn word(&self, at: usize) -> &str {
        self.pieces.get(at).map_or("", |piece| &self.text[piece.range()])
    }

    /// The text of the piece that lies `steps` before another.
    pub fn before(&self, at: usize, steps: usize) -> &str {
        at.checked_sub(steps).map_or("", |at| self.word(at))
    }

    /// What has been typed from the start of a piece to the cursor.
    pub fn typed_from(&self, at: usize) -> &str {
        self.pieces.get(at).and_then(|piece| self.entry().get(piece.start..)).unwrap_or_default()
    }

    /// Whether only blank space lies between a piece and the start of its line.
    pub fn starts_line(&self, at: usize) -> bool {
        let earlier = self.pieces.get(at).map_or("", |piece| &self.text[..piece.start]).trim_end_matches([' ', '\t']);
        earlier.is_empty() || earlier.ends_with('\n')
    }

    fn touches_previous(&self, at: usize) -> bool {
        at > 0 && self.pieces[at - 1].end == self.pieces[at].start
    }

    /// The brackets that are open at the cursor, innermost first.
    pub fn open_brackets(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents.last().copied().flatten(), |&open| self.parents[open])
    }

    /// The pieces directly inside a bracket, or outside all.
    pub fn inside(&self, open: Option<usize>) -> impl DoubleEndedIterator<Item = usize> {
        (open.unwrap_or(0)..self.pieces.len()).filter(move |&at| self.parents[at] == open)
    }

    /// The first piece of a name such as `provider::terraform::encode_expr`, given its last.
    pub fn name_start(&self, mut at: usize) -> usize {
        while at >= 3 && [self.word(at - 2), self.word(at - 1)] == [":", ":"] {
            at -= 3;
        }
        at
    }

    /// The operand that ends just before a `.` or `[`, such as `merge(a, b).tags[0]`.
    pub fn operand_before(&self, step: usize) -> Option<&str> {
        let last = step.checked_sub(1).filter(|_| self.word(step) == "." || self.touches_previous(step))?;
        let mut at = last;
        loop {
            let is_step = self.before(at, 1) == ".";
            at = match self.token(at)? {
                Token::Close => {
                    at = self.parents[at]?;
                    if !self.touches_previous(at) || !matches!(self.token(at - 1)?, Token::Name | Token::Close) {
                        break;
                    }
                    at - 1
                }
                Token::Name | Token::Number | Token::Other if is_step => at.checked_sub(2)?,
                Token::Name => {
                    at = self.name_start(at);
                    break;
                }
                _ => return None,
            };
        }
        Some(&self.text[self.pieces[at].start..self.pieces[last].end])
    }

    /// The loops whose names are in force at the cursor, innermost first.
    pub fn loops(&self) -> impl Iterator<Item = Loop<'_>> {
        self.open_brackets().filter(|open| self.word(open + 1) == "for").filter_map(|open| {
            let colon = self.inside(Some(open)).find(|&at| self.word(at) == ":")?;
            let names = (open + 2..colon).map(|at| self.word(at)).take_while(|word| *word != "in");
            let header = &self.text[self.pieces[open + 1].start..self.pieces[colon].end];
            Some(Loop { names: names.filter(|word| *word != ",").collect(), header })
        })
    }

    /// The innermost function whose arguments are being typed, and the position of the current one.
    pub fn call(&self) -> Option<(&'static Function, usize)> {
        self.open_brackets().filter(|&open| open > 0 && self.word(open) == "(").find_map(|open| {
            let name = &self.text[self.pieces[self.name_start(open - 1)].start..self.pieces[open - 1].end];
            let function = functions::find(name.trim_start_matches("core::"))?;
            Some((function, self.inside(Some(open)).filter(|&at| self.word(at) == ",").count()))
        })
    }

    /// Whether a type belongs here: after `var.x:`, or after `type =` in a variable or an output.
    pub fn wants_type(&self) -> bool {
        if [self.word(0), self.word(1), self.word(3)] == ["var", ".", ":"] {
            return self.inside(None).all(|at| self.word(at) != "=");
        }
        let Some(block) = self.open_brackets().last().filter(|_| matches!(self.word(0), "variable" | "output")) else {
            return false;
        };
        let argument = self.inside(Some(block)).rfind(|&at| self.starts_line(at) || at == block + 1);
        argument.is_some_and(|at| [self.word(at), self.word(at + 1)] == ["type", "="])
    }
}
