//! Arguments and blocks.

use super::parser::{Parsed, Parser, Stop, identifier, newline, stop};
use super::{Argument, Block, Body, Formula, Kind};
use crate::diagnostic::{Code, Diagnostic};
use crate::value::text::normalized;
use crate::value::{Text, Value};

impl<'s> Parser<'s> {
    /// The items up to a closing brace or the end of the input.
    pub fn body(&self, mut input: &'s str) -> Parsed<'s, Body> {
        let (between, parser) = (self.across_lines(true), self.across_lines(false).deeper(input)?);
        let mut body = Body::default();
        loop {
            input = between.skip(input)?;
            if input.is_empty() || input.starts_with('}') {
                no_repeats(&body.arguments).map_err(stop)?;
                return Ok((input, body));
            }
            let (rest, name) = parser.name(input, "the name of an argument or a block")?;
            let (rest, what) = if parser.accept(rest, "=")?.is_some() {
                let (rest, argument) = parser.argument(input)?;
                body.arguments.push(argument);
                (rest, "the argument")
            } else {
                let (rest, block) = parser.block(input, name)?;
                body.blocks.push(block);
                (rest, "the block")
            };
            input = parser.line_end(rest, what)?;
        }
    }

    fn line_end(&self, input: &'s str, what: &str) -> Result<&'s str, Stop> {
        let input = self.skip(input)?;
        if input.is_empty() || newline(input).is_ok() {
            return Ok(input);
        }
        Err(stop(self.expected(input, &format!("a new line after {what}"))))
    }

    fn argument(&self, input: &'s str) -> Parsed<'s, Argument> {
        let (rest, name) = self.name(input, "the name of an argument")?;
        let name_range = self.range(input, rest);
        let (rest, value) =
            self.expression(self.require(rest, "=", "`=`; a block on one line holds one argument")?)?;
        Ok((rest, Argument { name: normalized(name), name_range, value: Formula::new(value, self.source) }))
    }

    fn block(&self, input: &'s str, kind: &'s str) -> Parsed<'s, Block> {
        let (rest, labels) = self.labels(&input[kind.len()..])?;
        let header = self.source.span(self.range(input, rest));
        let opened = self.skip(rest)?;
        let inside = self.skip(self.require(opened, "{", if labels.is_empty() { "`=` or `{`" } else { "`{`" })?)?;
        let (rest, body) = if inside.is_empty() || inside.starts_with('}') || newline(inside).is_ok() {
            self.body(inside)?
        } else {
            self.argument(inside).map(|(rest, only)| (rest, Body { arguments: vec![only], blocks: Vec::new() }))?
        };
        let rest = self.close(rest, "}", "`}`; a block on one line holds one argument", opened)?;
        Ok((rest, Block { kind: kind.into(), labels, header, body, end: self.range(rest, rest).end }))
    }

    pub fn labels(&self, mut input: &'s str) -> Parsed<'s, Vec<Text>> {
        let mut labels = Vec::new();
        loop {
            let start = self.skip(input)?;
            let (rest, label) = match identifier(start) {
                Ok((rest, name)) => (rest, normalized(name)),
                Err(_) if start.starts_with('"') => match self.quoted(start)? {
                    (rest, Kind::Literal(Value::String(label))) => (rest, label),
                    (rest, _) => {
                        return Err(stop(self.error(self.range(start, rest), "a label cannot hold `${` or `%{`")));
                    }
                },
                Err(_) => return Ok((input, labels)),
            };
            labels.push(label);
            input = rest;
        }
    }
}

pub(super) fn no_repeats(arguments: &[Argument]) -> Result<(), Diagnostic> {
    let mut seen = foldhash::HashMap::default();
    for argument in arguments {
        if let Some(first) = seen.insert(&argument.name, argument) {
            let error = Diagnostic::error(Code::Duplicate, format!("`{}` is set twice", argument.name));
            return Err(error.at(argument.name_span()).label(first.name_span(), "first set here"));
        }
    }
    Ok(())
}
