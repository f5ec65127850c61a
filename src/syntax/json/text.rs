//! JSON text to a tree that keeps positions, order and repeated keys, as HCL's JSON form needs.

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag};
use nom::character::complete::{anychar, char, digit1, multispace0, one_of};
use nom::combinator::{eof, not, opt, recognize, value};
use nom::multi::{many0_count, separated_list0};
use nom::sequence::{delimited, preceded, separated_pair, terminated};

use crate::diagnostic::{Diagnostic, Range, Span};
use crate::limits::Limit;
use crate::syntax::lexical::{Parsed, Rule, refuse, stop};
use crate::syntax::parser::Parser;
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
    let end = parser.or_not_json(eof, "the end of the JSON text");
    parser.finish(terminated(|input| parser.json(input), end).parse(span.text()), "")
}

impl<'s> Parser<'s> {
    fn or_not_json<T>(&self, rule: impl Rule<'s, T>, wanted: &'static str) -> impl Rule<'s, T> {
        let not_json = refuse(move |input| {
            let error = self.expected(input, wanted);
            if input.starts_with(['/', '#']) { error.hint("JSON has no comments") } else { error }
        });
        alt((rule, not_json))
    }

    /// A value, with the blank space around it.
    fn json(&self, input: &'s str) -> Parsed<'s, Node> {
        let kind = alt((
            (|input| self.json_string(input)).map(NodeKind::String),
            (|input| self.json_items(input, ['[', ']'], "`,` or `]`", Self::json)).map(NodeKind::Array),
            (|input| self.json_items(input, ['{', '}'], "`,` or `}`", Self::member)).map(NodeKind::Object),
            (|input| self.json_number(input)).map(NodeKind::Plain),
            alt((value(Value::NULL, tag("null")), value(true.into(), tag("true")), value(false.into(), tag("false"))))
                .map(NodeKind::Plain),
        ));
        let node = self.ranged(self.or_not_json(kind, "a JSON value")).map(|(kind, range)| Node { kind, range });
        delimited(multispace0, node, multispace0).parse(input)
    }

    fn json_number(&self, input: &'s str) -> Parsed<'s, Value> {
        let fraction = (opt((char('.'), digit1)), opt((one_of("eE"), opt(one_of("+-")), digit1)));
        let number = recognize((opt(char('-')), alt((tag("0"), digit1)), fraction));
        let (rest, (digits, range)) = self.ranged(number).parse(input)?;
        let too_large = |_| stop(Diagnostic::from(Limit::Exponent).at(self.source.span(range)));
        Ok((rest, Number::parse(digits).map_err(too_large)?.into()))
    }

    fn json_string(&self, input: &'s str) -> Parsed<'s, Text> {
        let content = many0_count(alt((is_not("\"\\\n"), recognize((char('\\'), anychar)))));
        let unclosed = refuse(|_| self.error(self.next_token(input), "this string has no closing `\"` on its line"));
        let token = recognize((char('"'), content, alt((char('"'), unclosed))));
        let (rest, (token, range)) = self.ranged(token).parse(input)?;
        match json::decode(token) {
            Ok(Value::String(text)) => Ok((rest, text)),
            _ => Err(stop(self.error(range, "this string has a bad escape or a raw control character"))),
        }
    }

    fn member(&self, input: &'s str) -> Parsed<'s, (Key, Node)> {
        let name = self.or_not_json(|input| self.json_string(input), "a key in double quotes");
        let key = self.ranged(name).map(|(name, range)| Key { name, range });
        let colon = (multispace0, self.or_not_json(char(':'), "`:` after the key"));
        separated_pair(key, colon, |input| self.json(input)).parse(input)
    }

    fn json_items<T>(
        &self,
        opened: &'s str,
        [opener, closer]: [char; 2],
        wanted: &'static str,
        item: fn(&Self, &'s str) -> Parsed<'s, T>,
    ) -> Parsed<'s, Vec<T>> {
        let (input, _) = (char(opener), multispace0).parse(opened)?;
        let inside = self.deeper(opened)?;
        let comma = |comma| {
            let last = refuse::<()>(|_| self.error(self.next_token(comma), "JSON allows no comma after the last item"));
            (char(','), multispace0, opt(preceded(char(closer), last))).parse(comma)
        };
        let items = separated_list0(comma, preceded(not(char(closer)), |input| item(&inside, input)));
        terminated(items, self.or_not_json(char(closer), wanted)).parse(input)
    }
}
