//! What every part of the parser shares: position, blank space, names and errors.

use std::sync::Arc;

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until, take_while};
use nom::character::complete::{line_ending, satisfy};
use nom::combinator::{eof, recognize};
use nom::error::{ErrorKind, ParseError};

use crate::diagnostic::{Code, Diagnostic, Range, Source};
use crate::limits;
use crate::value::text::{ByteSet, continues_identifier, is_printable, starts_identifier};

pub(super) type Parsed<'s, T> = nom::IResult<&'s str, T, Fault>;
pub(super) type Stop = nom::Err<Fault>;

/// Empty where an alternative merely did not match. A real mistake is a `Failure` with its report.
#[derive(Debug)]
pub(super) struct Fault(Option<Diagnostic>);

impl<I> ParseError<I> for Fault {
    fn from_error_kind(_: I, _: ErrorKind) -> Self {
        Self(None)
    }

    fn append(_: I, _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub(super) fn stop(error: Diagnostic) -> Stop {
    nom::Err::Failure(Fault(Some(error)))
}

#[derive(Clone, Copy)]
pub(super) struct Parser<'s> {
    pub source: &'s Arc<Source>,
    /// Where in the source the input ends. Every position is counted back from here.
    end: usize,
    start: usize,
    /// The input is an unescaped copy whose positions mean nothing, so every node gets the whole range.
    is_pinned: bool,
    depth: u16,
    pub spans_lines: bool,
}

impl<'s> Parser<'s> {
    /// A parser for `text`, which stands in the source at `range`, literally or with escapes.
    pub fn new(source: &'s Arc<Source>, text: &str, range: Range) -> Self {
        let is_pinned = text.len() != range.end - range.start;
        Self { source, end: range.end, start: range.start, is_pinned, depth: 0, spans_lines: true }
    }

    pub fn across_lines(&self, spans_lines: bool) -> Self {
        Self { spans_lines, ..*self }
    }

    #[inline(always)]
    pub fn deeper(&self, input: &str) -> Result<Self, Stop> {
        self.deeper_at(|| self.next_token(input))
    }

    #[inline(always)]
    pub fn deeper_at(&self, range: impl FnOnce() -> Range) -> Result<Self, Stop> {
        let too_deep = |limit| stop(Diagnostic::from(limit).at(self.source.span(range())));
        limits::check_depth(usize::from(self.depth) + 1).map_err(too_deep)?;
        Ok(Self { depth: self.depth + 1, ..*self })
    }

    /// The range of what was consumed between two inputs.
    pub fn range(&self, before: &str, after: &str) -> Range {
        if self.is_pinned {
            Range::new(self.start, self.end)
        } else {
            Range::new(self.end - before.len(), self.end - after.len())
        }
    }

    pub fn next_token(&self, input: &str) -> Range {
        let word = identifier(input).map(|(_, word)| word.len());
        self.range(input, &input[word.unwrap_or_else(|_| input.ceil_char_boundary(1.min(input.len())))..])
    }

    #[cold]
    pub fn error(&self, range: Range, summary: impl Into<String>) -> Diagnostic {
        Diagnostic::error(Code::Syntax, summary).at(self.source.span(range))
    }

    /// The error for finding something else at the start of `input`. It never repeats a name or a
    /// number, since a line that cannot be parsed may hold a secret.
    #[cold]
    pub fn expected(&self, input: &str, wanted: &str) -> Diagnostic {
        let found = match input.chars().next() {
            None => "the input ends".to_owned(),
            Some(_) if newline(input).is_ok() => "the line ends".to_owned(),
            Some('"') => "found a string".to_owned(),
            Some('0'..='9') => "found a number".to_owned(),
            Some(c) if starts_identifier(c) => "found a name".to_owned(),
            Some(c) if is_printable(c) => format!("found `{c}`"),
            Some(c) => format!("found the character U+{:04X}", u32::from(c)),
        };
        let mut range = self.next_token(input);
        if input.is_empty() {
            // Just after the last thing written, rather than on the empty line below it.
            range.start = self.source.text[..range.start].trim_end().len();
        }
        let error = self.error(range, format!("expected {wanted}, but {found}"));
        let hint = match input.chars().next() {
            Some('\'' | '`' | '“' | '”' | '‘' | '’') => "a string takes straight double quotes: \"…\"",
            Some('&') => "\"and\" is `&&`",
            Some('|') => "\"or\" is `||`",
            Some(';') => "a new line separates entries and arguments",
            Some('\r') if newline(input).is_err() => "a line ends in LF or CRLF, not in CR alone",
            Some('\u{a0}') => "this is a no-break space; type an ordinary one",
            Some('=') if !input.starts_with("=>") => "to compare two values, write `==`",
            _ if keyword("and", input).is_some() => "\"and\" is `&&`",
            _ if keyword("or", input).is_some() => "\"or\" is `||`",
            _ => return error,
        };
        error.hint(hint)
    }

