//! Values that look random, and are the same each time the suite runs.

use sha2::{Digest, Sha256};

use crate::value::{Type, Value};

pub const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
pub const DIGITS: &str = "0123456789";

pub struct Dice(pub fastrand::Rng);

impl Dice {
    pub fn new(seed: &str) -> Self {
        let digest = Sha256::digest(seed);
        Self(fastrand::Rng::with_seed(digest.iter().take(8).fold(0, |seed, byte| seed << 8 | u64::from(*byte))))
    }

    pub fn letters(&mut self, alphabet: &str, count: usize) -> Vec<char> {
        let alphabet: Vec<char> = alphabet.chars().collect();
        (0..count).filter_map(|_| self.0.choice(&alphabet).copied()).collect()
    }

    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        (0..count).map(|_| self.0.u8(..)).collect()
    }

    /// What a mocked provider gives an attribute that no mock names.
    pub fn value(&mut self, ty: &Type) -> Value {
        match ty {
            Type::String => Value::string(String::from_iter(self.letters(&[LOWER, DIGITS].concat(), 8))),
            Type::Number => 0i64.into(),
            Type::Bool => false.into(),
            Type::List(element) => Value::list((**element).clone(), []),
            Type::Set(element) => Value::set((**element).clone(), []),
            Type::Map(element) => Value::map((**element).clone(), []),
            Type::Object(attributes) => {
                Value::object(attributes.iter().map(|attribute| (attribute.name.clone(), self.value(&attribute.ty))))
            }
            _ => Value::Null(ty.clone()),
        }
    }
}
