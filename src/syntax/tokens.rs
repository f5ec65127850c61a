//! The combinators that the grammar is written with, beside nom's own. Each token takes the blank space before it.

use nom::{Mode, OutputMode, PResult, Parser as _};

use super::Expr;
use super::lexical::{Fault, NO_MATCH, Parsed, Rule, identifier, starts_with_word, stop};
use super::parser::Parser;
use crate::diagnostic::Range;

impl<'s> Parser<'s> {
    #[inline(always)]
    pub fn blank(&self) -> impl Rule<'s, ()> {
        inlined(
            #[inline(always)]
            |input| Ok((self.skip(input)?, ())),
        )
    }

    #[inline(always)]
    pub fn symbol(&self, symbol: &'static str) -> impl Rule<'s, ()> {
        inlined(
            #[inline(always)]
            move |input| Ok((self.skip(input)?.strip_prefix(symbol).ok_or(NO_MATCH)?, ())),
        )
    }

    #[inline(always)]
    pub fn keyword(&self, word: &'static str) -> impl Rule<'s, &'static str> {
        inlined(
            #[inline(always)]
            move |input| {
                let input = self.skip(input)?;
                if starts_with_word(input, word) { Ok((&input[word.len()..], word)) } else { Err(NO_MATCH) }
            },
        )
    }

    /// Matches, taking only blank space, unless the input ends or `closer` comes next.
    #[inline(always)]
    pub fn before(&self, closer: char) -> impl Rule<'s, ()> {
        inlined(
            #[inline(always)]
            move |input| {
                let input = self.skip(input)?;
                if input.is_empty() || input.starts_with(closer) { Err(NO_MATCH) } else { Ok((input, ())) }
            },
        )
    }

    /// Like nom's `cut`: the rule must match, or else the error says what was `wanted`.
    #[inline(always)]
    pub fn expect<T>(&self, mut rule: impl Rule<'s, T>, wanted: &'static str) -> impl Rule<'s, T> {
        inlined(
            #[inline(always)]
            move |input| {
                let input = self.skip(input)?;
                rule.parse(input).map_err(|fault| match fault {
                    nom::Err::Error(_) => stop(self.expected(input, wanted)),
                    failure => failure,
                })
            },
        )
    }

    /// A symbol that must come next.
    #[inline(always)]
    pub fn require(&self, symbol: &'static str, wanted: &'static str) -> impl Rule<'s, ()> {
        inlined(
            #[inline(always)]
            move |input| {
                let input = self.skip(input)?;
                Ok((input.strip_prefix(symbol).ok_or_else(|| stop(self.expected(input, wanted)))?, ()))
            },
        )
    }

    /// The bracket that must close the one at the start of `opened`.
    #[inline(always)]
    pub fn close(&self, symbol: &'static str, wanted: &'static str, opened: &'s str) -> impl Rule<'s, ()> {
        inlined(
            #[inline(always)]
            move |input| match self.skip(input)? {
                "" => Err(stop(self.error(self.next_token(opened), format!("this has no closing `{symbol}`")))),
                input => self.require(symbol, wanted).parse(input),
            },
        )
    }

    /// A name that must come next.
    #[inline(always)]
    pub fn name(&self, wanted: &'static str) -> impl Rule<'s, &'s str> {
        self.expect(identifier, wanted)
    }

    /// An expression that must come next, with the blank space after it.
    #[inline(always)]
    pub fn expr(&self) -> impl Rule<'s, Expr> {
        inlined(
            #[inline(always)]
            |input| self.expression(input),
        )
    }

    /// Like nom's `consumed`, but gives the range in the source.
    #[inline(always)]
    pub fn ranged<T>(&self, mut rule: impl Rule<'s, T>) -> impl Rule<'s, (T, Range)> {
        inlined(
            #[inline(always)]
            move |input| rule.parse(input).map(|(rest, parsed)| (rest, (parsed, self.range(input, rest)))),
        )
    }
}

/// nom calls a closure out of line, where a symbol is no longer a constant. That shows in the `lines` benchmark.
struct Inlined<F>(F);

#[inline(always)]
fn inlined<'s, T>(rule: impl FnMut(&'s str) -> Parsed<'s, T>) -> impl Rule<'s, T> {
    Inlined(rule)
}

impl<'s, T, F: FnMut(&'s str) -> Parsed<'s, T>> nom::Parser<&'s str> for Inlined<F> {
    type Output = T;
    type Error = Fault;

    #[inline(always)]
    fn process<M: OutputMode>(&mut self, input: &'s str) -> PResult<M, &'s str, T, Fault> {
        match (self.0)(input) {
            Ok((rest, parsed)) => Ok((rest, M::Output::bind(|| parsed))),
            Err(nom::Err::Error(fault)) => Err(nom::Err::Error(M::Error::bind(|| fault))),
            Err(nom::Err::Failure(fault)) => Err(nom::Err::Failure(fault)),
            Err(nom::Err::Incomplete(needed)) => Err(nom::Err::Incomplete(needed)),
        }
    }
}
