//! Types, and type constraints, which add optional attributes to them.

use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use super::text::{is_identifier, quote_hcl};
use super::{Text, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    /// Not decided yet: `any` in a constraint, and the type of a bare `null`.
    #[default]
    Any,
    String,
    Number,
    Bool,
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>),
    Tuple(Rc<Members<Type>>),
    /// Sorted by name.
    Object(Rc<Members<Attribute>>),
    /// The type of what `type()` returns.
    Meta,
}

/// The positions or attributes of a type, measured when it is built.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Members<T> {
    extent: Extent,
    items: Vec<T>,
}

impl<T> Deref for Members<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

/// The size of a type if it were written out. Shared parts can make that far more than its memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Extent {
    pub parts: u32,
    pub depth: u16,
}

impl Extent {
    /// This with one more part directly inside it.
    pub fn with(self, part: Extent) -> Self {
        Self {
            parts: self.parts.saturating_add(part.parts).saturating_add(1),
            depth: self.depth.max(part.depth.saturating_add(1)),
        }
    }

    /// A long name counts as several parts.
    fn with_attribute(self, attribute: &Attribute) -> Self {
        let name = u32::try_from(attribute.name.len() / 32).unwrap_or(u32::MAX);
        Self { parts: self.parts.saturating_add(name), ..self }.with(attribute.ty.extent())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    pub name: Text,
    pub ty: Type,
    pub presence: Presence,
}

/// Only a constraint has attributes that are not `Required`; a value's type never does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Presence {
    Required,
    Optional,
    Defaulted(Rc<Value>),
}

impl Attribute {
    pub fn required(name: Text, ty: Type) -> Self {
        Self { name, ty, presence: Presence::Required }
    }

    pub fn is_required(&self) -> bool {
        self.presence == Presence::Required
    }
}

impl Type {
    pub fn list(element: Type) -> Self {
        Self::List(Rc::new(element))
    }

    pub fn set(element: Type) -> Self {
        Self::Set(Rc::new(element))
    }

    pub fn map(element: Type) -> Self {
        Self::Map(Rc::new(element))
    }

    pub fn tuple(elements: impl IntoIterator<Item = Type>) -> Self {
        let items: Vec<Type> = elements.into_iter().collect();
        let extent = items.iter().map(Type::extent).fold(Extent::default(), Extent::with);
        Self::Tuple(Rc::new(Members { extent, items }))
    }

    /// An object type. The names must be distinct.
    pub fn object(attributes: impl IntoIterator<Item = (Text, Type)>) -> Self {
        Self::with_attributes(attributes.into_iter().map(|(name, ty)| Attribute::required(name, ty)).collect())
    }

    pub fn with_attributes(mut attributes: Vec<Attribute>) -> Self {
        attributes.sort_by(|a, b| a.name.cmp(&b.name));
        let extent = attributes.iter().fold(Extent::default(), Extent::with_attribute);
        Self::Object(Rc::new(Members { extent, items: attributes }))
    }

