//! JSON text to a tree that keeps positions, order and repeated keys, as HCL's JSON form needs.

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take};
use nom::character::complete::{char, digit1, multispace0, one_of};
use nom::combinator::{opt, recognize, value};
use nom::multi::many0_count;

use crate::diagnostic::{Diagnostic, Range, Span};
use crate::limits::Limit;
use crate::syntax::parser::{Parsed, Parser, Stop, stop};
use crate::value::{Number, Text, Value, json};

pub(super) struct Node {
    pub kind: NodeKind,
    pub range: Range,
}

pub(super) enum NodeKind {
    /// Null, a bool or a number.
    Plain(Value),
    String(Text),
    Array(Vec<Node>),
    Object(Vec<(Key, Node)>),
}

pub(super) struct Key {
    pub name: Text,
    pub range: Range,
}

pub(super) fn parse(span: &Span) -> Result<Node, Diagnostic> {
    let parser = Parser::new(&span.source, span.text(), span.range);
    if span.text().starts_with('\u{feff}') {
        let error = parser.error(Range::default(), "Terraform refuses a JSON file that starts with a byte order mark");
        return Err(error.hint("save it as UTF-8 without BOM"));
    }
    let parsed = parser.json(span.text()).and_then(|(rest, node)| match blank(rest) {
        "" => Ok(("", node)),
        rest => Err(parser.not_json(rest, "the end of the JSON text")),
    });
    parser.finish(parsed, "")
}

fn blank(input: &str) -> &str {
    multispace0::<_, ()>(input).map_or(input, |(rest, _)| rest)
}

impl<'s> Parser<'s> {
    fn not_json(&self, input: &str, wanted: &str) -> Stop {
        let error = self.expected(input, wanted);
        stop(if input.starts_with(['/', '#']) { error.hint("JSON has no comments") } else { error })
    }

    fn json(&self, input: &'s str) -> Parsed<'s, Node> {
        let input = blank(input);
        let (rest, kind) = match input.as_bytes().first() {
            Some(b'"') => self.json_string(input).map(|(rest, text)| (rest, NodeKind::String(text)))?,
            Some(b'[') => self.json_items(input, ']', Self::json).map(|(rest, all)| (rest, NodeKind::Array(all)))?,
            Some(b'{') => self.json_items(input, '}', Self::member).map(|(rest, all)| (rest, NodeKind::Object(all)))?,
            _ => self.json_plain(input).map(|(rest, plain)| (rest, NodeKind::Plain(plain)))?,
        };
        Ok((rest, Node { kind, range: self.range(input, rest) }))
    }

    fn json_plain(&self, input: &'s str) -> Parsed<'s, Value> {
        let words =
            (value(Value::NULL, tag("null")), value(true.into(), tag("true")), value(false.into(), tag("false")));
        let fraction = (opt((char('.'), digit1)), opt((one_of("eE"), opt(one_of("+-")), digit1)));
        let number: Parsed<'s, &str> =
            recognize((opt(char('-')), alt((tag("0"), digit1)), fraction)).parse_complete(input);
        let Ok((rest, digits)) = number else {
            return alt(words).parse_complete(input).map_err(|_: Stop| self.not_json(input, "a JSON value"));
        };
        let too_large = |_| stop(Diagnostic::from(Limit::Exponent).at(self.source.span(self.range(input, rest))));
        Ok((rest, Number::parse(digits).map_err(too_large)?.into()))
    }

    fn json_string(&self, input: &'s str) -> Parsed<'s, Text> {
        let content = many0_count(alt((is_not("\"\\\n"), recognize((char('\\'), take(1usize))))));
        let unclosed =
            |_: Stop| stop(self.error(self.next_token(input), "this string has no closing `\"` on its line"));
        let (rest, token) = recognize((char('"'), content, char('"'))).parse_complete(input).map_err(unclosed)?;
        match json::decode(token) {
            Ok(Value::String(text)) => Ok((rest, text)),
            _ => Err(stop(
                self.error(self.range(input, rest), "this string has a bad escape or a raw control character"),
            )),
        }
    }

    fn member(&self, input: &'s str) -> Parsed<'s, (Key, Node)> {
        if !input.starts_with('"') {
            return Err(self.not_json(input, "a key in double quotes"));
        }
        let (rest, name) = self.json_string(input)?;
        let key = Key { name, range: self.range(input, rest) };
        let rest = blank(rest);
        let (rest, node) =
            self.json(rest.strip_prefix(':').ok_or_else(|| self.not_json(rest, "`:` after the key"))?)?;
        Ok((rest, (key, node)))
    }

    fn json_items<T>(
        &self,
        opened: &'s str,
        closer: char,
        item: fn(&Self, &'s str) -> Parsed<'s, T>,
    ) -> Parsed<'s, Vec<T>> {
        let (inside, mut input, mut items) = (self.deeper(opened)?, blank(&opened[1..]), Vec::new());
        loop {
            if let Some(rest) = input.strip_prefix(closer) {
                return Ok((rest, items));
            }
            if !items.is_empty() {
                let comma = input;
                input =
                    blank(comma.strip_prefix(',').ok_or_else(|| self.not_json(comma, &format!("`,` or `{closer}`")))?);
                if input.starts_with(closer) {
                    return Err(stop(self.error(self.next_token(comma), "JSON allows no comma after the last item")));
                }
            }
            let (rest, next) = item(&inside, input)?;
            items.push(next);
            input = blank(rest);
        }
    }
}
