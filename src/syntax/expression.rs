//! Operators, conditionals, terms and calls.

use nom::Parser as _;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{opt, recognize};
use nom::multi::many0_count;

use super::parser::{Parsed, Parser, identifier, stop};
use super::{Call, Chain, Expr, Kind, Operator};
use crate::diagnostic::Diagnostic;
use crate::limits::Limit;
use crate::value::{Number, NumberError, Text, Value};

/// The precedence below that of every operator, `?:` included.
const ANY: u8 = 0;

impl<'s> Parser<'s> {
    /// It also takes the blank space that follows.
    #[inline(always)]
    pub fn expression(&self, input: &'s str) -> Parsed<'s, Expr> {
        self.tighter_than(ANY, input)
    }

    /// An expression whose operators have a higher precedence than `floor`.
    fn tighter_than(&self, floor: u8, input: &'s str) -> Parsed<'s, Expr> {
        let input = self.skip(input)?;
        match Number::parse_digits(input) {
            // The commonest term needs no further call.
            Some((rest, number)) if !matches!(rest.as_bytes().first(), Some(b'.' | b'e' | b'E')) => {
                self.after_term(floor, Expr::new(Kind::Literal(number.into()), self.range(input, rest)), rest)
            }
            _ => self.starting_with_term(floor, input),
        }
    }

    #[inline(never)]
    fn starting_with_term(&self, floor: u8, input: &'s str) -> Parsed<'s, Expr> {
        let (rest, term) = self.deeper(input)?.term(input)?;
        self.after_term(floor, term, rest)
    }

    #[inline(always)]
    fn after_term(&self, floor: u8, term: Expr, input: &'s str) -> Parsed<'s, Expr> {
        let input = self.skip(input)?;
        match input.as_bytes().first() {
            None | Some(b',' | b')' | b']' | b'}' | b':' | b'\n') => Ok((input, term)),
            Some(b'.' | b'[') => self.with_steps(floor, term, input),
            _ => self.with_operators(floor, term, input),
        }
    }

    #[inline(never)]
    fn with_steps(&self, floor: u8, term: Expr, input: &'s str) -> Parsed<'s, Expr> {
        let (rest, steps) = self.deeper(input)?.steps(input)?;
        let Some(last) = steps.last() else { return Ok((input, term)) };
        let range = term.range.to(last.range);
        self.with_operators(floor, Expr::new(Kind::Access(Box::new(term), steps.into()), range), self.skip(rest)?)
    }

    #[inline(never)]
    fn with_operators(&self, floor: u8, first: Expr, input: &'s str) -> Parsed<'s, Expr> {
        let Some((rest, operator)) = operator_above(floor, input) else { return self.with_choice(floor, first, input) };
        let (mut input, second) = self.tighter_than(operator.precedence(), rest)?;
        let mut range = first.range.to(second.range);
        let mut chain = Box::new(Chain { first, second: (operator, second), rest: Vec::new() });
        while let Some((rest, operator)) = operator_above(floor, input) {
            let (rest, operand) = self.tighter_than(operator.precedence(), rest)?;
            (input, range) = (rest, range.to(operand.range));
            chain.rest.push((operator, operand));
        }
        self.with_choice(floor, Expr::new(Kind::Chain(chain), range), input)
    }

    #[inline(always)]
    fn with_choice(&self, floor: u8, expr: Expr, input: &'s str) -> Parsed<'s, Expr> {
        if floor == ANY && input.starts_with('?') { self.conditional(expr, input) } else { Ok((input, expr)) }
    }

    #[inline(never)]
    fn conditional(&self, condition: Expr, input: &'s str) -> Parsed<'s, Expr> {
        let parser = self.deeper(input)?;
        let (rest, if_true) = parser.expression(&input[1..])?;
        let (rest, if_false) = parser.expression(parser.require(rest, ":", "`:` and the result if false")?)?;
        let range = condition.range.to(if_false.range);
        Ok((rest, Expr::new(Kind::Conditional(Box::new([condition, if_true, if_false])), range)))
    }

    #[inline(never)]
    fn unary(&self, input: &'s str, kind: fn(Box<Expr>) -> Kind) -> Parsed<'s, Expr> {
        let (rest, operand) = self.tighter_than(u8::MAX, &input[1..])?;
        let range = self.range(input, rest).to(operand.range);
        Ok((rest, Expr::new(kind(Box::new(operand)), range)))
    }

    #[inline(always)]
    fn term(&self, input: &'s str) -> Parsed<'s, Expr> {
        let (rest, kind) = match input.as_bytes() {
            [b'0'..=b'9', ..] => return self.number(input),
            [b'"', ..] => self.quoted(input)?,
            [b'<', b'<', ..] => self.heredoc(input)?,
            [b'[', ..] => self.tuple(input)?,
            [b'{', ..] => self.object(input)?,
            [b'-', ..] => return self.unary(input, Kind::Negate),
            [b'!', ..] => return self.unary(input, Kind::Not),
            [b'(', ..] => {
                let inside = self.across_lines(true);
                let (rest, inner) = inside.expression(&input[1..])?;
                (inside.close(rest, ")", "`)`", input)?, Kind::Group(Box::new(inner)))
            }
            [b'.', b'0'..=b'9', ..] => {
                return Err(stop(self.expected(input, "an expression").hint("a number starts with a digit: `0.5`")));
            }
            _ => self.named(input)?,
        };
        Ok((rest, Expr::new(kind, self.range(input, rest))))
    }

    #[inline(never)]
    pub fn number(&self, input: &'s str) -> Parsed<'s, Expr> {
        let (rest, text) = number_token(input)?;
        let range = self.range(input, rest);
        match Number::parse(text) {
            Ok(number) => Ok((rest, Expr::new(Kind::Literal(number.into()), range))),
            Err(NumberError::OutOfRange) => Err(stop(Diagnostic::from(Limit::Exponent).at(self.source.span(range)))),
            Err(_) => Err(stop(self.error(range, "this is not a number").hint("text such as a version needs quotes"))),
        }
    }

    /// A keyword, a name or a call.
    fn named(&self, input: &'s str) -> Parsed<'s, Kind> {
        let (rest, word) = identifier(input).map_err(|_| stop(self.expected(input, "an expression")))?;
        let kind = match word {
            _ if matches!(self.skip(rest)?.as_bytes(), [b'(', ..] | [b':', b':', ..]) => return self.call(input, word),
            "true" => Kind::Literal(true.into()),
            "false" => Kind::Literal(false.into()),
            "null" => Kind::Literal(Value::NULL),
            _ => Kind::Name(word.into()),
        };
        Ok((rest, kind))
    }

    /// `word` starts the input, and is the function's name or the first part of it.
    #[inline(never)]
    fn call(&self, input: &'s str, word: &str) -> Parsed<'s, Kind> {
        let (mut rest, mut name) = (&input[word.len()..], Text::from(word));
        while let Some(after) = self.accept(rest, "::")? {
            let (after, part) = self.name(after, "a function's name")?;
            name.push_str("::");
            name.push_str(part);
            rest = after;
        }
        let (name_range, opened) = (self.range(input, rest), self.skip(rest)?);
        self.require(opened, "(", "`(` after the function's name")?;
        let inside = self.across_lines(true);
        let parsed = inside.arguments(opened);
        if name.trim_start_matches("core::") == "sensitive" {
            self.conceal_arguments(opened, &parsed);
        }
        let (rest, (arguments, expands_last)) = parsed?;
        Ok((rest, Kind::Call(Box::new(Call { name, name_range, arguments, expands_last }))))
    }

    /// What is written inside `sensitive(…)` is a secret, unless it only names a value.
    fn conceal_arguments(&self, opened: &'s str, parsed: &Parsed<'s, (Vec<Expr>, bool)>) {
        match parsed {
            Ok((_, (arguments, _))) if arguments.iter().all(Expr::is_reference) => {}
            Ok((rest, _)) => self.source.span(self.range(opened, rest)).conceal(),
            Err(_) => self.source.span(self.range(opened, "")).conceal(),
        }
    }

    fn arguments(&self, opened: &'s str) -> Parsed<'s, (Vec<Expr>, bool)> {
        let (rest, (arguments, ends_in_comma)) = self.separated(&opened[1..], ')')?;
        match self.accept(rest, "...")?.filter(|_| !ends_in_comma) {
            Some(rest) => {
                Ok((self.close(rest, ")", "`)`, as only the last argument expands", opened)?, (arguments, true)))
            }
            None => Ok((self.close(rest, ")", "`,` or `)`", opened)?, (arguments, false))),
        }
    }

    /// Expressions between commas, and whether another could have followed.
    pub fn separated(&self, mut input: &'s str, closer: char) -> Parsed<'s, (Vec<Expr>, bool)> {
        let mut items = Vec::with_capacity(4);
        loop {
            input = self.skip(input)?;
            if input.is_empty() || input.starts_with(closer) {
                return Ok((input, (items, true)));
            }
            let (rest, item) = self.expression(input)?;
            items.push(item);
            match rest.strip_prefix(',') {
                Some(rest) => input = rest,
                None => return Ok((rest, (items, false))),
            }
        }
    }
}

#[inline(always)]
fn operator_above(floor: u8, input: &str) -> Option<(&str, Operator)> {
    let operator = match input.as_bytes() {
        [b'|', b'|', ..] => Operator::Or,
        [b'&', b'&', ..] => Operator::And,
        [b'=', b'=', ..] => Operator::Equal,
        [b'!', b'=', ..] => Operator::NotEqual,
        [b'<', b'=', ..] => Operator::LessOrEqual,
        [b'>', b'=', ..] => Operator::GreaterOrEqual,
        [b'<', ..] => Operator::Less,
        [b'>', ..] => Operator::Greater,
        [b'+', ..] => Operator::Add,
        [b'-', ..] => Operator::Subtract,
        [b'*', ..] => Operator::Multiply,
        [b'/', b'/', ..] => return None,
        [b'/', ..] => Operator::Divide,
        [b'%', ..] => Operator::Remainder,
        _ => return None,
    };
    (operator.precedence() > floor).then(|| (&input[operator.symbol().len()..], operator))
}

/// All that could belong to a number, so that `1.2.3` is one bad token. It never ends in a dot.
pub(super) fn number_token(input: &str) -> Parsed<'_, &str> {
    let more = (many0_count(char('.')), opt((one_of("eE"), opt(one_of("+-")))), digit1);
    recognize((digit1, many0_count(more))).parse_complete(input)
}
