//! The keys of objects already read. Records and instances mostly repeat them, and then need no sorting or new keys.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use crate::value::{Text, Value};

const MOST_SHAPES: usize = 256;
const MOST_KEYS: usize = 256;

/// By their first key.
#[derive(Default)]
pub struct Shapes(RefCell<HashMap<Box<str>, Rc<Shape>>>);

pub struct Shape {
    sorted_keys: Vec<Text>,
    /// For each key in the order written, where it is once sorted.
    pub places: Vec<usize>,
}

impl Shape {
    /// The entries of such an object, sorted and all null.
    pub fn blank(&self) -> Vec<(Text, Value)> {
        self.sorted_keys.iter().map(|key| (key.clone(), Value::NULL)).collect()
    }
}

impl Shapes {
    pub fn starting_with(&self, key: &str) -> Option<Rc<Shape>> {
        self.0.borrow().get(key).cloned()
    }

    /// Each key must read the same in JSON, with no escape.
    pub fn learn(&self, written: &[(Text, Value)]) {
        let mut shapes = self.0.borrow_mut();
        if shapes.len() == MOST_SHAPES || !(1..=MOST_KEYS).contains(&written.len()) {
            return;
        }
        let mut sorted_keys: Vec<Text> = written.iter().map(|(key, _)| key.clone()).collect();
        sorted_keys.sort_unstable();
        if sorted_keys.windows(2).all(|pair| pair[0] != pair[1]) {
            let places = written.iter().map(|(key, _)| sorted_keys.partition_point(|other| other < key)).collect();
            shapes.insert(written[0].0.as_str().into(), Rc::new(Shape { sorted_keys, places }));
        }
    }
}
