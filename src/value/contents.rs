//! What a value holds at any depth, recorded when it is built so that asking costs nothing.

use super::types::Extent;
use super::{Type, Value};
use crate::limits::{self, Limit};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contents {
    elements: u32,
    text_bytes: u32,
    /// The [`Extent`] of its type, which a null, an unknown or an empty list can grow without holding anything.
    parts: u32,
    depth: u16,
    pub unknowns: bool,
    pub marks: bool,
}

impl Contents {
    #[inline(always)]
    pub fn of(value: &Value) -> Self {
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
        let Extent { parts, depth } = ty.extent();
        Self { parts, depth, ..Self::default() }
    }

    /// The same primitives, in a collection of this type.
    pub fn of_flat(self, ty: &Type) -> Self {
        let Extent { parts, depth } = ty.extent();
        Self { parts, depth, ..self }
    }

    fn text(bytes: usize) -> Self {
        Self { text_bytes: saturated(bytes), ..Self::default() }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.elements as usize, self.text_bytes as usize)
    }

    pub fn rough_length(&self) -> usize {
        const BYTES_PER_ELEMENT: usize = 10;
        (self.text_bytes as usize + BYTES_PER_ELEMENT * self.elements as usize).min(limits::TEXT_BYTES)
    }

    #[inline(always)]
    pub fn check_limits(&self) -> Result<(), Limit> {
        limits::check_value(self.elements.max(self.parts) as usize, self.text_bytes as usize, self.depth.into())
    }
}

/// The [`Contents`] of a collection, summed one element at a time.
#[derive(Default)]
pub struct Tally {
    count: usize,
    text_bytes: usize,
    /// These three are of the elements alone, so a string, a number or a bool leaves them as they are.
    inner_elements: usize,
    inner_parts: usize,
    inner_depth: u16,
    unknowns: bool,
    marks: bool,
}

impl Tally {
    #[inline(always)]
    pub fn add(&mut self, element: &Value) {
        self.count += 1;
        match element {
            Value::String(text) => self.add_text(text.len()),
            Value::Number(number) => self.add_text(number.weight()),
            Value::Bool(_) => {}
            _ => {
                let inner = Contents::of(element);
                self.add_text(inner.text_bytes as usize);
                self.inner_elements = self.inner_elements.saturating_add(inner.elements as usize);
                self.inner_parts = self.inner_parts.saturating_add(inner.parts as usize);
                self.inner_depth = self.inner_depth.max(inner.depth);
                self.unknowns |= inner.unknowns;
                self.marks |= inner.marks;
            }
        }
    }

    #[inline(always)]
    pub fn add_entry(&mut self, key: &str, value: &Value) {
        self.add_text(key.len());
        self.add(value);
    }

    #[inline(always)]
    fn add_text(&mut self, bytes: usize) {
        self.text_bytes = self.text_bytes.saturating_add(bytes);
    }

    /// The elements of a list, set or map share one type, which is given here and counts once.
    #[inline(always)]
    pub(super) fn contents(&self, ty: Option<&Type>) -> Contents {
        let depth = self.inner_depth.saturating_add(u16::from(self.count > 0));
        let of_parts = || Extent { parts: saturated(self.inner_parts.saturating_add(self.count)), depth };
        let extent = ty.map_or_else(of_parts, Type::extent);
        Contents {
            elements: saturated(self.inner_elements.saturating_add(self.count)),
            text_bytes: saturated(self.text_bytes),
            parts: extent.parts,
            depth: extent.depth.max(depth),
            unknowns: self.unknowns,
            marks: self.marks,
        }
    }

    #[inline(always)]
    pub fn check_limits(&self) -> Result<(), Limit> {
        let elements = self.inner_elements.max(self.inner_parts).saturating_add(self.count);
        limits::check_value(elements, self.text_bytes, usize::from(self.inner_depth) + 1)
    }
}

fn saturated(amount: usize) -> u32 {
    amount.try_into().unwrap_or(u32::MAX)
}
