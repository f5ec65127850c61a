//! The forms that only the console has: commands, and short declarations such as `var.x: number = 1`.

use std::sync::Arc;

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::take_till;
use nom::character::complete::char;
use nom::combinator::{opt, peek, verify};
use nom::sequence::preceded;

use super::lexical::{NO_MATCH, Parsed, Rule, identifier, refuse, stop};
use super::parser::Parser;
use super::{Body, Expr, Formula, Reference};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::value::Text;
use crate::value::text::normalized;

pub enum Entry {
    /// Only blank space and comments.
    Empty,
    Expression(Formula),
    Blocks(Body),
    Variable {
        name: Text,
        span: Span,
        ty: Option<Formula>,
        value: Option<Formula>,
    },
    Local {
        name: Text,
        formula: Formula,
    },
    /// `data.a.b.c = 1`. What the target names depends on the configuration.
    Assignment {
        target: Formula,
        formula: Formula,
    },
    /// `name` is without its colon.
    Command {
        name: Span,
        argument: Span,
    },
}

pub fn parse_entry(source: &Arc<Source>) -> Result<Entry, Diagnostic> {
    let parser = Parser::new(source, &source.text, source.whole().range);
    parser.finish(parser.entry(&source.text), "an operator or the end of the entry")
}

impl<'s> Parser<'s> {
    /// `Entry = Command | Body | Declaration | Expression`, or nothing.
    fn entry(&self, whole: &'s str) -> Parsed<'s, Entry> {
        let input = self.skip(whole)?;
        // The first byte rules out all but an expression for most piped lines.
        match input.as_bytes().first() {
            None => self.nothing(whole),
            Some(b':' | b'A'..=b'Z' | b'_' | b'a'..=b'z' | 0x80..) => alt((
                |input| self.command(input),
                |input| self.blocks(input),
                |input| self.expression_or_declaration(input),
            ))
            .parse(input),
            Some(_) => self.expression_or_declaration(input),
        }
    }

    fn nothing(&self, blank: &'s str) -> Parsed<'s, Entry> {
        // A script with such line ends would otherwise pass for one long comment.
        match blank.trim_end().find('\r') {
            Some(at) => Err(stop(self.expected(&blank[at..], "a line end"))),
            None => Ok(("", Entry::Empty)),
        }
    }

    /// `Command = ":" Name Argument? | "exit" | "help"`
    fn command(&self, input: &'s str) -> Parsed<'s, Entry> {
        let with_colon = preceded(char(':'), self.ranged(take_till(char::is_whitespace)));
        let bare = verify(identifier, |_: &str| matches!(input.trim_end(), "exit" | "help"));
        let (rest, (_, name)) = alt((with_colon, self.ranged(bare))).parse(input)?;
        let argument = rest.trim_start();
        let argument = self.range(argument, &argument[argument.trim_end().len()..]);
        Ok(("", Entry::Command { name: self.source.span(name), argument: self.source.span(argument) }))
    }

    /// A body, if the first line starts a block. A `variable` is taken for one even without its brace.
    fn blocks(&self, input: &'s str) -> Parsed<'s, Entry> {
        let line = self.across_lines(false);
        let kind = verify(identifier, |word: &str| !matches!(word, "true" | "false" | "null"));
        let brace = |input| Ok((input, line.symbol("{").parse(input).is_ok()));
        let starts_block = |(kind, labels, has_brace): &(&str, Vec<Text>, bool)| {
            *has_brace || (*kind == "variable" && !labels.is_empty())
        };
        let mut header = verify((kind, line.labels(), brace), starts_block);
        // A header with a mistake in it is read again, as an expression.
        let header = |input| header.parse(input).map_err(|_| NO_MATCH);
        preceded(peek(header), |input| self.body(input)).map(Entry::Blocks).parse(input)
    }

    #[inline(always)]
    fn expression_or_declaration(&self, input: &'s str) -> Parsed<'s, Entry> {
        let (rest, expr) = self.expression(input)?;
        match expr.as_reference().filter(|_| rest.starts_with(['=', ':'])) {
            Some(target) => self.declaration(&expr, target, rest),
            None => Ok((rest, Entry::Expression(Formula::new(expr, self.source)))),
        }
    }

    /// `Declaration = "var." Name (":" Type)? ("=" Expression)? | Reference "=" Expression`, after the name.
    #[inline(never)]
    fn declaration(&self, expr: &Expr, target: Reference, input: &'s str) -> Parsed<'s, Entry> {
        match (target.root, target.part(0).filter(|_| target.steps.len() == 1).cloned()) {
            ("var", Some(name)) => {
                let (rest, (ty, value)) = (opt(self.formula_after(":")), opt(self.formula_after("="))).parse(input)?;
                Ok((rest, Entry::Variable { name, span: self.source.span(expr.range), ty, value }))
            }
            ("local", Some(name)) => {
                let typed = |input| self.expected(input, "`=`").hint("a local has no declared type; a variable has");
                let (rest, formula) = alt((self.formula_after("="), refuse(typed))).parse(input)?;
                Ok((rest, Entry::Local { name, formula }))
            }
            (root, _) if !matches!(root, "var" | "local") && !target.steps.is_empty() && input.starts_with('=') => {
                let (rest, formula) = self.formula_after("=").parse(input)?;
                Ok((rest, Entry::Assignment { target: Formula::new(expr.clone(), self.source), formula }))
            }
            (root, _) => {
                let name = if target.steps.is_empty() { normalized(root) } else { "NAME".into() };
                let error = self.error(expr.range, "only a whole variable or local can be set");
                Err(stop(
                    error.hint(format!("write `local.{name} = …` for a formula, or `var.{name} = …` for a value")),
                ))
            }
        }
    }

    fn formula_after(&self, symbol: &'static str) -> impl Rule<'s, Formula> {
        preceded(self.symbol(symbol), self.expr()).map(|expr| Formula::new(expr, self.source))
    }
}
