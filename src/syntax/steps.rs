//! The steps after a term: attributes, indexes and splats.

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::char;
use nom::combinator::not;
use nom::multi::many0;
use nom::sequence::{preceded, terminated};

use super::lexical::{Parsed, Rule, identifier, number_token, stop};
use super::parser::Parser;
use super::{Access, AccessKind};
use crate::value::text::normalized;

impl<'s> Parser<'s> {
    /// `(fullSplat | Index | attrSplat | GetAttr | LegacyIndex)*`. Tuned by hand: the next bytes pick the kind of step.
    pub fn steps(&self, mut input: &'s str) -> Parsed<'s, Vec<Access>> {
        // Most paths have one step.
        let mut steps = Vec::with_capacity(1);
        loop {
            let start = self.skip(input)?;
            let (rest, kind) = match start.as_bytes() {
                [b'[', ..] => self.bracket_step(start)?,
                [b'.', b'.', b'.', ..] => return Ok((input, steps)),
                [b'.', ..] if self.skip(&start[1..])?.starts_with('*') => self.attribute_splat(&start[1..])?,
                [b'.', ..] => self.dot_step(&start[1..])?,
                _ => return Ok((input, steps)),
            };
            steps.push(Access { kind, range: self.range(start, rest) });
            input = rest;
        }
    }

    /// `fullSplat = "[" "*" "]" Step*`, or `Index = "[" Expression "]"`
    #[inline(always)]
    fn bracket_step(&self, opened: &'s str) -> Parsed<'s, AccessKind> {
        let inside = self.across_lines(true);
        let star = (self.symbol("*"), self.close("]", "`]` after `[*`", opened));
        let splat = preceded(star, |input| self.deeper(opened)?.steps(input)).map(AccessKind::Splat);
        let index = terminated(inside.expr(), inside.close("]", "`]`", opened)).map(AccessKind::Index);
        preceded(char('['), alt((splat, index))).parse(opened)
    }

    /// `attrSplat = "." "*" (GetAttr | LegacyIndex)*`, after the dot.
    fn attribute_splat(&self, input: &'s str) -> Parsed<'s, AccessKind> {
        let another = |input| {
            let (_, (_, range)) = self.ranged((dot(), self.symbol("*"))).parse(input)?;
            Err(stop(self.error(range, "`.*` cannot follow `.*`").hint("use `[*]`")))
        };
        let step = alt((another, preceded(dot(), |input| self.dot_step(input))));
        let access = preceded(self.blank(), self.ranged(step)).map(|(kind, range)| Access { kind, range });
        preceded(self.symbol("*"), many0(access)).map(AccessKind::Splat).parse(input)
    }

    /// `GetAttr = "." Identifier`, or `LegacyIndex = "." digit+`, after the dot.
    fn dot_step(&self, input: &'s str) -> Parsed<'s, AccessKind> {
        let attribute = identifier.map(|name| AccessKind::Attribute(normalized(name)));
        let index = |input| match self.ranged(number_token).parse(input)? {
            (_, (text, range)) if text.contains('.') => {
                let error = self.error(range, "two `.N` indexes in a row read as one fraction");
                Err(stop(error.hint("use brackets: `[0][1]`")))
            }
            _ => self.number(input).map(|(rest, index)| (rest, AccessKind::Index(index))),
        };
        self.expect(alt((attribute, index)), "an attribute's name after `.`").parse(input)
    }
}

/// One that does not start `...`.
#[inline(always)]
fn dot<'s>() -> impl Rule<'s, char> {
    terminated(char('.'), not(tag("..")))
}
