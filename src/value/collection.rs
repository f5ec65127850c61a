//! The storage of lists, sets, tuples, maps and objects.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use super::types::Extent;
use super::{Text, Type, Value, set_order};
use crate::limits::{self, Limit};

/// What a value holds at any depth, recorded when it is built so that asking costs nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    elements: u32,
    text_bytes: u32,
    /// Of its type, which a null, an unknown or an empty list can grow without holding anything.
    extent: Extent,
    pub(super) unknowns: bool,
    pub(super) marks: bool,
}

impl Contents {
    #[inline(always)]
    pub(super) fn of(value: &Value) -> Self {
        match value {
            Value::String(text) => Self::text(text.len()),
            Value::Number(number) => Self::text(number.weight()),
            Value::List(items) | Value::Set(items) | Value::Tuple(items) => items.contents,
            Value::Map(entries) | Value::Object(entries) => entries.contents,
            Value::Bool(_) => Self::default(),
            _ => Self::of_rare(value),
        }
    }

    /// Apart from [`Self::of`], which could not be inlined if it called itself.
    #[inline(never)]
    fn of_rare(value: &Value) -> Self {
        match value {
            Value::Marked(marked) => Self { marks: true, ..Self::of(&marked.value) },
            Value::Unknown(unknown) => {
                Self { unknowns: true, ..value.open_attributes().map_or_else(|| Self::typed(&unknown.ty), Self::of) }
            }
            Value::Null(ty) => Self::typed(ty),
            _ => Self::default(),
        }
    }

    fn typed(ty: &Type) -> Self {
        Self { extent: ty.extent(), ..Self::default() }
    }

    /// The elements of a list, set or map share one type, so it counts once.
    fn of_type(self, ty: Option<&Type>) -> Self {
        let Some(Extent { parts, depth }) = ty.map(Type::extent) else { return self };
        Self { extent: Extent { parts, depth: depth.max(self.extent.depth) }, ..self }
    }

    fn text(bytes: usize) -> Self {
        Self { text_bytes: bytes.try_into().unwrap_or(u32::MAX), ..Self::default() }
    }

    /// Counts one more element of a collection.
    #[inline(always)]
    pub fn add(&mut self, element: &Value) {
        let inner = Self::of(element);
        self.elements = self.elements.saturating_add(inner.elements).saturating_add(1);
        self.text_bytes = self.text_bytes.saturating_add(inner.text_bytes);
        self.extent = self.extent.with(inner.extent);
        self.unknowns |= inner.unknowns;
        self.marks |= inner.marks;
    }

    pub fn add_key(&mut self, key: &str) {
        self.text_bytes = self.text_bytes.saturating_add(Self::text(key.len()).text_bytes);
    }

    pub(super) fn rough_length(&self) -> usize {
        const BYTES_PER_ELEMENT: usize = 10;
        (self.text_bytes as usize + BYTES_PER_ELEMENT * self.elements as usize).min(limits::TEXT_BYTES)
    }

    #[inline]
    pub fn check_limits(&self) -> Result<(), Limit> {
        limits::check_elements(self.elements.max(self.extent.parts) as usize)?;
        limits::check_text(self.text_bytes as usize)?;
        limits::check_depth(self.extent.depth.into())
    }
}

#[derive(Debug)]
pub struct Collection<T> {
    items: Box<[T]>,
    contents: Contents,
    /// Set from the start for a list, set or map; worked out on first use for a tuple or object.
    pub(super) ty: OnceCell<Type>,
}

pub type Sequence = Collection<Value>;
/// Sorted by key.
pub type Mapping = Collection<(Text, Value)>;

impl<T> Deref for Collection<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl Sequence {
    fn new(items: Vec<Value>, ty: OnceCell<Type>) -> Rc<Self> {
        let mut contents = Contents::default();
        items.iter().for_each(|item| contents.add(item));
        Rc::new(Self { items: items.into(), contents: contents.of_type(ty.get()), ty })
    }
}

/// Byte order. Keys are short and differ early, so a plain loop beats a call to `memcmp`.
#[inline]
pub fn key_order(a: &str, b: &str) -> std::cmp::Ordering {
    a.bytes().zip(b.bytes()).find(|(a, b)| a != b).map_or(a.len().cmp(&b.len()), |(a, b)| a.cmp(&b))
}

