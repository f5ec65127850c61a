//! Tuples, objects and `for` expressions.

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::char;
use nom::combinator::{eof, not, opt, peek};
use nom::multi::many0;
use nom::sequence::{preceded, separated_pair, terminated};

use super::lexical::{Parsed, Rule, identifier, newline};
use super::parser::Parser;
use super::{Expr, Kind, Loop};
use crate::value::{Text, Value};

/// The name of the key, that of the value, and the collection.
pub(super) type LoopHeader = (Option<Text>, Text, Expr);

impl<'s> Parser<'s> {
    /// `forTupleExpr`, or `tuple = "[" (Expression ("," Expression)* ","?)? "]"`
    #[inline(never)]
    pub fn tuple(&self, opened: &'s str) -> Parsed<'s, Kind> {
        let inside = self.across_lines(true);
        let for_tuple = preceded(inside.keyword("for"), |input| inside.for_tuple(input, opened));
        let items = terminated(inside.list(']'), inside.close("]", "`,` or `]`", opened)).map(Kind::Tuple);
        preceded(char('['), alt((for_tuple, items))).parse(opened)
    }

    /// `forObjectExpr`, or `object = "{" (objectelem ("," | Newline)?)* "}"`
    #[inline(never)]
    pub fn object(&self, opened: &'s str) -> Parsed<'s, Kind> {
        let (between, inside) = (self.across_lines(true), self.across_lines(false));
        let for_object = preceded(between.keyword("for"), |input| between.for_object(input, opened));
        let item = preceded(between.before('}'), |input| inside.object_item(input));
        let items = terminated(many0(item), between.close("}", "`}`", opened)).map(Kind::Object);
        preceded(char('{'), alt((for_object, items))).parse(opened)
    }

    /// `objectelem = (Identifier | Expression) ("=" | ":") Expression`, and what ends it.
    #[inline(always)]
    fn object_item(&self, input: &'s str) -> Parsed<'s, (Expr, Expr)> {
        let key = alt((self.bare_key(), self.expr().map(|key| self.computed_key(key))));
        let sign = self.expect(alt((char('='), char(':'))), "`=` after the key");
        let end = self.expect(alt((tag(","), peek(alt((tag("}"), eof, newline))))), "`,`, a new line or `}`");
        terminated(separated_pair(key, sign, self.expr()), end).parse(input)
    }

    /// A name before `=` or `:`, but not before `==` or `::`.
    #[inline(always)]
    fn bare_key(&self) -> impl Rule<'s, Expr> {
        let single = |sign| terminated(char(sign), not(char(sign)));
        terminated(self.ranged(identifier), (self.blank(), peek(alt((single('='), single(':'))))))
            .map(|(word, range)| Expr::new(Kind::Key(Value::string(word)), range))
    }

    fn computed_key(&self, mut key: Expr) -> Expr {
        if key.is_reference() {
            let error = self.error(key.range, "this key could be a reference or a name with dots in it");
            key.kind = Kind::Invalid(error.hint("put a reference in parentheses, and a name in quotes"));
        }
        key
    }

    /// `forTupleExpr = "[" forIntro Expression forCond? "]"`, after the word `for`.
    #[inline(never)]
    fn for_tuple(&self, input: &'s str, opened: &'s str) -> Parsed<'s, Kind> {
        let end = self.close("]", "`if` or `]`", opened);
        let (rest, ((key_name, value_name, collection), value, condition, ())) =
            (self.for_intro(), self.expr(), self.for_condition(), end).parse(input)?;
        let each = Loop { key_name, value_name, collection, key: None, value, groups: false, condition };
        Ok((rest, Kind::For(Box::new(each))))
    }

    /// `forObjectExpr = "{" forIntro Expression "=>" Expression "..."? forCond? "}"`, after the word `for`.
    #[inline(never)]
    fn for_object(&self, input: &'s str, opened: &'s str) -> Parsed<'s, Kind> {
        let pair = separated_pair(self.expr(), self.require("=>", "`=>` between the key and the value"), self.expr());
        let groups = opt(self.symbol("...")).map(|dots| dots.is_some());
        let end = self.close("}", "`if` or `}`", opened);
        let (rest, ((key_name, value_name, collection), (key, value), groups, condition, ())) =
            (self.for_intro(), pair, groups, self.for_condition(), end).parse(input)?;
        let each = Loop { key_name, value_name, collection, key: Some(key), value, groups, condition };
        Ok((rest, Kind::For(Box::new(each))))
    }

    /// `forIntro = "for" Identifier ("," Identifier)? "in" Expression ":"`
    #[inline(always)]
    fn for_intro(&self) -> impl Rule<'s, LoopHeader> {
        terminated(|input| self.loop_header(input), self.require(":", "`:` after the collection"))
    }

    /// `forCond = "if" Expression`
    #[inline(always)]
    fn for_condition(&self) -> impl Rule<'s, Option<Expr>> {
        opt(preceded(self.keyword("if"), self.expr()))
    }

    /// `Identifier ("," Identifier)? "in" Expression`
    pub fn loop_header(&self, input: &'s str) -> Parsed<'s, LoopHeader> {
        let first = self.name("a variable's name after `for`");
        let second = opt(preceded(self.symbol(","), self.name("a second name")));
        let collection = preceded(self.expect(self.keyword("in"), "`in`"), self.expr());
        let (rest, (first, second, collection)) = (first, second, collection).parse(input)?;
        Ok((rest, (second.map(|_| first.into()), second.unwrap_or(first).into(), collection)))
    }
}
