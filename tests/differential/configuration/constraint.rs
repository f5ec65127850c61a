//! Random type constraints, and constant values that convert to them. A value is JSON, which both syntaxes read.

use fastrand::Rng;
use serde_json::{Value, json};

pub enum Constraint {
    Word(&'static str),
    Collection(&'static str, Box<Constraint>),
    Pair(Box<[Constraint; 2]>),
    /// The attribute `a` is required, and `b` optional, perhaps with this default.
    Object(Box<[Constraint; 2]>, Option<Value>),
}

impl Constraint {
    pub fn random(rng: &mut Rng, depth: usize) -> Self {
        let two = |rng: &mut Rng| Box::new([Self::random(rng, depth - 1), Self::random(rng, depth - 1)]);
        match if depth == 0 { 0 } else { rng.u8(..9) } {
            0..2 => Self::Word(["string", "string", "number", "bool", "any"][rng.usize(..5)]),
            2..5 => Self::Collection(["list", "set", "map"][rng.usize(..3)], Box::new(Self::random(rng, depth - 1))),
            5 => Self::Pair(two(rng)),
            _ => {
                let attributes = two(rng);
                let default = rng.bool().then(|| attributes[1].value(rng));
                Self::Object(attributes, default)
            }
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Word(word) => (*word).to_owned(),
            Self::Collection(kind, element) => format!("{kind}({})", element.text()),
            Self::Pair(items) => format!("tuple([{}, {}])", items[0].text(), items[1].text()),
            Self::Object(attributes, default) => {
                let default = default.as_ref().map(|default| format!(", {default}")).unwrap_or_default();
                format!("object({{ a = {}, b = optional({}{default}) }})", attributes[0].text(), attributes[1].text())
            }
        }
    }

    pub fn value(&self, rng: &mut Rng) -> Value {
        let part = |of: &Self, rng: &mut Rng| if rng.u8(..12) == 0 { Value::Null } else { of.value(rng) };
        match self {
            Self::Word("number") => [json!(1), json!(2.5), json!("3")][rng.usize(..3)].clone(),
            Self::Word("bool") => [json!(true), json!(false), json!("true")][rng.usize(..3)].clone(),
            Self::Word(_) => [json!("a"), json!("b"), json!(7)][rng.usize(..3)].clone(),
            Self::Collection("map", element) => {
                ["a", "b"][..rng.usize(..3)].iter().map(|key| (*key, part(element, rng))).collect()
            }
            Self::Collection(_, element) => (0..rng.usize(..3)).map(|_| part(element, rng)).collect(),
            Self::Pair(items) => items.iter().map(|item| part(item, rng)).collect(),
            Self::Object(attributes, _) => match rng.u8(..3) {
                0 => json!({ "a": part(&attributes[0], rng) }),
                1 => json!({ "a": part(&attributes[0], rng), "dropped": 1 }),
                _ => json!({ "a": part(&attributes[0], rng), "b": part(&attributes[1], rng) }),
            },
        }
    }
}
