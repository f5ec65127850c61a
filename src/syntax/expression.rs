//! Operators, conditionals, terms and the steps after a term.

use nom::Parser as _;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{opt, recognize};
use nom::multi::many0_count;

use super::parser::{Parsed, Parser, identifier, stop};
use super::{Access, AccessKind, Call, Expr, Kind, Operator};
use crate::diagnostic::{Diagnostic, Range};
use crate::limits::Limit;
use crate::value::{Number, NumberError, Text, Value};

impl<'s> Parser<'s> {
    pub fn expression(self, input: &'s str) -> Parsed<'s, Expr> {
        let parser = self.deeper(input)?;
        let (rest, condition) = parser.chain(input, 0)?;
        let Some(rest) = parser.accept(rest, "?")? else { return Ok((rest, condition)) };
        let (rest, if_true) = parser.expression(rest)?;
        let (rest, if_false) = parser.expression(parser.require(rest, ":", "`:` and the result if false")?)?;
        let range = condition.range.to(if_false.range);
        Ok((rest, Expr::new(Kind::Conditional(Box::new([condition, if_true, if_false])), range)))
    }

    /// Operands joined by operators that bind more tightly than `weakest`.
    fn chain(self, input: &'s str, weakest: u8) -> Parsed<'s, Expr> {
        let (mut rest, first) = self.operand(input)?;
        let mut links: Vec<(Operator, Expr)> = Vec::new();
        while let Some((after, operator, precedence)) = operator(self.skip(rest)?)
            && precedence > weakest
        {
            let (after, operand) = self.chain(after, precedence)?;
            push_sparingly(&mut links, (operator, operand));
            rest = after;
        }
        let Some((_, last)) = links.last() else { return Ok((rest, first)) };
        let range = first.range.to(last.range);
        Ok((rest, Expr::new(Kind::Chain(Box::new(first), links), range)))
    }

    #[inline(always)]
    fn operand(self, input: &'s str) -> Parsed<'s, Expr> {
        let (rest, term) = self.term(self.skip(input)?)?;
        if !matches!(self.skip(rest)?.as_bytes().first(), Some(b'.' | b'[')) {
            return Ok((rest, term));
        }
        let (rest, steps) = self.steps(rest)?;
        let Some(last) = steps.last() else { return Ok((rest, term)) };
        let range = term.range.to(last.range);
        Ok((rest, Expr::new(Kind::Access(Box::new(term), steps), range)))
    }

    fn term(self, input: &'s str) -> Parsed<'s, Expr> {
        let unary = |kind: fn(Box<Expr>) -> Kind| {
            // No operator binds this tightly, so the chain is one operand.
            self.deeper(input)?.chain(&input[1..], u8::MAX).map(|(rest, operand)| (rest, kind(Box::new(operand))))
        };
        let (rest, kind) = match input.as_bytes() {
            [b'0'..=b'9', ..] => return self.number(input),
            [b'"', ..] => self.quoted(input)?,
            [b'<', b'<', ..] => self.heredoc(input)?,
            [b'[', ..] => self.tuple(input)?,
            [b'{', ..] => self.object(input)?,
            [b'-', ..] => unary(Kind::Negate)?,
            [b'!', ..] => unary(Kind::Not)?,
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

    #[inline]
    fn number(self, input: &'s str) -> Parsed<'s, Expr> {
        let (rest, text) = number_token(input)?;
        let range = self.range(input, rest);
        match Number::parse(text) {
            Ok(number) => Ok((rest, Expr::new(Kind::Literal(number.into()), range))),
            Err(NumberError::OutOfRange) => Err(stop(Diagnostic::from(Limit::Exponent).at(self.source.span(range)))),
            Err(_) => Err(stop(self.error(range, "this is not a number").hint("text such as a version needs quotes"))),
        }
    }

    /// A keyword, a name or a call.
    fn named(self, input: &'s str) -> Parsed<'s, Kind> {
        let (mut rest, word) = self.name(input, "an expression")?;
        let mut name = Text::from(word);
        while let Some(after) = self.accept(rest, "::")? {
            let (after, part) = self.name(after, "a function's name")?;
            name.push_str("::");
            name.push_str(part);
            rest = after;
        }
        let next = self.skip(rest)?;
        if next.starts_with('(') {
            return self.call(next, name, self.range(input, rest));
        }
        let kind = match name.as_str() {
            "true" => Kind::Literal(true.into()),
            "false" => Kind::Literal(false.into()),
            "null" => Kind::Literal(Value::NULL),
            _ if name.len() > word.len() => return Err(stop(self.expected(next, "`(` after the function's name"))),
            _ => Kind::Name(name),
        };
        Ok((rest, kind))
    }

    fn call(self, opened: &'s str, name: Text, name_range: Range) -> Parsed<'s, Kind> {
        let inside = self.across_lines(true);
        let parsed = inside.arguments(opened);
        if name.trim_start_matches("core::") == "sensitive" {
            self.conceal_arguments(opened, &parsed);
        }
        let (rest, (arguments, expands_last)) = parsed?;
        Ok((rest, Kind::Call(Box::new(Call { name, name_range, arguments, expands_last }))))
    }

    /// What is written inside `sensitive(…)` is a secret, unless it only names a value.
    fn conceal_arguments(self, opened: &'s str, parsed: &Parsed<'s, (Vec<Expr>, bool)>) {
        match parsed {
            Ok((_, (arguments, _))) if arguments.iter().all(Expr::is_reference) => {}
            Ok((rest, _)) => self.source.span(self.range(opened, rest)).conceal(),
            Err(_) => self.source.span(self.range(opened, "")).conceal(),
        }
    }

    fn arguments(self, opened: &'s str) -> Parsed<'s, (Vec<Expr>, bool)> {
        let (rest, (arguments, ends_in_comma)) = self.separated(&opened[1..], ')')?;
        match self.accept(rest, "...")?.filter(|_| !ends_in_comma) {
            Some(rest) => {
                Ok((self.close(rest, ")", "`)`, as only the last argument expands", opened)?, (arguments, true)))
            }
            None => Ok((self.close(rest, ")", "`,` or `)`", opened)?, (arguments, false))),
        }
    }

    /// Expressions between commas, and whether another could have followed.
    pub fn separated(self, mut input: &'s str, closer: char) -> Parsed<'s, (Vec<Expr>, bool)> {
        let mut items = Vec::with_capacity(4);
        loop {
            input = self.skip(input)?;
            if input.is_empty() || input.starts_with(closer) {
                return Ok((input, (items, true)));
            }
            let (rest, item) = self.expression(input)?;
            items.push(item);
            match self.accept(rest, ",")? {
                Some(rest) => input = rest,
                None => return Ok((rest, (items, false))),
            }
        }
    }

    fn steps(self, mut input: &'s str) -> Parsed<'s, Vec<Access>> {
        let mut steps = Vec::new();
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
            push_sparingly(&mut steps, Access { kind, range: self.range(start, rest) });
            input = rest;
        }
    }

    fn bracket_step(self, opened: &'s str) -> Parsed<'s, AccessKind> {
        if let Some(rest) = self.accept(&opened[1..], "*")? {
            let (rest, each) = self.deeper(opened)?.steps(self.close(rest, "]", "`]` after `[*`", opened)?)?;
            return Ok((rest, AccessKind::Splat(each)));
        }
        let inside = self.across_lines(true);
        let (rest, key) = inside.expression(&opened[1..])?;
        Ok((inside.close(rest, "]", "`]`", opened)?, AccessKind::Index(key)))
    }

    fn dot_step(self, input: &'s str) -> Parsed<'s, AccessKind> {
        let input = self.skip(input)?;
        if let Ok((rest, name)) = identifier(input) {
            return Ok((rest, AccessKind::Attribute(crate::value::text::normalized(name))));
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
    fn attribute_splat(self, mut input: &'s str) -> Parsed<'s, AccessKind> {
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

/// Most chains and paths have one link, for which a `Vec` would set aside room for four.
fn push_sparingly<T>(items: &mut Vec<T>, item: T) {
    if items.is_empty() {
        *items = Vec::with_capacity(1);
    }
    items.push(item);
}

#[inline(always)]
fn operator(input: &str) -> Option<(&str, Operator, u8)> {
    match input.as_bytes() {
        [b'/', b'/', ..] => None,
        [first @ (b'+' | b'-' | b'*' | b'/' | b'%' | b'=' | b'!' | b'<' | b'>' | b'&' | b'|'), ..] => {
            let mut rows = Operator::TABLE.iter().filter(|row| row.1.as_bytes()[0] == *first);
            rows.find_map(|&(operator, symbol, rank)| Some((input.strip_prefix(symbol)?, operator, rank)))
        }
        _ => None,
    }
}

/// All that could belong to a number, so that `1.2.3` is one bad token. It never ends in a dot.
#[inline]
fn number_token(input: &str) -> Parsed<'_, &str> {
    let (whole, rest) = input.split_at(input.bytes().take_while(u8::is_ascii_digit).count());
    if !whole.is_empty() && !matches!(rest.as_bytes().first(), Some(b'.' | b'e' | b'E')) {
        return Ok((rest, whole));
    }
    let more = (many0_count(char('.')), opt((one_of("eE"), opt(one_of("+-")))), digit1);
    recognize((digit1, many0_count(more))).parse_complete(input)
}
