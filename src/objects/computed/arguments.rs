//! A block's arguments in the types that a data source wants, whether or not a schema has converted them.

use crate::diagnostic::{Diagnostic, Errors};
use crate::value::convert::convert;
use crate::value::{Origins, Text, Trait, Type, Value};

/// Why a data source gives no attributes.
pub enum Stop {
    /// tfsh cannot tell what the provider would make of the input.
    Unsure,
    /// An input is unknown, for these reasons.
    Unknown(Origins),
    /// The provider would fail too. The text completes "cannot read ADDRESS: …".
    Refused(String),
    Failed(Errors),
}

impl Stop {
    /// For an input that cannot be used, and may be unknown.
    pub fn at(input: &Value) -> Self {
        Self::Unknown(input.origins(Trait::Unknown))
    }
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(error.into())
    }
}

/// An object with no marks.
#[derive(Clone, Copy)]
pub struct Arguments<'a>(&'a Value);

impl<'a> Arguments<'a> {
    /// An argument that is not among `names` belongs to another release of the provider, and may change the answer.
    pub fn of(block: &'a Value, names: &[&str]) -> Result<Self, Stop> {
        let object = block.open_attributes().unwrap_or(block);
        let entries = object.entries().ok_or_else(|| Stop::at(object))?;
        let is_understood = |(name, value): &(Text, Value)| value.is_null() || names.contains(&name.as_str());
        if entries.iter().all(is_understood) { Ok(Self(object)) } else { Err(Stop::Unsure) }
    }

    /// A null of the type, if the argument is not set.
    pub fn typed(self, name: &str, ty: &Type) -> Result<Value, Stop> {
        let given = self.0.get(name).unwrap_or(&Value::NULL);
        if !given.is_wholly_known() {
            return Err(Stop::at(given));
        }
        convert(given, ty)
            .map_err(|_| Stop::Refused(format!("`{name}` needs {}, but this is {}", ty.phrase(), given.phrase())))
    }

    pub fn text(self, name: &str) -> Result<Option<Text>, Stop> {
        Ok(self.typed(name, &Type::String)?.as_str().map(Text::from))
    }

    pub fn required_text(self, name: &str) -> Result<Text, Stop> {
        self.text(name)?.ok_or_else(|| missing(name))
    }

    /// The elements of a list or set of strings, in their order.
    pub fn texts(self, name: &str) -> Result<Option<Vec<Text>>, Stop> {
        let list = self.typed(name, &Type::list(Type::String))?;
        let texts = list.items().map(|items| items.iter().map(|item| item.as_str().map(Text::from)).collect());
        texts.map(|texts: Option<_>| texts.ok_or_else(|| Stop::Refused(format!("`{name}` holds a null")))).transpose()
    }

    pub fn required_texts(self, name: &str) -> Result<Vec<Text>, Stop> {
        self.texts(name)?.ok_or_else(|| missing(name))
    }

    pub fn blocks(self, kind: &str, names: &[&str]) -> Result<Vec<Self>, Stop> {
        Self::of_each(self.0.get(kind).unwrap_or(&Value::NULL), names)
    }

    pub fn of_each(blocks: &'a Value, names: &[&str]) -> Result<Vec<Self>, Stop> {
        if blocks.items().is_none() && !blocks.is_null() {
            return Err(Stop::at(blocks));
        }
        blocks.children().map(|block| Self::of(block, names)).collect()
    }
}

fn missing(name: &str) -> Stop {
    Stop::Refused(format!("it needs the argument `{name}`"))
}

pub fn object<const N: usize>(attributes: [(&str, Value); N]) -> Value {
    Value::object(attributes.map(|(name, value)| (name.into(), value)))
}
