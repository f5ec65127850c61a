//! The layouts of objects already read. Records and instances mostly repeat them, to the byte, and then need no
//! scanning between their values, no sorting and no new keys.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use crate::value::{Text, Value};

const MOST_SHAPES: usize = 256;
const MOST_KEYS: usize = 256;

/// By their opening: the text from the brace to the end of the first key.
#[derive(Default)]
pub struct Shapes(RefCell<HashMap<Box<str>, Rc<Shape>>>);

pub struct Shape {
    sorted_keys: Vec<Text>,
    /// In the order written.
    pub members: Vec<Member>,
}

pub struct Member {
    /// All the text between the brace or the value before, and this member's value.
    pub lead: Box<str>,
    /// Where it is among the sorted entries.
    pub place: usize,
}

impl Shape {
    /// The entries of such an object, sorted and all empty strings.
    pub fn blank(&self) -> Vec<(Text, Value)> {
        self.sorted_keys.iter().map(|key| (key.clone(), Value::String(Text::new()))).collect()
    }
}

impl Shapes {
    pub fn opening_with(&self, opening: &str) -> Option<Rc<Shape>> {
        self.0.borrow().get(opening).cloned()
    }

    pub fn has_room(&self) -> bool {
        self.0.borrow().len() < MOST_SHAPES
    }

    pub fn learn(&self, opening: &str, written: &[(Text, Value)], leads: &[&str]) {
        if written.len() > MOST_KEYS {
            return;
        }
        let mut sorted_keys: Vec<Text> = written.iter().map(|(key, _)| key.clone()).collect();
        sorted_keys.sort_unstable();
        if sorted_keys.windows(2).all(|pair| pair[0] != pair[1]) {
            let place = |key: &Text| sorted_keys.partition_point(|other| other < key);
            let members =
                written.iter().zip(leads).map(|((key, _), &lead)| Member { lead: lead.into(), place: place(key) });
            self.0.borrow_mut().insert(opening.into(), Rc::new(Shape { members: members.collect(), sorted_keys }));
        }
    }
}
