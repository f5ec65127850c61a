//! Addresses from the root module.

use std::fmt;
use std::rc::Rc;

use super::address::{Address, Category, Key};
use crate::diagnostic::Source;
use crate::syntax::{Access, Expr, Reference, parse_expression};
use crate::value::Text;

/// The way to a module instance: each call's name and key. It displays as `module.a[0].module.b`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModulePath(pub Rc<[(Text, Key)]>);

/// A declaration in a module instance, or one instance of it: `module.a[0].aws_subnet.b["x"]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FullAddress {
    pub module: ModulePath,
    pub address: Address,
    pub key: Key,
}

impl ModulePath {
    pub fn parse(text: &str) -> Option<Self> {
        if text.is_empty() {
            return Some(Self::default());
        }
        let call = FullAddress::parse(text).filter(|call| call.address.category == Category::Module)?;
        Some(call.module.child(call.address.name, call.key))
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The names alone, which all instances of a module share.
    pub fn calls(&self) -> Vec<Text> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }

    pub fn child(&self, name: Text, key: Key) -> Self {
        Self(self.0.iter().cloned().chain([(name, key)]).collect())
    }

    pub fn at(&self, address: &Address, key: &Key) -> FullAddress {
        FullAddress { module: self.clone(), address: address.clone(), key: key.clone() }
    }

    /// The full name of something in this instance.
    pub fn qualify(&self, name: impl fmt::Display) -> String {
        if self.is_root() { name.to_string() } else { format!("{self}.{name}") }
    }
}

impl FullAddress {
    pub fn parse(text: &str) -> Option<Self> {
        Self::written(&parse_expression(&Source::new("", text).whole()).ok()?.expr)
    }

    /// The block that this is an instance of, whichever instances of its modules it is in.
    pub fn without_keys(&self) -> Self {
        ModulePath(self.module.0.iter().map(|(name, _)| (name.clone(), Key::Single)).collect())
            .at(&self.address, &Key::Single)
    }

    /// The address that an expression is, with nothing after it.
    pub fn written(expr: &Expr) -> Option<Self> {
        let (address, rest) = Self::of_reference(expr.as_reference()?)?;
        rest.is_empty().then_some(address)
    }

    /// The longest address that a reference starts with, and the steps after it.
    pub fn of_reference(mut reference: Reference<'_>) -> Option<(Self, &[Access])> {
        let mut module = ModulePath::default();
        loop {
            let (address, taken) = Address::of_reference(reference)?;
            let written_key = reference.steps.get(taken).and_then(Access::literal_key);
            let key = written_key.map_or(Some(Key::Single), Key::of)?;
            let rest = &reference.steps[taken + usize::from(written_key.is_some())..];
            let inner = rest
                .split_first()
                .and_then(|(next, steps)| Some(Reference { root: next.attribute()?, root_range: next.range, steps }));
            match inner.filter(|inner| address.category == Category::Module && Address::of_reference(*inner).is_some())
            {
                Some(inner) => (module, reference) = (module.child(address.name, key), inner),
                None => return Some((Self { module, address, key }, rest)),
            }
        }
    }
}

impl fmt::Display for ModulePath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, (name, key))| {
            write!(out, "{}module.{name}{key}", if position == 0 { "" } else { "." })
        })
    }
}

impl fmt::Display for FullAddress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { module, address, key } = self;
        write!(out, "{module}{}{address}{key}", if module.is_root() { "" } else { "." })
    }
}
