//! The storage of lists, sets, tuples, maps and objects.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::ops::Deref;
use std::rc::Rc;

use super::contents::{Contents, Tally};
use super::convert::Remembered;
use super::{Text, Type, Value, set_order};
use crate::limits::Limit;

#[derive(Debug)]
pub struct Collection<T> {
    items: Box<[T]>,
    pub(super) contents: Contents,
    /// Set from the start for a list, set or map; worked out on first use for a tuple or object.
    pub(super) ty: OnceCell<Type>,
    pub(super) remembered: OnceCell<Box<Remembered>>,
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

impl<T> Collection<T> {
    #[inline(always)]
    fn tallied(items: Vec<T>, tally: &Tally, ty: OnceCell<Type>) -> Rc<Self> {
        Rc::new(Self { items: items.into(), contents: tally.contents(ty.get()), ty, remembered: OnceCell::new() })
    }
}

impl<T: Clone> Collection<T> {
    /// Copies nothing if this is the only holder.
    pub fn into_vec(self: Rc<Self>) -> Vec<T> {
        Rc::try_unwrap(self).map_or_else(|shared| shared.to_vec(), |own| own.items.into_vec())
    }
}

impl Sequence {
    fn new(items: Vec<Value>, ty: OnceCell<Type>) -> Rc<Self> {
        let mut tally = Tally::default();
        items.iter().for_each(|item| tally.add(item));
        Self::tallied(items, &tally, ty)
    }
}

/// Byte order. Keys are short and differ early, so a plain loop beats a call to `memcmp`.
#[inline(always)]
fn key_order(a: &str, b: &str) -> Ordering {
    a.bytes().zip(b.bytes()).find(|(a, b)| a != b).map_or_else(|| a.len().cmp(&b.len()), |(a, b)| a.cmp(&b))
}

#[inline(always)]
pub fn same_key(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).all(|(a, b)| a == b)
}

/// Sorts entries by key, and tells whether the keys are distinct. Those that are not stay in their order.
#[inline]
fn sort_by_key(entries: &mut [(Text, Value)]) -> bool {
    const FEW: usize = 24;
    if entries.len() > FEW {
        entries.sort_by(|a, b| key_order(&a.0, &b.0));
        return !entries.windows(2).any(|pair| same_key(&pair[0].0, &pair[1].0));
    }
    // Insertion meets each repeated key on its way, so that a small object takes one pass.
    let mut are_distinct = true;
    let mut latest = 0;
    for mut at in 1..entries.len() {
        // Numbered keys come in runs, so a key often belongs just after the one before it.
        let order_to = |earlier: usize| key_order(&entries[earlier].0, &entries[at].0);
        if latest + 3 < at && order_to(latest).is_lt() && order_to(latest + 1).is_gt() {
            latest += 1;
            entries[latest..=at].rotate_right(1);
            continue;
        }
        while at > 0 {
            let order = key_order(&entries[at - 1].0, &entries[at].0);
            if order.is_le() {
                are_distinct &= order.is_lt();
                break;
            }
            entries.swap(at - 1, at);
            at -= 1;
        }
        latest = at;
    }
    are_distinct
}

impl Mapping {
    fn new(mut entries: Vec<(Text, Value)>, ty: OnceCell<Type>) -> Rc<Self> {
        if !sort_by_key(&mut entries) {
            entries.reverse();
            entries.dedup_by(|earlier, later| earlier.0 == later.0);
            entries.reverse();
        }
        Self::sorted(entries, ty)
    }

    fn sorted(entries: Vec<(Text, Value)>, ty: OnceCell<Type>) -> Rc<Self> {
        let mut tally = Tally::default();
        entries.iter().for_each(|(key, value)| tally.add_entry(key, value));
        Self::tallied(entries, &tally, ty)
    }

    /// The same entries with `ty`, which is `map(string)`. Each must be a plain string.
    pub fn into_string_map(mut self: Rc<Self>, ty: &Type) -> Value {
        let Some(own) = Rc::get_mut(&mut self) else {
            return Value::Map(Self::sorted(self.to_vec(), ty.clone().into()));
        };
        (own.contents, own.ty, own.remembered) = (own.contents.of_flat(ty), ty.clone().into(), OnceCell::new());
        Value::Map(self)
    }

    #[inline]
    pub fn lookup(&self, key: &str) -> Option<&Value> {
        const FEW: usize = 8;
        if self.len() <= FEW {
            return self.iter().find(|entry| same_key(&entry.0, key)).map(|entry| &entry.1);
        }
        self.search(key)
    }

    fn search(&self, key: &str) -> Option<&Value> {
        self.binary_search_by(|entry| key_order(&entry.0, key)).ok().map(|at| &self[at].1)
    }
}

/// A tuple or an object under way, measured as it grows so that it stops at a limit.
pub struct Builder<T> {
    items: Vec<T>,
    tally: Tally,
}

impl<T> Builder<T> {
    #[inline(always)]
    pub fn with_capacity(capacity: usize) -> Self {
        Self { items: Vec::with_capacity(capacity), tally: Tally::default() }
    }
}

impl Builder<Value> {
    #[inline(always)]
    pub fn push(&mut self, item: Value) -> Result<(), Limit> {
        self.tally.add(&item);
        self.items.push(item);
        self.tally.check_limits()
    }

    #[inline(always)]
    pub fn into_tuple(self) -> Value {
        Value::Tuple(Sequence::tallied(self.items, &self.tally, OnceCell::new()))
    }

    pub fn into_items(self) -> Vec<Value> {
        self.items
    }
}

impl Builder<(Text, Value)> {
    #[inline(always)]
    pub fn push(&mut self, key: Text, value: Value) -> Result<(), Limit> {
        self.tally.add_entry(&key, &value);
        self.items.push((key, value));
        self.tally.check_limits()
    }

    /// Like [`Value::distinct_object`].
    #[inline(always)]
    pub fn into_object(mut self) -> Result<Value, Vec<(Text, Value)>> {
        if !sort_by_key(&mut self.items) {
            return Err(self.items);
        }
        Ok(Value::Object(Mapping::tallied(self.items, &self.tally, OnceCell::new())))
    }

    pub fn into_entries(self) -> Vec<(Text, Value)> {
        self.items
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

    /// The keys must be distinct, and in order.
    pub fn sorted_object(entries: Vec<(Text, Value)>) -> Value {
        Value::Object(Mapping::sorted(entries, OnceCell::new()))
    }

    /// If a key repeats, the caller gets the entries back, sorted, to decide what becomes of them.
    pub fn distinct_object(mut entries: Vec<(Text, Value)>) -> Result<Value, Vec<(Text, Value)>> {
        if sort_by_key(&mut entries) { Ok(Value::sorted_object(entries)) } else { Err(entries) }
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

    pub fn string_list(items: impl IntoIterator<Item = impl AsRef<str> + Into<Text>>) -> Value {
        Value::list(Type::String, items.into_iter().map(Value::string))
    }

    #[inline(always)]
    fn settled(self, element: &Type) -> Value {
        if matches!(self, Value::Null(_) | Value::Unknown(_) | Value::Marked(_)) {
            self.given_type(element)
        } else {
            self
        }
    }

    fn given_type(self, element: &Type) -> Value {
        let settled = match self.bare() {
            _ if element.is_any() => return self,
            Value::Null(Type::Any) => Value::Null(element.clone()),
            Value::Unknown(unknown) if unknown.ty.is_any() => {
                Value::unknown(element.clone()).converted_from(&self, element)
            }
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
            Mapping::sorted(changed, entries.ty.clone())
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
