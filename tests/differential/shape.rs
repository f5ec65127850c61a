//! Random types, with values and constraints that nearly fit them. A grammar alone would seldom
//! give two nested values that unify, or one that converts.

use fastrand::Rng;

const NAMES: [&str; 3] = ["a", "b", "c"];

#[derive(Clone)]
pub enum Shape {
    Primitive(&'static str),
    /// `list`, `set` or `map`, and the element.
    Collection(&'static str, Box<Shape>),
    Tuple(Vec<Shape>),
    /// The attributes take their names from [`NAMES`].
    Object(Vec<Shape>),
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn tuple(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

fn object(items: impl Iterator<Item = String>) -> String {
    let pairs: Vec<String> = NAMES.iter().zip(items).map(|(name, item)| format!("{name} = {item}")).collect();
    format!("{{{}}}", pairs.join(", "))
}

impl Shape {
    pub fn random(rng: &mut Rng, depth: usize) -> Self {
        let parts = |rng: &mut Rng| (0..pick(rng, &[0, 1, 1, 2, 2, 2])).map(|_| Self::random(rng, depth - 1)).collect();
        match rng.u8(..if depth == 0 { 4 } else { 10 }) {
            0..4 => Self::Primitive(pick(rng, &["string", "string", "number", "number", "bool"])),
            4..7 => Self::Collection(pick(rng, &["list", "set", "map"]), Self::random(rng, depth - 1).into()),
            7 => Self::Tuple(parts(rng)),
            _ => Self::Object(parts(rng)),
        }
    }

    pub fn sequence_of(element: Self, rng: &mut Rng) -> Self {
        match pick(rng, &["list", "set", "tuple", "tuple"]) {
            "tuple" => Self::Tuple(vec![element; rng.usize(1..=3)]),
            kind => Self::Collection(kind, element.into()),
        }
    }

    pub fn mapping_of(element: Self, rng: &mut Rng) -> Self {
        if rng.bool() { Self::Collection("map", element.into()) } else { Self::Object(vec![element; rng.usize(1..=3)]) }
    }

    /// The same shape or, now and then, a related or an unrelated one.
    fn varied(&self, rng: &mut Rng) -> Self {
        match (self, rng.u8(..100)) {
            (_, 0..2) => Self::random(rng, 1),
            (Self::Primitive(_), 2..12) => Self::random(rng, 0),
            (Self::Collection("map", element), 2..20) => Self::mapping_of((**element).clone(), rng),
            (Self::Collection(_, element), 2..20) => Self::sequence_of((**element).clone(), rng),
            (Self::Tuple(parts), 2..20) if !parts.is_empty() => Self::sequence_of(parts[0].clone(), rng),
            (Self::Object(parts), 2..20) if !parts.is_empty() => Self::mapping_of(parts[0].clone(), rng),
            _ => self.clone(),
        }
    }

    fn ty(&self, part: &mut dyn FnMut(&Self, bool) -> String) -> String {
        match self {
            Self::Primitive(name) => (*name).to_owned(),
            Self::Collection(kind, element) => format!("{kind}({})", part(element, false)),
            Self::Tuple(parts) => format!("tuple({})", tuple(parts.iter().map(|shape| part(shape, false)))),
            Self::Object(parts) => format!("object({})", object(parts.iter().map(|shape| part(shape, true)))),
        }
    }

    fn exact_type(&self) -> String {
        self.ty(&mut |part, _| part.exact_type())
    }

    pub fn constraint(&self, rng: &mut Rng) -> String {
        self.varied(rng).ty(&mut |part, is_attribute| {
            let ty = if rng.u8(..100) < 20 { "any".to_owned() } else { part.constraint(rng) };
            match rng.u8(..5) {
                0 if is_attribute => format!("optional({ty})"),
                1 | 2 if is_attribute => format!("optional({ty}, {})", part.constant(rng)),
                _ => ty,
            }
        })
    }

    /// A value with no call and no reference in it, as a default must be.
    fn constant(&self, rng: &mut Rng) -> String {
        self.literal(rng, &mut |part, rng| if rng.u8(..8) == 0 { "null".to_owned() } else { part.constant(rng) })
    }

    fn literal(&self, rng: &mut Rng, part: &mut dyn FnMut(&Self, &mut Rng) -> String) -> String {
        let length = pick(rng, &[0, 1, 1, 2, 2, 3]);
        match self {
            Self::Primitive("string") => pick(rng, &[r#""a""#, r#""a""#, r#""b""#, r#""1""#, r#""""#]).to_owned(),
            Self::Primitive("number") => pick(rng, &["1", "1", "2", "10", "0.5"]).to_owned(),
            Self::Primitive(_) => rng.bool().to_string(),
            Self::Collection("map", element) => object((0..length).map(|_| part(element, rng))),
            Self::Collection(_, element) => tuple((0..length).map(|_| part(element, rng))),
            Self::Tuple(parts) => tuple(parts.iter().map(|shape| part(shape, rng))),
            Self::Object(parts) => object(parts.iter().map(|shape| part(shape, rng))),
        }
    }

    /// Adds the value, and each value in it, to `parts`.
    pub fn value(&self, rng: &mut Rng, parts: &mut Vec<String>) -> String {
        let shape = self.varied(rng);
        let text = match (rng.u8(..100), &shape) {
            (0..3, _) => "null".to_owned(),
            (3..6, _) => format!("convert(null, {})", shape.exact_type()),
            (6..8, _) => "var.any".to_owned(),
            (8..13, Self::Primitive(name)) => format!("var.{}", &name[..1]),
            (8..13, _) => format!("convert(var.any, {})", shape.exact_type()),
            (13..15, _) => format!("(var.b ? {} : {})", shape.value(rng, parts), shape.value(rng, parts)),
            (15..19, _) => format!("sensitive({})", shape.value(rng, parts)),
            (roll, _) => {
                let literal = shape.literal(rng, &mut |part, rng| part.value(rng, parts));
                match shape {
                    Self::Collection(kind, _) if roll < 75 => format!("to{kind}({literal})"),
                    Self::Collection(..) if roll < 85 => format!("convert({literal}, {})", shape.exact_type()),
                    _ => literal,
                }
            }
        };
        parts.push(text.clone());
        text
    }
}
