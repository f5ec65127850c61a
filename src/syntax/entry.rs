//! The forms that only the console has: commands, and short declarations such as `var.x: number = 1`.

use std::sync::Arc;

use super::parser::{Parsed, Parser, identifier, stop};
use super::{Body, Formula};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::value::Text;
use crate::value::text::{normalized, starts_identifier};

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
    fn entry(&self, input: &'s str) -> Parsed<'s, Entry> {
        let (whole, input) = (input, self.skip(input)?);
        if input.is_empty() {
            // A script with such line ends would otherwise pass for one long comment.
            if let Some(at) = whole.trim_end().find('\r') {
                return Err(stop(self.expected(&whole[at..], "a line end")));
            }
            return Ok(("", Entry::Empty));
        }
        if let Some(command) = input.strip_prefix(':') {
            return Ok(("", self.command(command, command.find(char::is_whitespace).unwrap_or(command.len()))));
        }
        if input.starts_with(starts_identifier)
            && let Ok((rest, word)) = identifier(input)
        {
            if matches!(word, "exit" | "help") && rest.trim().is_empty() {
                return Ok(("", self.command(input, word.len())));
            }
            if self.starts_block(word, rest) {
                return self.body(input).map(|(rest, body)| (rest, Entry::Blocks(body)));
            }
        }
        let (next, expr) = self.expression(input)?;
        let Some(target) = expr.as_reference().filter(|_| next.starts_with(['=', ':'])) else {
            return Ok((next, Entry::Expression(Formula::new(expr, self.source))));
        };
        let span = self.source.span(expr.range);
        match (target.root, target.part(0).filter(|_| target.steps.len() == 1).cloned()) {
            ("var", Some(name)) => {
                let (rest, ty) = self.formula_after(next, ":")?;
                let (rest, value) = self.formula_after(rest, "=")?;
                Ok((rest, Entry::Variable { name, span, ty, value }))
            }
            ("local", Some(name)) => match self.formula_after(next, "=")? {
                (rest, Some(formula)) => Ok((rest, Entry::Local { name, formula })),
                _ => Err(stop(self.expected(next, "`=`").hint("a local has no declared type; a variable has"))),
            },
            (root, _) => {
                let name = if target.steps.is_empty() { normalized(root) } else { "NAME".into() };
                let error = self.error(expr.range, "only a whole variable or local can be set");
                Err(stop(
                    error.hint(format!("write `local.{name} = …` for a formula, or `var.{name} = …` for a value")),
                ))
            }
        }
    }

    fn command(&self, input: &'s str, name_length: usize) -> Entry {
        let argument = input[name_length..].trim_start();
        Entry::Command {
            name: self.source.span(self.range(input, &input[name_length..])),
            argument: self.source.span(self.range(argument, &argument[argument.trim_end().len()..])),
        }
    }

    fn starts_block(&self, word: &str, rest: &'s str) -> bool {
        let line = self.across_lines(false);
        let Ok((rest, labels)) = line.labels(rest) else { return false };
        let has_brace = line.accept(rest, "{").is_ok_and(|after| after.is_some());
        !matches!(word, "true" | "false" | "null") && (has_brace || (word == "variable" && !labels.is_empty()))
    }

    fn formula_after(&self, input: &'s str, symbol: &str) -> Parsed<'s, Option<Formula>> {
        let Some(rest) = self.accept(input, symbol)? else { return Ok((input, None)) };
        self.expression(rest).map(|(rest, expr)| (rest, Some(Formula::new(expr, self.source))))
    }
}
