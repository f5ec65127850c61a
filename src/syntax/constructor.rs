//! Tuples, objects and `for` expressions.

use super::parser::{Parsed, Parser, Stop, identifier, keyword, newline, stop};
use super::{Expr, Kind, Loop};
use crate::value::{Text, Value};

impl<'s> Parser<'s> {
    #[inline(never)]
    pub fn tuple(&self, opened: &'s str) -> Parsed<'s, Kind> {
        let inside = self.across_lines(true);
        if let Some(rest) = keyword("for", inside.skip(&opened[1..])?) {
            return inside.for_expression(rest, opened);
        }
        let (rest, (items, _)) = inside.separated(&opened[1..], ']')?;
        Ok((inside.close(rest, "]", "`,` or `]`", opened)?, Kind::Tuple(items)))
    }

    #[inline(never)]
    pub fn object(&self, opened: &'s str) -> Parsed<'s, Kind> {
        let (between, inside) = (self.across_lines(true), self.across_lines(false));
        let mut input = between.skip(&opened[1..])?;
        if let Some(rest) = keyword("for", input) {
            return between.for_expression(rest, opened);
        }
        let mut items = Vec::with_capacity(if input.starts_with('}') { 0 } else { 4 });
        while !input.is_empty() && !input.starts_with('}') {
            let (rest, key) = inside.object_key(input)?;
            let rest = match inside.accept(rest, ":")? {
                Some(rest) => rest,
                None => inside.require(rest, "=", "`=` after the key")?,
            };
            let (rest, value) = inside.expression(rest)?;
            items.push((key, value));
            input = between.skip(inside.item_end(rest)?)?;
        }
        Ok((between.close(input, "}", "`}`", opened)?, Kind::Object(items)))
    }

    fn item_end(&self, input: &'s str) -> Result<&'s str, Stop> {
        match input.as_bytes().first() {
            Some(b',') => Ok(&input[1..]),
            None | Some(b'}' | b'\n') => Ok(input),
            _ if newline(input).is_ok() => Ok(input),
            _ => Err(stop(self.expected(input, "`,`, a new line or `}`"))),
        }
    }

    fn object_key(&self, input: &'s str) -> Parsed<'s, Expr> {
        if let Ok((after, word)) = identifier(input)
            && let rest = self.skip(after)?
            && let [sign @ (b'=' | b':'), following @ ..] = rest.as_bytes()
            && following.first() != Some(sign)
        {
            return Ok((rest, Expr::new(Kind::Key(Value::string(word)), self.range(input, after))));
        }
        let (rest, mut key) = self.expression(input)?;
        if key.is_reference() {
            let error = self.error(key.range, "this key could be a reference or a name with dots in it");
            key.kind = Kind::Invalid(error.hint("put a reference in parentheses, and a name in quotes"));
        }
        Ok((rest, key))
    }

    /// `key, value in collection`, after the word `for`.
    pub fn loop_header(&self, input: &'s str) -> Parsed<'s, (Option<Text>, Text, Expr)> {
        let (rest, first) = self.name(input, "a variable's name after `for`")?;
        let (rest, key_name, value_name) = match self.accept(rest, ",")? {
            Some(rest) => self.name(rest, "a second name").map(|(rest, second)| (rest, Some(first), second))?,
            None => (rest, None, first),
        };
        let rest = self.skip(rest)?;
        let (rest, collection) =
            self.expression(keyword("in", rest).ok_or_else(|| stop(self.expected(rest, "`in`")))?)?;
        Ok((rest, (key_name.map(Text::from), value_name.into(), collection)))
    }

    #[inline(never)]
    fn for_expression(&self, input: &'s str, opened: &'s str) -> Parsed<'s, Kind> {
        let builds_object = opened.starts_with('{');
        let (rest, (key_name, value_name, collection)) = self.loop_header(input)?;
        let (mut rest, mut value) = self.expression(self.require(rest, ":", "`:` after the collection")?)?;
        let (mut key, mut groups) = (None, false);
        if builds_object {
            key = Some(value);
            (rest, value) = self.expression(self.require(rest, "=>", "`=>` between the key and the value")?)?;
            if let Some(after) = self.accept(rest, "...")? {
                (rest, groups) = (after, true);
            }
        }
        let (rest, condition) = match keyword("if", self.skip(rest)?) {
            Some(rest) => self.expression(rest).map(|(rest, condition)| (rest, Some(condition)))?,
            None => (rest, None),
        };
        let (closer, wanted) = if builds_object { ("}", "`if` or `}`") } else { ("]", "`if` or `]`") };
        let each = Loop { key_name, value_name, collection, key, value, groups, condition };
        Ok((self.close(rest, closer, wanted, opened)?, Kind::For(Box::new(each))))
    }
}
