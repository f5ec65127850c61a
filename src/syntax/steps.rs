//! The steps after a term: attributes, indexes and splats.

use super::expression::number_token;
use super::parser::{Parsed, Parser, identifier, stop};
use super::{Access, AccessKind};
use crate::value::text::normalized;

impl<'s> Parser<'s> {
    pub fn steps(&self, mut input: &'s str) -> Parsed<'s, Vec<Access>> {
        // Most paths have one step, for which a `Vec` would set aside room for four.
        let mut steps = Vec::with_capacity(1);
        loop {
            let start = self.skip(input)?;
            let (rest, kind) = match start.as_bytes() {
                [b'[', ..] => self.bracket_step(start)?,
                [b'.', b'.', b'.', ..] => return Ok((input, steps)),
                [b'.', ..] => match self.accept(&start[1..], "*")? {
                    Some(rest) => self.attribute_splat(rest)?,
                    None => self.dot_step(&start[1..])?,
                },
                _ => return Ok((input, steps)),
            };
            steps.push(Access { kind, range: self.range(start, rest) });
            input = rest;
        }
    }

    fn bracket_step(&self, opened: &'s str) -> Parsed<'s, AccessKind> {
        if let Some(rest) = self.accept(&opened[1..], "*")? {
            let (rest, each) = self.deeper(opened)?.steps(self.close(rest, "]", "`]` after `[*`", opened)?)?;
            return Ok((rest, AccessKind::Splat(each)));
        }
        let inside = self.across_lines(true);
        let (rest, key) = inside.expression(&opened[1..])?;
        Ok((inside.close(rest, "]", "`]`", opened)?, AccessKind::Index(key)))
    }

    fn dot_step(&self, input: &'s str) -> Parsed<'s, AccessKind> {
        let input = self.skip(input)?;
        if let Ok((rest, name)) = identifier(input) {
            return Ok((rest, AccessKind::Attribute(normalized(name))));
        }
        match number_token(input) {
            Ok((rest, text)) if text.contains('.') => {
                let error = self.error(self.range(input, rest), "two `.N` indexes in a row read as one fraction");
                Err(stop(error.hint("use brackets: `[0][1]`")))
            }
            Ok(_) => self.number(input).map(|(rest, index)| (rest, AccessKind::Index(index))),
            Err(_) => Err(stop(self.expected(input, "an attribute's name after `.`"))),
        }
    }

    /// What follows `.*`, which takes in only the steps written with a dot.
    fn attribute_splat(&self, mut input: &'s str) -> Parsed<'s, AccessKind> {
        let mut each = Vec::new();
        loop {
            let start = self.skip(input)?;
            if !start.starts_with('.') || start.starts_with("...") {
                return Ok((input, AccessKind::Splat(each)));
            }
            if let Some(rest) = self.accept(&start[1..], "*")? {
                return Err(stop(self.error(self.range(start, rest), "`.*` cannot follow `.*`").hint("use `[*]`")));
            }
            let (rest, kind) = self.dot_step(&start[1..])?;
            each.push(Access { kind, range: self.range(start, rest) });
            input = rest;
        }
    }
}
