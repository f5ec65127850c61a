//! What every part of the parser shares: position, depth, blank space and errors.

use std::sync::Arc;

use nom::Parser as _;
use nom::bytes::complete::{tag, take_until};
use nom::combinator::recognize;

use super::lexical::{Fault, Parsed, Stop, identifier, newline, starts_with_word, stop};
use crate::diagnostic::{Code, Diagnostic, Range, Source};
use crate::limits;
use crate::value::text::{ByteSet, is_printable, starts_identifier};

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
            Some('=') if input.starts_with("=>") => "only `{ for … }` takes `=>`; an object's key takes `=`",
            Some('=') => "to compare two values, write `==`",
            _ if starts_with_word(input, "and") => "\"and\" is `&&`",
            _ if starts_with_word(input, "or") => "\"or\" is `||`",
            _ => return error,
        };
        error.hint(hint)
    }

    /// Skips blank space and comments, and line ends where they mean nothing.
    /// Tuned by hand, as it runs before every token.
    #[inline(always)]
    pub fn skip(&self, input: &'s str) -> Result<&'s str, Stop> {
        const MAY_BE_BLANK: ByteSet = ByteSet::of(b" \t\r\n/#");
        let input = input.strip_prefix(' ').unwrap_or(input);
        if input.bytes().next().is_some_and(|byte| MAY_BE_BLANK.has(byte)) { self.skip_more(input) } else { Ok(input) }
    }

    #[inline(never)]
    fn skip_more(&self, mut input: &'s str) -> Result<&'s str, Stop> {
        loop {
            input = match input.as_bytes() {
                [b' ' | b'\t', ..] => &input[1..],
                [b'\n', ..] if self.spans_lines => &input[1..],
                [b'\r', b'\n', ..] | [b'#', ..] | [b'/', b'/', ..] if self.spans_lines => {
                    std::hint::cold_path();
                    newline(input)?.0
                }
                [b'/', b'*', ..] => self.block_comment(input)?.0,
                _ => return Ok(input),
            };
        }
    }

    #[cold]
    fn block_comment(&self, input: &'s str) -> Parsed<'s, &'s str> {
        let unclosed = |_: Stop| stop(self.error(self.range(input, &input[2..]), "this comment has no closing `*/`"));
        recognize((tag("/*"), take_until("*/"), tag("*/"))).parse(input).map_err(unclosed)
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
