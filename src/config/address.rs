//! The names of declarations and of their instances.

use std::fmt;

use crate::syntax::{Block, Formula, Reference};
use crate::value::text::quote_hcl;
use crate::value::{Step, Text, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Category {
    Variable,
    Local,
    Resource,
    Data,
    Ephemeral,
    Module,
    Output,
}

impl Category {
    /// Each category, the word that starts a reference to it, and the kind of block that declares it.
    const WORDS: [(Category, &'static str, &'static str); 7] = [
        (Self::Variable, "var", "variable"),
        (Self::Local, "local", "locals"),
        (Self::Resource, "resource", "resource"),
        (Self::Data, "data", "data"),
        (Self::Ephemeral, "ephemeral", "ephemeral"),
        (Self::Module, "module", "module"),
        (Self::Output, "output", "output"),
    ];

    pub fn of_root(root: &str) -> Option<Self> {
        Self::WORDS.iter().find(|row| row.1 == root).map(|row| row.0)
    }

    pub fn root(self) -> &'static str {
        Self::WORDS[self as usize].1
    }

    pub fn block_kind(self) -> &'static str {
        Self::WORDS[self as usize].2
    }

    pub fn has_type(self) -> bool {
        matches!(self, Self::Resource | Self::Data | Self::Ephemeral)
    }
}

/// A declaration within its module: `var.x`, `aws_vpc.main`, `data.aws_ami.base`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    pub category: Category,
    /// Empty unless the category has types.
    pub resource_type: Text,
    pub name: Text,
}

impl Address {
    pub fn new(category: Category, name: Text) -> Self {
        Self { category, resource_type: Text::new(), name }
    }

    /// What a block declares, if it declares exactly one thing that can be referred to.
    pub fn of_block(block: &Block) -> Option<Self> {
        let category = Category::WORDS.iter().find(|row| row.2 == block.kind)?.0;
        let resource_type = if category.has_type() { block.labels.first()?.clone() } else { Text::new() };
        Some(Self { category, resource_type, name: block.labels.last()?.clone() })
    }

    /// The address that a reference starts with, and how many steps it takes. Any root without a
    /// meaning of its own is a resource type.
    pub fn of_reference(reference: Reference<'_>) -> Option<(Self, usize)> {
        let (category, resource_type, steps) = match Category::of_root(reference.root) {
            Some(category) if category.has_type() => (category, reference.part(0)?.clone(), 2),
            Some(category) => (category, Text::new(), 1),
            None => (Category::Resource, reference.root.into(), 1),
        };
        Some((Self { category, resource_type, name: reference.part(steps - 1)?.clone() }, steps))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { category, resource_type, name } = self;
        match category {
            Category::Resource => write!(out, "{resource_type}.{name}"),
            _ if category.has_type() => write!(out, "{}.{resource_type}.{name}", category.root()),
            _ => write!(out, "{}.{name}", category.root()),
        }
    }
}

/// Which instance of a resource or module call. It displays as the end of an address.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    Single,
    Index(usize),
    Name(Text),
}

impl Key {
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::String(name) => Some(Self::Name(name.clone())),
            _ => Some(Self::Index(value.as_number()?.to_i64()?.try_into().ok()?)),
        }
    }
}

impl From<&Step> for Key {
    fn from(step: &Step) -> Self {
        match step {
            Step::Index(index) => Self::Index(*index),
            Step::Key(name) | Step::Attribute(name) => Self::Name(name.clone()),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Single => Ok(()),
            Self::Index(index) => write!(out, "[{index}]"),
            Self::Name(name) => write!(out, "[{}]", quote_hcl(name)),
        }
    }
}

/// The locals that a formula refers to.
pub fn locals_in(formula: &Formula) -> Vec<Address> {
    let addresses = formula.expr.references().into_iter().filter_map(Address::of_reference).map(|(address, _)| address);
    addresses.filter(|address| address.category == Category::Local).collect()
}
