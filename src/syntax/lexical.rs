//! The smallest pieces of the grammar: names, keywords, numbers and line ends.

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while};
use nom::character::complete::{char, digit1, line_ending, one_of, satisfy};
use nom::combinator::{eof, opt, recognize};
use nom::error::{ErrorKind, ParseError};
use nom::multi::many0_count;

use crate::diagnostic::Diagnostic;
use crate::value::text::{ByteSet, continues_identifier, starts_identifier};

pub(super) type Parsed<'s, T> = nom::IResult<&'s str, T, Fault>;
pub(super) type Stop = nom::Err<Fault>;

/// A part of the grammar that gives a `T`.
pub(super) trait Rule<'s, T>: nom::Parser<&'s str, Output = T, Error = Fault> {}

impl<'s, T, P: nom::Parser<&'s str, Output = T, Error = Fault>> Rule<'s, T> for P {}

/// Empty where an alternative merely did not match. A real mistake is a `Failure` with its report.
#[derive(Debug)]
pub(super) struct Fault(pub Option<Diagnostic>);

impl<I> ParseError<I> for Fault {
    fn from_error_kind(_: I, _: ErrorKind) -> Self {
        Self(None)
    }

    fn append(_: I, _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub(super) const NO_MATCH: Stop = nom::Err::Error(Fault(None));

pub(super) fn stop(error: Diagnostic) -> Stop {
    nom::Err::Failure(Fault(Some(error)))
}

/// The last of some alternatives: it ends the parse with an error about the input that is left.
pub(super) fn refuse<'s, T>(error: impl Fn(&'s str) -> Diagnostic) -> impl Rule<'s, T> {
    move |input| Err(stop(error(input)))
}

/// Tuned by hand: a name in ASCII, as nearly all are, is one pass over a table.
#[inline]
pub(super) fn identifier(input: &str) -> Parsed<'_, &str> {
    const IN_NAME: ByteSet = ByteSet::of(b"_-").and(b'a'..=b'z').and(b'A'..=b'Z').and(b'0'..=b'9');
    if let None | Some(..b'A' | b'[' | b'{') = input.as_bytes().first() {
        return Err(NO_MATCH);
    }
    let (bytes, ascii) = (input.as_bytes(), IN_NAME.run_in(input));
    match (bytes[0], bytes.get(ascii)) {
        (b'a'..=b'z' | b'A'..=b'Z' | b'_', None | Some(..0x80)) => Ok((&input[ascii..], &input[..ascii])),
        _ => any_identifier(input),
    }
}

/// `Identifier = ID_Start (ID_Continue | "-")*`
#[cold]
fn any_identifier(input: &str) -> Parsed<'_, &str> {
    recognize((satisfy(starts_identifier), take_while(continues_identifier))).parse(input)
}

/// Whether `word` is the whole of the next name.
#[inline(always)]
pub(super) fn starts_with_word(input: &str, word: &str) -> bool {
    input.strip_prefix(word).is_some_and(|rest| rest.starts_with(' ') || !rest.starts_with(continues_identifier))
}

/// All that could belong to a number, so that `1.2.3` is one bad token. It never ends in a dot.
pub(super) fn number_token(input: &str) -> Parsed<'_, &str> {
    let more = (many0_count(char('.')), opt((one_of("eE"), opt(one_of("+-")))), digit1);
    recognize((digit1, many0_count(more))).parse(input)
}

/// The end of a line, with its comment.
pub(super) fn newline(input: &str) -> Parsed<'_, &str> {
    let comment = (alt((tag("#"), tag("//"))), take_till(|c| c == '\n'), alt((tag("\n"), eof)));
    alt((line_ending, recognize(comment))).parse(input)
}