    /// Skips blank space and comments, and line ends where they mean nothing.
    #[inline(always)]
    pub fn skip(&self, mut input: &'s str) -> Result<&'s str, Stop> {
        loop {
            input = match input.as_bytes().first() {
                Some(b' ') => &input[1..],
                Some(b'\n') if self.spans_lines => &input[1..],
                Some(b'\t' | b'/' | b'#' | b'\r') => return self.skip_more(input),
                _ => return Ok(input),
            };
        }
    }

    #[cold]
    fn skip_more(&self, mut input: &'s str) -> Result<&'s str, Stop> {
        loop {
            input = match input.as_bytes() {
                [b' ' | b'\t', ..] => &input[1..],
                [b'\n', ..] if self.spans_lines => &input[1..],
                [b'\r', b'\n', ..] | [b'#', ..] | [b'/', b'/', ..] if self.spans_lines => newline(input)?.0,
                [b'/', b'*', ..] => self.block_comment(input)?.0,
                _ => return Ok(input),
            };
        }
    }

    #[cold]
    fn block_comment(&self, input: &'s str) -> Parsed<'s, &'s str> {
        let unclosed = |_: Stop| stop(self.error(self.range(input, &input[2..]), "this comment has no closing `*/`"));
        recognize((tag("/*"), take_until("*/"), tag("*/"))).parse_complete(input).map_err(unclosed)
    }

    /// The input after `symbol`, if that comes next.
    #[inline(always)]
    pub fn accept(&self, input: &'s str, symbol: &str) -> Result<Option<&'s str>, Stop> {
        Ok(self.skip(input)?.strip_prefix(symbol))
    }

    #[inline(always)]
    pub fn require(&self, input: &'s str, symbol: &str, wanted: &str) -> Result<&'s str, Stop> {
        let input = self.skip(input)?;
        input.strip_prefix(symbol).ok_or_else(|| stop(self.expected(input, wanted)))
    }

    /// Requires the bracket that matches the one at the start of `opened`.
    #[inline(always)]
    pub fn close(&self, input: &'s str, symbol: &str, wanted: &str, opened: &str) -> Result<&'s str, Stop> {
        let input = self.skip(input)?;
        input.strip_prefix(symbol).ok_or_else(|| match input {
            "" => stop(self.error(self.next_token(opened), format!("this has no closing `{symbol}`"))),
            _ => stop(self.expected(input, wanted)),
        })
    }

    pub fn name(&self, input: &'s str, wanted: &str) -> Parsed<'s, &'s str> {
        let input = self.skip(input)?;
        identifier(input).map_err(|_| stop(self.expected(input, wanted)))
    }

    /// Turns a parse that must use up its input into a result.
    pub fn finish<T>(&self, parsed: Parsed<'s, T>, wanted: &str) -> Result<T, Diagnostic> {
        let whole = parsed.and_then(|(rest, parsed)| match self.across_lines(true).skip(rest)? {
            "" => Ok(parsed),
            rest => Err(stop(self.expected(rest, wanted))),
        });
        whole.map_err(|stop| match stop {
            nom::Err::Failure(Fault(Some(error))) => error,
            _ => Diagnostic::error(Code::Syntax, "this cannot be parsed").at(self.source.whole()),
        })
    }
}

#[inline]
pub(super) fn identifier(input: &str) -> Parsed<'_, &str> {
    const IN_NAME: ByteSet = ByteSet::of(b"_-").and(b'a'..=b'z').and(b'A'..=b'Z').and(b'0'..=b'9');
    let (bytes, ascii) = (input.as_bytes(), IN_NAME.run_in(input));
    match (bytes.first(), bytes.get(ascii)) {
        (Some(b'a'..=b'z' | b'A'..=b'Z' | b'_'), None | Some(..0x80)) => Ok((&input[ascii..], &input[..ascii])),
        (None | Some(..b'A' | b'[' | b'{'), _) => Err(nom::Err::Error(Fault(None))),
        _ => any_identifier(input),
    }
}

#[cold]
fn any_identifier(input: &str) -> Parsed<'_, &str> {
    recognize((satisfy(starts_identifier), take_while(continues_identifier))).parse_complete(input)
}

/// The input after `word`, if it is the whole of the next name.
#[inline(always)]
pub(super) fn keyword<'s>(word: &str, input: &'s str) -> Option<&'s str> {
    input.strip_prefix(word).filter(|rest| rest.starts_with(' ') || !rest.starts_with(continues_identifier))
}

/// The end of a line, with its comment.
pub(super) fn newline(input: &str) -> Parsed<'_, &str> {
    let comment = (alt((tag("#"), tag("//"))), take_till(|c| c == '\n'), alt((tag("\n"), eof)));
    alt((line_ending, recognize(comment))).parse_complete(input)
}