impl Mapping {
    fn new(mut entries: Vec<(Text, Value)>, ty: OnceCell<Type>) -> Rc<Self> {
        if !entries.is_sorted_by(|a, b| key_order(&a.0, &b.0).is_lt()) {
            entries.sort_by(|a, b| key_order(&a.0, &b.0));
            entries.dedup_by(|later, earlier| {
                let repeats = later.0 == earlier.0;
                if repeats {
                    std::mem::swap(later, earlier);
                }
                repeats
            });
        }
        let mut contents = Contents::default();
        for (key, value) in &entries {
            contents.add_key(key);
            contents.add(value);
        }
        Rc::new(Self { items: entries.into(), contents: contents.of_type(ty.get()), ty })
    }

    pub fn lookup(&self, key: &str) -> Option<&Value> {
        const FEW: usize = 8;
        if self.len() <= FEW {
            return self
                .iter()
                .find(|entry| entry.0.len() == key.len() && key_order(&entry.0, key).is_eq())
                .map(|entry| &entry.1);
        }
        self.binary_search_by(|entry| key_order(&entry.0, key)).ok().map(|at| &self[at].1)
    }
}

impl Value {
    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Value {
        Value::Tuple(Sequence::new(items.into_iter().collect(), OnceCell::new()))
    }

    /// Of repeated keys the last wins. Keys must be in NFC, as those taken from values are.
    pub fn object(entries: impl IntoIterator<Item = (Text, Value)>) -> Value {
        Value::Object(Mapping::new(entries.into_iter().collect(), OnceCell::new()))
    }

    /// Each item must have the element type, or be a null or an unknown with no type, which takes it.
    pub fn list(element: Type, items: impl IntoIterator<Item = Value>) -> Value {
        let items = items.into_iter().map(|item| item.settled(&element)).collect();
        Value::List(Sequence::new(items, Type::list(element).into()))
    }

    pub fn map(element: Type, entries: impl IntoIterator<Item = (Text, Value)>) -> Value {
        let entries = entries.into_iter().map(|(key, value)| (key, value.settled(&element))).collect();
        Value::Map(Mapping::new(entries, Type::map(element).into()))
    }

    /// Sorts the items, drops repeats, and moves their marks to the set as a whole.
    pub fn set(element: Type, items: impl IntoIterator<Item = Value>) -> Value {
        let mut marks = super::Marks::default();
        let items = items.into_iter().map(|item| marks.take_deep(item).settled(&element)).collect();
        Value::Set(Sequence::new(set_order::arrange(items, &element), Type::set(element).into())).with_marks(&marks)
    }

    pub fn string_list(items: impl IntoIterator<Item = impl Into<Text>>) -> Value {
        Value::list(Type::String, items.into_iter().map(Value::string))
    }

    #[inline]
    fn settled(self, element: &Type) -> Value {
        let settled = match self.bare() {
            _ if element.is_any() => return self,
            Value::Null(Type::Any) => Value::Null(element.clone()),
            Value::Unknown(unknown) if unknown.ty.is_any() => Value::unknown(element.clone()),
            _ => return self,
        };
        settled.with_marks(&self.marks())
    }

    /// The one type that these values have, leaving aside those with none. `None` if they differ.
    pub fn common_type<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<Type> {
        let mut types = values.into_iter().map(Value::ty).filter(|ty| !ty.is_any());
        let first = types.next().unwrap_or(Type::Any);
        types.all(|ty| ty == first).then_some(first)
    }

    /// The same kind of value with each element replaced by one of the same type. Unmark it first.
    pub fn map_children(&self, mut change: impl FnMut(&Value) -> Value) -> Value {
        let mut mapping = |entries: &Mapping| {
            let changed = entries.iter().map(|(key, value)| (key.clone(), change(value))).collect();
            Mapping::new(changed, entries.ty.clone())
        };
        match self {
            Value::Map(entries) => Value::Map(mapping(entries)),
            Value::Object(entries) => Value::Object(mapping(entries)),
            Value::List(items) => Value::List(Sequence::new(items.iter().map(change).collect(), items.ty.clone())),
            Value::Tuple(items) => Value::tuple(items.iter().map(change)),
            Value::Set(items) => Value::set(self.element_type(), items.iter().map(change)),
            Value::Unknown(unknown) if let Some(Value::Object(known)) = self.open_attributes() => {
                let facts = super::Facts::Attributes(Value::Object(mapping(known)));
                Value::Unknown(Rc::new(super::Unknown { facts, ..(**unknown).clone() }))
            }
            _ => self.clone(),
        }
    }
}
