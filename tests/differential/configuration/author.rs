//! Writes declarations from the grammar.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use fastrand::Rng;

use super::constraint::Constraint;
use super::design::{Design, FOLDERS, Item, Kind, Repetition};
use crate::generate::sections;

static SECTIONS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| sections(include_str!("grammar.txt")));

/// A position among a module's items. What is written there may refer to the items before it.
#[derive(Clone, Copy)]
pub struct Spot {
    pub module: usize,
    pub position: usize,
}

pub struct Author {
    pub rng: Rng,
    pub design: Design,
}

impl Author {
    pub fn first_draft(rng: Rng) -> Self {
        let mut author = Self { rng, design: Design::default() };
        for module in 0..FOLDERS.len() {
            let mut kinds = vec![Kind::Resource, Kind::Local];
            kinds.extend((0..author.rng.usize(..3)).map(|_| Kind::Resource));
            kinds.extend((module + 1..FOLDERS.len()).filter(|_| author.rng.u8(..4) > 0).map(Kind::Call));
            author.rng.shuffle(&mut kinds);
            kinds.extend(author.rng.bool().then_some(Kind::Reader));
            for kind in [Kind::Variable].into_iter().chain(kinds) {
                author.declare(module, kind);
            }
            let result = author.expand("output result {; value = @value; sensitive = false; }", author.end_of(module));
            author.design.modules[module].other_blocks.extend((module > 0).then_some(result));
        }
        author
    }

    pub fn end_of(&self, module: usize) -> Spot {
        Spot { module, position: self.design.modules[module].items.len() }
    }

    pub fn item(&mut self, spot: Spot) -> &mut Item {
        &mut self.design.modules[spot.module].items[spot.position]
    }

    pub fn fresh_name(&mut self) -> String {
        self.design.numbers += 1;
        format!("n{}", self.design.numbers)
    }

    pub fn declare(&mut self, module: usize, kind: Kind) -> Spot {
        let (spot, name) = (self.end_of(module), self.fresh_name());
        let mut lines = BTreeMap::new();
        for (line, pattern, percent) in Self::lines_of(kind) {
            if self.rng.u8(..100) < *percent {
                lines.insert(*line, self.expand(pattern, spot));
            }
        }
        if let Kind::Call(child) = kind {
            lines.insert("", format!("source = {}", source(module, FOLDERS[child])));
        }
        let repetition = if matches!(kind, Kind::Variable | Kind::Local | Kind::Reader) {
            Repetition::Once
        } else {
            self.repetition(spot)
        };
        let item = Item { number: self.design.numbers, name, kind, repetition, lines, overrides: Vec::new() };
        self.design.modules[module].items.push(item);
        spot
    }

    /// The lines that a block may have: a name, a pattern, and how many blocks in a hundred start with one.
    pub fn lines_of(kind: Kind) -> &'static [(&'static str, &'static str, u8)] {
        match kind {
            Kind::Variable => &[("body", "@variable", 100)],
            Kind::Local => &[("value", "@value", 100)],
            Kind::Resource => &[
                ("input", "input = @value", 85),
                ("trigger", "triggers_replace = @value", 25),
                ("lifecycle", "lifecycle {; @lifecycle; }", 35),
                ("ordering", "@ordering", 10),
            ],
            Kind::Reader => &[("waiting", "@waiting", 90)],
            Kind::Call(_) => &[
                ("given", "given = @value", 60),
                ("label", "label = @text", 50),
                ("size", "size = @count", 20),
                ("ordering", "@ordering", 10),
            ],
        }
    }

    pub fn repetition(&mut self, spot: Spot) -> Repetition {
        match self.rng.u8(..7) {
            0..3 => Repetition::Once,
            3..5 => Repetition::Count(self.expand("@count", spot)),
            _ => Repetition::ForEach(self.expand("@for_each", spot)),
        }
    }

    pub fn expand(&mut self, pattern: &str, spot: Spot) -> String {
        loop {
            if let Some(text) = self.try_to_expand(pattern, spot) {
                return text;
            }
        }
    }

    /// Fails if it comes to need a kind of declaration that does not precede the spot.
    fn try_to_expand(&mut self, pattern: &str, spot: Spot) -> Option<String> {
        let constraint = Constraint::random(&mut self.rng, 2);
        let mut pieces = pattern.split('@');
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let (hole, rest) =
                piece.split_at(piece.find(|c: char| !c.is_alphabetic() && c != '_').unwrap_or(piece.len()));
            text += &match (hole, SECTIONS.get(hole)) {
                (_, Some(lines)) => {
                    let line = self.rng.choice(lines)?;
                    let text = self.try_to_expand(line, spot)?;
                    // A heredoc can be an operand only in brackets.
                    if line.starts_with("<<") && !rest.is_empty() { format!("({text})") } else { text }
                }
                ("key", _) => "@key".to_owned(),
                ("type", _) => constraint.text(),
                ("fit", _) => constraint.value(&mut self.rng).to_string(),
                ("source", _) => source(spot.module, "bare"),
                _ => format!("@{hole}:{}", self.earlier(hole, spot)?),
            };
            text += rest;
        }
        Some(text)
    }

    fn earlier(&mut self, hole: &str, spot: Spot) -> Option<usize> {
        let fits = |item: &&Item| match item.kind {
            Kind::Variable => hole == "var",
            Kind::Local => hole == "local",
            Kind::Resource => hole.starts_with("resource") || hole == "matching",
            Kind::Reader => false,
            Kind::Call(_) => hole.starts_with("module"),
        };
        let candidates: Vec<&Item> =
            self.design.modules[spot.module].items[..spot.position].iter().filter(fits).collect();
        self.rng.choice(candidates).map(|item| item.number)
    }
}

fn source(caller: usize, folder: &str) -> String {
    format!("\"{}/{}\"", if caller == 0 { "." } else { ".." }, folder.trim_end_matches('/'))
}
