//! A value as an expression, with each unknown written as the operations that make it.

use super::leaves::push_key;
use crate::syntax::{Expr, Formula};
use crate::value::text::{is_identifier, quote_hcl};
use crate::value::{Operation, Term, Value};

/// Terms share their parts, so one that is written out can be far longer than all the source.
const LONGEST_TERM: usize = 20_000;

pub fn written(value: &Value) -> String {
    Notation::new(false).finish(value)
}

/// Also shows the conversions and defaults that nobody wrote.
pub fn written_in_full(value: &Value) -> String {
    Notation::new(true).finish(value)
}

/// The text of a string or a template as a heredoc would have it.
pub fn as_text(value: &Value) -> Option<String> {
    let Some(term) = value.term() else { return value.as_str().map(str::to_owned) };
    let part = |part: &Value| part.as_str().map_or_else(|| format!("${{{}}}", written(part)), str::to_owned);
    (term.operation == Operation::Template && !term.is_secret).then(|| term.operands.iter().map(part).collect())
}

/// A keyword or an address, which old configurations put in quotes.
pub fn word(formula: &Formula, expr: &Expr) -> String {
    let span = formula.source.span(expr.range);
    expr.literal().and_then(Value::as_str).unwrap_or(span.text()).to_owned()
}

/// The operand that stands for a term which nobody wrote.
pub fn beneath(term: &Term) -> Option<&Value> {
    let is_implied =
        matches!(term.operation, Operation::Convert(_) | Operation::Beside | Operation::Default | Operation::Attempt);
    term.operands.first().filter(|_| is_implied && !term.is_secret)
}

struct Notation {
    out: String,
    shows_implied: bool,
    /// Where the term being written must end.
    end: usize,
    depth: usize,
}

impl Notation {
    fn new(shows_implied: bool) -> Self {
        Self { out: String::new(), shows_implied, end: usize::MAX, depth: 0 }
    }

    fn finish(mut self, value: &Value) -> String {
        self.value(value);
        self.out
    }

    fn value(&mut self, value: &Value) {
        const DEEPEST: usize = 500;
        if self.out.len() > self.end || self.depth > DEEPEST {
            return self.out.extend((!self.out.ends_with('…')).then_some('…'));
        }
        match value {
            Value::Marked(marked) => self.out.extend(["(", marked.marks.adjective(), " value)"]),
            _ if let Some(term) = value.term() => {
                let end = self.end;
                (self.end, self.depth) = (end.min(self.out.len() + LONGEST_TERM), self.depth + 1);
                self.term(term);
                (self.end, self.depth) = (end, self.depth - 1);
            }
            _ if let Some(items) = value.items() => self.list("[", items, "]", Self::value),
            _ if let Some(entries @ [_, ..]) = value.entries() => {
                self.list("{ ", entries, " }", |this, (key, item)| {
                    this.out.push_str(&if is_identifier(key) { key.to_string() } else { quote_hcl(key) });
                    this.after(" = ", item);
                })
            }
            _ => self.out.push_str(&value.literal()),
        }
    }

    fn after(&mut self, text: &str, value: &Value) {
        self.out.push_str(text);
        self.value(value);
    }

    fn list<T>(&mut self, open: &str, items: impl IntoIterator<Item = T>, close: &str, write: impl Fn(&mut Self, T)) {
        self.out.push_str(open);
        for (position, item) in items.into_iter().enumerate() {
            self.out.push_str(if position == 0 { "" } else { ", " });
            if self.out.len() > self.end {
                self.out.push('…');
                break;
            }
            write(self, item);
        }
        self.out.push_str(close);
    }

    /// In brackets, if it has an operator of its own.
    fn operand(&mut self, before: &str, value: &Value) {
        let shown = std::iter::successors(value.term(), |term| beneath(term)?.term()).last();
        let is_compound = shown.is_some_and(|term| match term.operation {
            Operation::Operator(_) => term.operands.len() > 1,
            _ => term.operation == Operation::Conditional,
        });
        self.out.push_str(before);
        self.list(if is_compound { "(" } else { "" }, [value], if is_compound { ")" } else { "" }, Self::value);
    }

    fn term(&mut self, term: &Term) {
        match (&term.operation, &term.operands[..]) {
            _ if term.is_secret => self.out.push_str("(sensitive value)"),
            (Operation::Source(address), _) => self.out.push_str(address),
            (Operation::Bound(_), [name]) => self.out.push_str(name.as_str().unwrap_or_default()),
            (Operation::Index, [owner, key]) => {
                self.operand("", owner);
                match key.as_str() {
                    Some(name) => push_key(&mut self.out, name),
                    None => self.list("[", [key], "]", Self::value),
                }
            }
            (Operation::Splat, [source, taken]) => {
                self.operand("", source);
                self.value(taken);
            }
            (Operation::Call { name, expands_last }, arguments) => {
                // A call that reads files has their content as a last operand.
                let is_unwritten = name.starts_with("file") || name.starts_with("template");
                let arguments = &arguments[..arguments.len() - usize::from(is_unwritten && !arguments.is_empty())];
                self.list(&format!("{name}("), arguments, if *expands_last { "...)" } else { ")" }, Self::value);
            }
            (Operation::Operator(symbol), [only]) => self.operand(symbol, only),
            (Operation::Operator(symbol), [left, right]) => {
                self.operand("", left);
                self.operand(&format!(" {symbol} "), right);
            }
            (Operation::Conditional, [test, yes, no]) => {
                self.value(test);
                self.after(" ? ", yes);
                self.after(" : ", no);
            }
            (Operation::Template, parts) => self.template(parts),
            (Operation::Object, parts) => self.list("{ ", parts.chunks_exact(2), " }", |this, entry| {
                this.operand("", &entry[0]);
                this.after(" = ", &entry[1]);
            }),
            (Operation::Loop { builds_object, groups }, [collection, turns @ ..]) => {
                self.for_loop(collection, turns, *builds_object, *groups)
            }
            (Operation::Convert(ty), [only]) if self.shows_implied => {
                self.list("convert(", [only], &format!(", {ty})"), Self::value)
            }
            (Operation::Default, both) if self.shows_implied => self.list("default(", both, ")", Self::value),
            (Operation::Fails, _) => self.out.push_str("(error)"),
            _ if let Some(inner) = beneath(term) => self.value(inner),
            _ => self.out.push_str("(known after apply)"),
        }
    }

    fn template(&mut self, parts: &[Value]) {
        self.out.push('"');
        for part in parts {
            match part.as_str().map(quote_hcl) {
                Some(quoted) => self.out.push_str(&quoted[1..quoted.len() - 1]),
                None => self.list("${", [part], "}", Self::value),
            }
        }
        self.out.push('"');
    }

    fn for_loop(&mut self, collection: &Value, turns: &[Value], builds_object: bool, groups: bool) {
        self.out.push_str(if builds_object { "{" } else { "[" });
        if !collection.is_null() {
            self.list("for … in ", [collection], " : ", Self::value);
        }
        self.list("", turns.chunks_exact(3), if builds_object { "}" } else { "]" }, |this, turn| {
            if builds_object {
                this.list("", [&turn[1]], " => ", Self::value);
            }
            this.list("", [&turn[2]], if groups { "..." } else { "" }, Self::value);
            if turn[0] != Value::Bool(true) {
                this.after(" if ", &turn[0]);
            }
        });
    }
}
