//! Binary operators, and the way from a term to what follows it.
//!
//! ```text
//! Expression = Operation ("?" Expression ":" Expression)?
//! Operation  = ExprTerm (binaryOperator ExprTerm)*
//! ExprTerm   = Term Step*
//! ```
//!
//! This file is tuned by hand, as every term passes through it and the `lines` benchmark spends most of its parsing here.
//! It climbs by precedence and looks at the next byte, where a rule for each level would try six levels for each term.

use super::lexical::Parsed;
use super::parser::Parser;
use super::{Chain, Expr, Kind, Operator};
use crate::value::Number;

/// The precedence below that of every operator, `?:` included.
const ANY: u8 = 0;

impl<'s> Parser<'s> {
    /// It also takes the blank space that follows.
    #[inline(always)]
    pub fn expression(&self, input: &'s str) -> Parsed<'s, Expr> {
        self.tighter_than(ANY, input)
    }

    /// An expression whose operators have a higher precedence than `floor`.
    pub fn tighter_than(&self, floor: u8, input: &'s str) -> Parsed<'s, Expr> {
        let input = self.skip(input)?;
        match Number::parse_digits(input) {
            // The commonest term needs no further call.
            Some((rest, whole)) if !matches!(rest.as_bytes().first(), Some(b'.' | b'e' | b'E')) => {
                let (range, rest) = (self.range(input, rest), self.skip(rest)?);
                self.after_term(floor, || Expr::new(Kind::Literal(Number::literal(whole.into()).into()), range), rest)
            }
            _ => self.starting_with_term(floor, input),
        }
    }

    #[inline(never)]
    fn starting_with_term(&self, floor: u8, input: &'s str) -> Parsed<'s, Expr> {
        let (rest, term) = self.deeper(input)?.term(input)?;
        self.after_term(floor, || term, self.skip(rest)?)
    }

    /// The term is made only where it goes, which spares a copy.
    #[inline(always)]
    fn after_term(&self, floor: u8, term: impl FnOnce() -> Expr, input: &'s str) -> Parsed<'s, Expr> {
        match input.as_bytes().first() {
            None | Some(b',' | b')' | b']' | b'}' | b':' | b'\n') => Ok((input, term())),
            Some(b'.' | b'[') => self.with_steps(floor, term(), input),
            _ => self.with_operators(floor, term(), input),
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