    pub(super) fn extent(&self) -> Extent {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Extent::default().with(element.extent()),
            Self::Tuple(members) => members.extent,
            Self::Object(members) => members.extent,
            _ => Extent::default(),
        }
    }

    pub fn is_any(&self) -> bool {
        matches!(self, Self::Any)
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::String | Self::Number | Self::Bool)
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Tuple(_))
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Object(_))
    }

    /// The element type of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The attributes of an object type, and none for any other.
    pub fn attributes(&self) -> &[Attribute] {
        if let Self::Object(attributes) = self { attributes } else { &[] }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        let attributes = self.attributes();
        attributes.binary_search_by(|attribute| attribute.name.as_str().cmp(name)).ok().map(|at| &attributes[at])
    }

    /// The types directly inside this one.
    pub fn parts(&self) -> impl Iterator<Item = &Type> {
        let positions: &[Type] = if let Self::Tuple(elements) = self { elements } else { &[] };
        self.element().into_iter().chain(positions).chain(self.attributes().iter().map(|attribute| &attribute.ty))
    }

    /// The same kind of type with each part replaced, in the order of [`Self::parts`], and no part optional.
    pub fn map_parts(&self, mut change: impl FnMut(&Type) -> Type) -> Type {
        match self {
            Self::List(element) => Self::list(change(element)),
            Self::Set(element) => Self::set(change(element)),
            Self::Map(element) => Self::map(change(element)),
            Self::Tuple(elements) => Self::tuple(elements.iter().map(change)),
            Self::Object(attributes) => Self::object(attributes.iter().map(|a| (a.name.clone(), change(&a.ty)))),
            _ => self.clone(),
        }
    }

    /// Whether the two are of one kind and, as tuples or objects, have the same positions or names.
    pub fn has_shape_of(&self, other: &Type) -> bool {
        match (self, other) {
            (Self::Tuple(a), Self::Tuple(b)) => a.len() == b.len(),
            (Self::Object(a), Self::Object(b)) => a.iter().map(|a| &a.name).eq(b.iter().map(|b| &b.name)),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    pub fn has_any(&self) -> bool {
        self.is_any() || self.parts().any(Self::has_any)
    }

    fn has_optional(&self) -> bool {
        !self.attributes().iter().all(Attribute::is_required) || self.parts().any(Self::has_optional)
    }

    pub fn has_defaults(&self) -> bool {
        self.attributes().iter().any(|attribute| matches!(attribute.presence, Presence::Defaulted(_)))
            || self.parts().any(Self::has_defaults)
    }

    /// The type that values of this constraint have.
    pub fn without_optional(&self) -> Type {
        if self.has_optional() { self.map_parts(Self::without_optional) } else { self.clone() }
    }

    /// Each optional attribute stays so, with no default.
    pub fn without_defaults(&self) -> Type {
        let Self::Object(attributes) = self else { return self.map_parts(Self::without_defaults) };
        let plain = |own: &Attribute| Attribute {
            name: own.name.clone(),
            ty: own.ty.without_defaults(),
            presence: if own.is_required() { Presence::Required } else { Presence::Optional },
        };
        Self::with_attributes(attributes.iter().map(plain).collect())
    }

    /// Whether this is `pattern`, with anything in the place of each `any`.
    pub fn conforms_to(&self, pattern: &Type) -> bool {
        pattern.is_any()
            || (self.has_shape_of(pattern) && self.parts().zip(pattern.parts()).all(|(a, b)| a.conforms_to(b)))
    }

    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::String => "string",
            Self::Number => "number",
            Self::Bool => "bool",
            Self::List(_) => "list",
            Self::Set(_) => "set",
            Self::Map(_) => "map",
            Self::Tuple(_) => "tuple",
            Self::Object(_) => "object",
            Self::Meta => "type",
        }
    }

    /// A short phrase for messages, such as `a list of strings`. It names no attribute.
    pub fn phrase(&self) -> String {
        let keyword = self.keyword();
        match (self, self.element()) {
            (Self::Any, _) => "a value of any type".to_owned(),
            (Self::Object(_), _) => "an object".to_owned(),
            (_, Some(element)) if !element.is_any() => format!("a {keyword} of {}s", element.keyword()),
            _ => format!("a {keyword}"),
        }
    }
}

/// One line, as written after `type =`.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.keyword())?;
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => write!(out, "({element})"),
            Self::Tuple(elements) => {
                out.write_str("([")?;
                for (position, element) in elements.iter().enumerate() {
                    write!(out, "{}{element}", if position == 0 { "" } else { ", " })?;
                }
                out.write_str("])")
            }
            Self::Object(attributes) if attributes.is_empty() => out.write_str("({})"),
            Self::Object(attributes) => write_attributes(out, attributes),
            _ => Ok(()),
        }
    }
}

fn write_attributes(out: &mut fmt::Formatter<'_>, attributes: &[Attribute]) -> fmt::Result {
    // Straight after the brace, `for` would start a loop. It goes last, or in quotes if it is alone.
    let (moved, rest) = attributes.split_at(usize::from(attributes[0].name == "for"));
    for (position, Attribute { name, ty, presence }) in rest.iter().chain(moved).enumerate() {
        out.write_str(if position == 0 { "({ " } else { ", " })?;
        let is_bare = is_identifier(name) && (position > 0 || name != "for");
        write!(out, "{} = ", if is_bare { name.to_string() } else { quote_hcl(name) })?;
        match presence {
            Presence::Required => write!(out, "{ty}")?,
            Presence::Optional => write!(out, "optional({ty})")?,
            Presence::Defaulted(default) => write!(out, "optional({ty}, {})", default.literal())?,
        }
    }
    out.write_str(" })")
}
