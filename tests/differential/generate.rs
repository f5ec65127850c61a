//! Expands `grammar.txt`, whose first lines explain its notation, into random expressions.

use std::collections::HashMap;
use std::sync::LazyLock;

use fastrand::Rng;

use crate::shape::Shape;

pub const GRAMMAR: &str = include_str!("grammar.txt");

static SECTIONS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| sections(GRAMMAR));

/// Each section's lines, repeated by their weights.
pub fn sections(grammar: &'static str) -> HashMap<&'static str, Vec<&'static str>> {
    let section = |block: &'static str| {
        let (title, lines) = block.split_once('\n').expect("a section has lines");
        let weighted = |line: &'static str| {
            let weight = line.split_once('*').and_then(|(weight, rest)| Some((weight.parse().ok()?, rest.trim())));
            weight.map_or(vec![line], |(weight, rest)| vec![rest; weight])
        };
        (title.trim_matches(['[', ']']), lines.lines().flat_map(weighted).collect())
    };
    grammar.split("\n\n").skip(1).map(section).collect()
}

pub struct Expression {
    pub text: String,
    /// The subexpressions that can stand alone, each after those inside it.
    pub parts: Vec<String>,
}

pub fn expression(rng: &mut Rng) -> Expression {
    let place = Place { depth: rng.usize(0..=2), in_loop: false, disguised: "any" };
    let mut generator = Generator { rng, parts: Vec::new(), loop_variables: 0 };
    let text = generator.section("_entry", place);
    Expression { text, parts: generator.parts }
}

#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    in_loop: bool,
    disguised: &'static str,
}

struct Generator<'a> {
    rng: &'a mut Rng,
    parts: Vec<String>,
    /// How many have been written so far.
    loop_variables: usize,
}

impl Generator<'_> {
    fn section(&mut self, name: &str, place: Place) -> String {
        let lines = SECTIONS.get(name).unwrap_or_else(|| panic!("the grammar has no section {name}"));
        let mut pieces = lines[self.rng.usize(..lines.len())].split('@');
        let (mut text, shape) = (pieces.next().unwrap_or_default().to_owned(), Shape::random(self.rng, 2));
        for piece in pieces {
            let (hole, rest) =
                piece.split_at(piece.find(|c: char| !c.is_alphabetic() && c != '_').unwrap_or(piece.len()));
            let place = Place { in_loop: place.in_loop || rest.starts_with('+'), ..place };
            text += &match hole {
                "Type" => shape.constraint(self.rng),
                "T" => shape.value(self.rng, &mut self.parts),
                "Ts" => Shape::sequence_of(shape.clone(), self.rng).value(self.rng, &mut self.parts),
                "Tm" => Shape::mapping_of(shape.clone(), self.rng).value(self.rng, &mut self.parts),
                "same" => self.operand(place.disguised, place),
                _ if hole.starts_with('_') => self.section(hole, place),
                _ => self.operand(hole, place),
            };
            text += rest.strip_prefix('+').unwrap_or(rest);
        }
        text
    }

    fn operand(&mut self, name: &'static str, place: Place) -> String {
        if place.in_loop && self.rng.u8(..100) < 40 {
            self.loop_variables += 1;
            return ["k", "v", "v"][self.rng.usize(..3)].to_owned();
        }
        let (earlier_variables, leaf) = (self.loop_variables, format!("{name}.leaf"));
        let inner = Place { depth: place.depth.saturating_sub(1), ..place };
        let text = if self.rng.u8(..100) < if place.depth == 0 { 6 } else { 18 } {
            self.section("disguise", Place { disguised: name, ..inner })
        } else if SECTIONS.contains_key(leaf.as_str()) && (place.depth == 0 || self.rng.u8(..100) < 30) {
            self.section(&leaf, inner)
        } else {
            self.section(name, inner)
        };
        if !place.in_loop || self.loop_variables == earlier_variables {
            self.parts.push(text.clone());
        }
        text
    }
}
