//! Arguments and blocks.

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::char;
use nom::combinator::{eof, peek};
use nom::multi::{fold_many0, many};
use nom::sequence::{preceded, separated_pair, terminated};

use super::lexical::{Parsed, Rule, identifier, newline, stop};
use super::parser::Parser;
use super::{Argument, Block, Body, Formula, Kind};
use crate::diagnostic::{Code, Diagnostic};
use crate::value::text::normalized;
use crate::value::{Text, Value};

enum Item {
    Argument(Argument),
    Block(Block),
}

impl<'s> Parser<'s> {
    /// `Body = (Attribute Newline | Block Newline)*`, up to a closing brace or the end of the input.
    pub fn body(&self, input: &'s str) -> Parsed<'s, Body> {
        let (between, line) = (self.across_lines(true), self.across_lines(false).deeper(input)?);
        let argument = preceded(peek((identifier, line.symbol("="))), |input| line.argument(input));
        let item = alt((
            terminated(argument, line.line_end("a new line after the argument")).map(Item::Argument),
            terminated(|input| line.block(input), line.line_end("a new line after the block")).map(Item::Block),
        ));
        let items = fold_many0(preceded(between.before('}'), item), Body::default, |mut body, item| {
            match item {
                Item::Argument(argument) => body.arguments.push(argument),
                Item::Block(block) => body.blocks.push(block),
            }
            body
        });
        let (rest, body) = terminated(items, between.blank()).parse(input)?;
        no_repeats(&body.arguments).map_err(stop)?;
        Ok((rest, body))
    }

    fn line_end(&self, wanted: &'static str) -> impl Rule<'s, &'s str> {
        self.expect(peek(alt((newline, eof))), wanted)
    }

    /// `Attribute = Identifier "=" Expression`
    fn argument(&self, input: &'s str) -> Parsed<'s, Argument> {
        let name = self.ranged(self.name("the name of an argument"));
        let sign = self.require("=", "`=`; a block on one line holds one argument");
        let (rest, ((name, name_range), value)) = separated_pair(name, sign, self.expr()).parse(input)?;
        Ok((rest, Argument { name: normalized(name), name_range, value: Formula::new(value, self.source) }))
    }

    /// `Block = Identifier Label* "{" (Newline Body | Attribute?) "}"`
    fn block(&self, input: &'s str) -> Parsed<'s, Block> {
        let header = self.ranged((self.name("the name of an argument or a block"), self.labels()));
        let (opened, ((kind, labels), header)) = terminated(header, self.blank()).parse(input)?;
        let open = (self.require("{", if labels.is_empty() { "`=` or `{`" } else { "`{`" }), self.blank());
        let lines = preceded(peek(alt((newline, tag("}"), eof))), |input| self.body(input));
        let one_line = (|input| self.argument(input)).map(|only| Body { arguments: vec![only], blocks: Vec::new() });
        let close = self.close("}", "`}`; a block on one line holds one argument", opened);
        let (rest, (_, body, ())) = (open, alt((lines, one_line)), close).parse(opened)?;
        let (header, end) = (self.source.span(header), self.range(rest, rest).end);
        Ok((rest, Block { kind: kind.into(), labels, header, body, end }))
    }

    /// `Label = Identifier | StringLit`
    pub fn labels(&self) -> impl Rule<'s, Vec<Text>> {
        let quoted = |input| match self.ranged(|input| self.quoted(input)).parse(input)? {
            (rest, (Kind::Literal(Value::String(label)), _)) => Ok((rest, label)),
            (_, (_, range)) => Err(stop(self.error(range, "a label cannot hold `${` or `%{`"))),
        };
        many(0.., preceded(self.blank(), alt((identifier.map(normalized), preceded(peek(char('"')), quoted)))))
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
