//! Terms, conditionals and calls.

use nom::Parser as _;
use nom::branch::alt;
use nom::character::complete::{anychar, char};
use nom::combinator::opt;
use nom::multi::{fold_many0, separated_list0};
use nom::sequence::{delimited, preceded, terminated};

use super::lexical::{Parsed, Rule, number_token, stop};
use super::parser::Parser;
use super::{Call, Expr, Kind};
use crate::diagnostic::Diagnostic;
use crate::limits::Limit;
use crate::secrecy;
use crate::value::{Number, NumberError, Text, Value};

impl<'s> Parser<'s> {
    /// The first byte picks the alternative, where `alt` would try each in turn for every term.
    #[inline(always)]
    pub fn term(&self, input: &'s str) -> Parsed<'s, Expr> {
        let (rest, kind) = match input.as_bytes() {
            [b'0'..=b'9', ..] => return self.number(input),
            [b'-', ..] => return self.unary(input, Kind::Negate),
            [b'!', ..] => return self.unary(input, Kind::Not),
            [b'"', ..] => self.quoted(input)?,
            [b'<', b'<', ..] => self.heredoc(input)?,
            [b'[', ..] => self.tuple(input)?,
            [b'{', ..] => self.object(input)?,
            [b'(', ..] => self.group(input)?,
            [b'.', b'0'..=b'9', ..] => {
                return Err(stop(self.expected(input, "an expression").hint("a number starts with a digit: `0.5`")));
            }
            _ => self.named(input)?,
        };
        Ok((rest, Expr::new(kind, self.range(input, rest))))
    }

    /// `Conditional = Expression "?" Expression ":" Expression`, after the condition.
    #[inline(never)]
    pub fn conditional(&self, condition: Expr, input: &'s str) -> Parsed<'s, Expr> {
        let inside = self.deeper(input)?;
        let if_true = preceded(char('?'), inside.expr());
        let if_false = preceded(inside.require(":", "`:` and the result if false"), inside.expr());
        let (rest, (if_true, if_false)) = (if_true, if_false).parse(input)?;
        let range = condition.range.to(if_false.range);
        Ok((rest, Expr::new(Kind::Conditional(Box::new([condition, if_true, if_false])), range)))
    }

    /// `unaryOp = ("-" | "!") ExprTerm`
    #[inline(never)]
    fn unary(&self, input: &'s str, kind: fn(Box<Expr>) -> Kind) -> Parsed<'s, Expr> {
        let (rest, operand) = preceded(anychar, |input| self.tighter_than(u8::MAX, input)).parse(input)?;
        let range = self.range(input, rest).to(operand.range);
        Ok((rest, Expr::new(kind(Box::new(operand)), range)))
    }

    /// `"(" Expression ")"`
    #[inline(never)]
    fn group(&self, opened: &'s str) -> Parsed<'s, Kind> {
        let inside = self.across_lines(true);
        delimited(char('('), inside.expr(), inside.close(")", "`)`", opened))
            .map(|inner| Kind::Group(Box::new(inner)))
            .parse(opened)
    }

    #[inline(never)]
    pub fn number(&self, input: &'s str) -> Parsed<'s, Expr> {
        let (rest, (text, range)) = self.ranged(number_token).parse(input)?;
        match Number::parse(text) {
            Ok(number) => Ok((rest, Expr::new(Kind::Literal(number.into()), range))),
            Err(NumberError::OutOfRange) => Err(stop(Diagnostic::from(Limit::Exponent).at(self.source.span(range)))),
            Err(_) => Err(stop(self.error(range, "this is not a number").hint("text such as a version needs quotes"))),
        }
    }

    /// `FunctionCall | "true" | "false" | "null" | VariableExpr`, which all start with a name.
    fn named(&self, input: &'s str) -> Parsed<'s, Kind> {
        let (rest, word) = self.name("an expression").parse(input)?;
        let kind = match word {
            _ if matches!(self.skip(rest)?.as_bytes(), [b'(', ..] | [b':', b':', ..]) => return self.call(input, word),
            "true" => Kind::Literal(true.into()),
            "false" => Kind::Literal(false.into()),
            "null" => Kind::Literal(Value::NULL),
            _ => Kind::Name(word.into()),
        };
        Ok((rest, kind))
    }

    /// `FunctionCall = Identifier ("::" Identifier)* "(" Arguments ")"`, where the first identifier is `word`.
    #[inline(never)]
    fn call(&self, input: &'s str, word: &str) -> Parsed<'s, Kind> {
        let part = preceded(self.symbol("::"), self.name("a function's name"));
        let mut name = fold_many0(part, || Text::from(word), |name, part| name + "::" + part);
        let (rest, name) = name.parse(&input[word.len()..])?;
        let (name_range, opened) = (self.range(input, rest), self.skip(rest)?);
        let (inside, ()) = self.require("(", "`(` after the function's name").parse(opened)?;
        let parsed = self.across_lines(true).arguments(inside, opened);
        if secrecy::is_marking(&name) {
            let (rest, arguments) = parsed.as_ref().map_or(("", None), |(rest, found)| (rest, Some(&found.0[..])));
            secrecy::in_marking_call(&self.source.span(self.range(opened, rest)), arguments);
        }
        let (rest, (arguments, expands_last)) = parsed?;
        Ok((rest, Kind::Call(Box::new(Call { name, name_range, arguments, expands_last }))))
    }

    /// `Arguments = (Expression ("," Expression)* ("," | "...")?)?`, and whether the last one expands.
    fn arguments(&self, input: &'s str, opened: &'s str) -> Parsed<'s, (Vec<Expr>, bool)> {
        let expanded = (self.symbol("..."), self.close(")", "`)`, as only the last argument expands", opened));
        let end = alt((expanded.map(|_| true), self.close(")", "`,` or `)`", opened).map(|()| false)));
        (self.list(')'), end).parse(input)
    }

    /// `(Expression ("," Expression)* ","?)?`, up to `closer`.
    #[inline(always)]
    pub fn list(&self, closer: char) -> impl Rule<'s, Vec<Expr>> {
        terminated(separated_list0(char(','), preceded(self.before(closer), self.expr())), opt(char(',')))
    }
}
