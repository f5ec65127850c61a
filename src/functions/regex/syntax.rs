//! Reads Terraform's pattern syntax (RE2) into the regex library's tree.
//!
//! The library's own parser is not used: it gives other meanings to `\d`, `\b`, `{`, `\<` and `[a&&b]`.

use regex_syntax::hir::{Capture, Class, ClassUnicode, Hir, Look, Repetition};

use super::class;
use crate::eval::function::CallError;
use crate::value::Text;

const MOST_REPEATS: u32 = 1000;
const TALLEST_TREE: usize = 1000;

/// Why a pattern is refused.
pub struct Fault(String);

impl Fault {
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    pub fn at_argument(self, position: usize) -> CallError {
        CallError::argument(position, format!("is not a valid regular expression: {}", self.0))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub ignores_case: bool,
    multi_line: bool,
    dot_takes_newline: bool,
    lazy: bool,
}

struct Node {
    tree: Hir,
    height: usize,
    /// The greatest product of counts along a path of nested `{n,m}`.
    repeats: u32,
}

impl Node {
    fn leaf(tree: Hir) -> Self {
        Self { tree, height: 1, repeats: 1 }
    }

    fn wrap(self, build: impl FnOnce(Box<Hir>) -> Hir) -> Result<Self, Fault> {
        if self.height >= TALLEST_TREE {
            return Err(too_deep());
        }
        Ok(Self { tree: build(self.tree.into()), height: self.height + 1, repeats: self.repeats })
    }

    fn join(nodes: Vec<Node>, build: fn(Vec<Hir>) -> Hir) -> Self {
        let height = nodes.iter().map(|node| node.height).max().unwrap_or(1) + usize::from(nodes.len() > 1);
        let repeats = nodes.iter().map(|node| node.repeats).max().unwrap_or(1);
        Self { tree: build(nodes.into_iter().map(|node| node.tree).collect()), height, repeats }
    }
}

fn too_deep() -> Fault {
    Fault::new("it is nested too deeply")
}

pub struct Parser<'a> {
    pub rest: &'a str,
    pub flags: Flags,
    groups: Vec<Option<Text>>,
    depth: usize,
    ascii_only: bool,
}

/// The tree and each group's name. With `ascii_only` the tree is good for ASCII text alone.
pub fn parse(source: &str, ascii_only: bool) -> Result<(Hir, Vec<Option<Text>>), Fault> {
    let mut parser = Parser { rest: source, flags: Flags::default(), groups: Vec::new(), depth: 0, ascii_only };
    let node = parser.alternatives()?;
    if parser.rest.is_empty() { Ok((node.tree, parser.groups)) } else { Err(Fault::new("a `)` closes nothing")) }
}

