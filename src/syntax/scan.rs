//! A forgiving look at text, a line at a time: where an entry ends, and what each stretch is.

use super::lexical::identifier;
use crate::value::text::ByteSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Name,
    Number,
    /// String or heredoc text, with its quotes or markers.
    Text,
    Comment,
    /// A bracket, `${` or `%{`.
    Open,
    Close,
    /// Operators, punctuation and blank space.
    Other,
}

enum Open {
    Bracket(u8),
    Quote,
    Heredoc(String),
    Comment,
}

#[derive(Default)]
pub struct Scanner {
    open: Vec<Open>,
    /// Something can never be closed, so waiting for more lines would not help.
    is_broken: bool,
}

impl Scanner {
    /// Whether the lines so far leave a bracket, heredoc or comment open.
    pub fn wants_more(&self) -> bool {
        !self.open.is_empty() && !self.is_broken
    }

    pub fn reset(&mut self) {
        self.open.clear();
        self.is_broken = false;
    }

    /// Reads one line, and hands each stretch of it to `emit` in order.
    pub fn scan_line<'a>(&mut self, line: &'a str, emit: impl FnMut(Token, &'a str)) {
        self.scan(line, Self::code, emit);
    }

    /// Reads one line only for what it opens and closes.
    pub fn skim_line(&mut self, line: &str) {
        const MATTERS: ByteSet = ByteSet::of(b"\"()[]{}#/<");
        let code = |scanner: &mut Self, rest: &str| match MATTERS.gap_in(rest) {
            at if at < rest.len() => (Token::Other, at + scanner.code(&rest[at..]).1),
            end => (Token::Other, end),
        };
        self.scan(line, code, |_, _| {});
    }

    fn scan<'a>(
        &mut self,
        line: &'a str,
        code: impl Fn(&mut Self, &str) -> (Token, usize),
        mut emit: impl FnMut(Token, &'a str),
    ) {
        if matches!(self.open.last(), Some(Open::Heredoc(marker)) if marker == line.trim()) {
            self.open.pop();
            return emit(Token::Text, line);
        }
        let mut rest = line;
        while !rest.is_empty() {
            let (token, length) = match self.open.last() {
                Some(Open::Comment) => (Token::Comment, self.comment(rest)),
                Some(Open::Quote) => self.text(rest.as_bytes(), true),
                Some(Open::Heredoc(_)) => self.text(rest.as_bytes(), false),
                _ => code(self, rest),
            };
            let (stretch, after) = rest.split_at(rest.ceil_char_boundary(length.min(rest.len())));
            emit(token, stretch);
            rest = after;
        }
        self.is_broken |= self.open.pop_if(|open| matches!(open, Open::Quote)).is_some();
    }

    fn comment(&mut self, rest: &str) -> usize {
        rest.find("*/").inspect(|_| drop(self.open.pop())).map_or(rest.len(), |end| end + 2)
    }

    fn text(&mut self, rest: &[u8], is_quoted: bool) -> (Token, usize) {
        let mut at = 0;
        while at < rest.len() {
            at += match rest[at..] {
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
                [b'$' | b'%', b'{', ..] if at == 0 => return self.opens(Open::Bracket(b'}'), Token::Open, 2),
                [b'$' | b'%', b'{', ..] => break,
                [b'\\', ..] if is_quoted => 2,
                [b'"', ..] if is_quoted => {
                    self.open.pop();
                    return (Token::Text, at + 1);
                }
                _ => 1,
            };
        }
        (Token::Text, at)
    }

    fn opens(&mut self, open: Open, token: Token, length: usize) -> (Token, usize) {
        self.open.push(open);
        (token, length)
    }

    fn code(&mut self, rest: &str) -> (Token, usize) {
        match rest.as_bytes() {
            [b'"', ..] => self.opens(Open::Quote, Token::Text, 1),
            [b'(', ..] => self.opens(Open::Bracket(b')'), Token::Open, 1),
            [b'[', ..] => self.opens(Open::Bracket(b']'), Token::Open, 1),
            [b'{', ..] => self.opens(Open::Bracket(b'}'), Token::Open, 1),
            [closer @ (b')' | b']' | b'}'), ..] => {
                self.is_broken |= !matches!(self.open.pop(), Some(Open::Bracket(wanted)) if wanted == *closer);
                (Token::Close, 1)
            }
            [b'#', ..] | [b'/', b'/', ..] => (Token::Comment, rest.len()),
            [b'/', b'*', ..] => self.opens(Open::Comment, Token::Comment, 2),
            [b'<', b'<', ..] => match identifier(rest[2..].strip_prefix('-').unwrap_or(&rest[2..])) {
                Ok(("" | "\n" | "\r\n", marker)) => {
                    self.opens(Open::Heredoc(marker.to_owned()), Token::Text, rest.len())
                }
                _ => (Token::Other, 2),
            },
            [b'0'..=b'9', ..] => (Token::Number, number_length(rest.as_bytes())),
            [b'A'..=b'Z' | b'a'..=b'z' | b'_' | 0x80.., ..] if let Ok((_, name)) = identifier(rest) => {
                (Token::Name, name.len())
            }
            _ => (Token::Other, 1),
        }
    }
}

/// One stretch of a text.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub token: Token,
    pub start: usize,
    pub end: usize,
}

impl Piece {
    pub fn range(&self) -> std::ops::Range<usize> {
        self.start..self.end
    }
}

/// The stretches that make up a text of any number of lines.
pub fn pieces(text: &str) -> Vec<Piece> {
    let (mut scanner, mut pieces, mut end) = (Scanner::default(), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        scanner.scan_line(line, |token, stretch| {
            end += stretch.len();
            pieces.push(Piece { token, start: end - stretch.len(), end });
        });
    }
    pieces
}

fn number_length(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += match text[at..] {
            [b'0'..=b'9', ..] => 1,
            [b'.' | b'e' | b'E', b'0'..=b'9', ..] => 2,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 3,
            _ => return at,
        };
    }
}