impl<'a> Parser<'a> {
    pub fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    pub fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    /// The text before `end`, if `end` comes at all. Both are consumed.
    pub fn until(&mut self, end: &str) -> Option<&'a str> {
        let (before, after) = self.rest.split_once(end)?;
        self.rest = after;
        Some(before)
    }

    fn alternatives(&mut self) -> Result<Node, Fault> {
        let mut branches = vec![self.sequence()?];
        while self.eat("|") {
            branches.push(self.sequence()?);
        }
        Ok(Node::join(branches, Hir::alternation))
    }

    fn sequence(&mut self) -> Result<Node, Fault> {
        let (mut nodes, mut follows_repeat) = (Vec::new(), false);
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let start = self.rest;
            let Some(bounds) = self.repeat_bounds() else {
                self.item(&mut nodes)?;
                follows_repeat = false;
                continue;
            };
            let written = &start[..start.len() - self.rest.len()];
            let node = nodes.pop().filter(|_| !follows_repeat);
            let node = node.ok_or_else(|| Fault::new(format!("`{written}` has nothing that it can repeat")))?;
            nodes.push(self.repeated(node, bounds, written)?);
            follows_repeat = true;
        }
        Ok(Node::join(nodes, Hir::concat))
    }

    /// Reads `*`, `+`, `?` or a count in braces. Any other brace is plain text.
    fn repeat_bounds(&mut self) -> Option<(u32, Option<u32>)> {
        for (operator, bounds) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.eat(operator) {
                return Some(bounds);
            }
        }
        let inner = self.rest.strip_prefix('{')?;
        let (counts, after) = inner.split_at(inner.find(|c: char| !c.is_ascii_digit() && c != ',')?);
        let count = |digits: &str| {
            let is_plain = digits == "0" || (!digits.is_empty() && !digits.starts_with('0') && !digits.contains(','));
            is_plain.then(|| digits.parse().unwrap_or(u32::MAX))
        };
        let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
        let bounds = (count(least)?, if most.is_empty() { None } else { Some(count(most)?) });
        self.rest = after.strip_prefix('}')?;
        Some(bounds)
    }

    fn repeated(&mut self, node: Node, (min, max): (u32, Option<u32>), written: &str) -> Result<Node, Fault> {
        let greedy = self.eat("?") == self.flags.lazy;
        if max.is_some_and(|max| max < min) {
            return Err(Fault::new(format!("`{written}` counts backward")));
        }
        let repeats = if max == Some(0) { 1 } else { node.repeats.saturating_mul(max.unwrap_or(min).max(1)) };
        if repeats > MOST_REPEATS {
            return Err(Fault::new(format!("`{written}` makes more than {MOST_REPEATS} repeats in all")));
        }
        Node { repeats, ..node }.wrap(|sub| Hir::repetition(Repetition { min, max, greedy, sub }))
    }

    /// Adds what comes next. That is no node for `(?i)`, and one for each character of `\Q…\E`.
    fn item(&mut self, nodes: &mut Vec<Node>) -> Result<(), Fault> {
        if self.eat("(") {
            nodes.extend(self.group()?);
        } else if self.eat("\\Q") {
            let quoted = self.until("\\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
            nodes.extend(quoted.chars().map(|c| self.one_of(self.folded(class::between(c.into(), c.into())))));
        } else if let Some(look) = self.assertion() {
            nodes.push(Node::leaf(Hir::look(look)));
        } else {
            let characters = self.characters()?;
            nodes.push(self.one_of(characters));
        }
        Ok(())
    }

    fn assertion(&mut self) -> Option<Look> {
        let (start, end) = if self.flags.multi_line { (Look::StartLF, Look::EndLF) } else { (Look::Start, Look::End) };
        let assertions = [
            ("^", start),
            ("$", end),
            ("\\A", Look::Start),
            ("\\z", Look::End),
            ("\\b", Look::WordAscii),
            ("\\B", Look::WordAsciiNegate),
        ];
        assertions.into_iter().find(|(written, _)| self.eat(written)).map(|(_, look)| look)
    }

    /// Reads anything that matches one character.
    fn characters(&mut self) -> Result<ClassUnicode, Fault> {
        if self.eat(".") {
            let excluded = if self.flags.dot_takes_newline { class::of("") } else { class::of("\n\n") };
            return Ok(class::negated_if(true, excluded));
        }
        if self.eat("[") {
            return self.bracketed();
        }
        if let Some(named) = self.escaped_class()? {
            return Ok(named);
        }
        let code = self.code_point()?;
        Ok(self.folded(class::between(code, code)))
    }

    fn one_of(&self, mut characters: ClassUnicode) -> Node {
        if self.ascii_only {
            characters.intersect(&class::between(0, 0x7f));
        }
        Node::leaf(Hir::class(Class::Unicode(characters)))
    }

    /// Reads what follows a `(`.
    fn group(&mut self) -> Result<Option<Node>, Fault> {
        let outer_flags = self.flags;
        if ["?=", "?!", "?<=", "?<!"].iter().any(|start| self.rest.starts_with(start)) {
            return Err(Fault::new("looking ahead or behind is not supported"));
        }
        let name = if self.eat("?P<") || self.eat("?<") { Some(self.group_name()?) } else { None };
        let captures = name.is_some() || !self.eat("?");
        if captures {
            self.groups.push(name);
        } else if self.set_flags()? == ')' {
            return Ok(None);
        }
        let index = self.groups.len() as u32;
        self.depth += 1;
        crate::limits::check_depth(self.depth).map_err(|_| too_deep())?;
        let inner = self.alternatives()?;
        (self.depth, self.flags) = (self.depth - 1, outer_flags);
        if !self.eat(")") {
            return Err(Fault::new("a `(` is never closed"));
        }
        Ok(Some(if captures { inner.wrap(|sub| Hir::capture(Capture { index, name: None, sub }))? } else { inner }))
    }

    fn group_name(&mut self) -> Result<Text, Fault> {
        let is_valid = |name: &&str| !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        let name = self.until(">").filter(is_valid).map(Text::from);
        name.ok_or_else(|| Fault::new("a group's name must be ASCII letters, digits or `_`, closed by `>`"))
    }

    /// Reads flags such as `i-s`, and returns the `:` or `)` that ends them.
    fn set_flags(&mut self) -> Result<char, Fault> {
        let mut turns_on = true;
        loop {
            match self.next_char() {
                Some('i') => self.flags.ignores_case = turns_on,
                Some('m') => self.flags.multi_line = turns_on,
                Some('s') => self.flags.dot_takes_newline = turns_on,
                Some('U') => self.flags.lazy = turns_on,
                Some('-') if turns_on && !self.rest.starts_with([':', ')']) => turns_on = false,
                Some(end @ (':' | ')')) => return Ok(end),
                _ => return Err(Fault::new("`(?` must be followed by `:`, `<name>` or the flags i, m, s and U")),
            }
        }
    }
}
