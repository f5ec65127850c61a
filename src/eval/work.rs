//! What an operation costs against the limit of steps, by the size of the values that it goes through.

use crate::limits::{self, Limit};
use crate::value::{Type, Value};

const ELEMENTS_PER_STEP: usize = 16;
const BYTES_PER_STEP: usize = 128;

/// How much of its arguments and its result a function goes through.
#[derive(Clone, Copy)]
pub enum Reads {
    /// As much whatever their size, or it counts its own work.
    Little,
    /// Their elements, but not what is inside those.
    Elements,
    Everything,
}

impl Reads {
    #[inline]
    pub(super) fn spend_on(self, values: &[Value]) -> Result<(), Limit> {
        spend(match self {
            Self::Little => 0,
            Self::Elements => {
                values.iter().map(|value| value.bare().children().size_hint().0).sum::<usize>() / ELEMENTS_PER_STEP
            }
            Self::Everything => values.iter().map(steps_through).sum(),
        })
    }
}

/// For going through all of a value.
#[inline]
pub(super) fn spend_on(value: &Value) -> Result<(), Limit> {
    spend(steps_through(value))
}

/// A value that has the type already is not gone through.
pub(super) fn spend_on_converting(value: &Value, to: &Type) -> Result<(), Limit> {
    let steps = steps_through(value);
    if steps == 0 || to.is_any() || value.ty() == *to { Ok(()) } else { limits::spend(steps) }
}

/// A comparison ends with the smaller value at the latest.
#[inline]
pub(super) fn spend_on_comparing(a: &Value, b: &Value) -> Result<(), Limit> {
    spend(steps_through(a).min(steps_through(b)))
}

#[inline]
pub fn spend_on_elements(count: usize) -> Result<(), Limit> {
    spend(count / ELEMENTS_PER_STEP)
}

#[inline]
pub fn spend_on_text(bytes: usize) -> Result<(), Limit> {
    spend(bytes / BYTES_PER_STEP)
}

#[inline]
fn steps_through(value: &Value) -> usize {
    let (elements, bytes) = value.size();
    elements / ELEMENTS_PER_STEP + bytes / BYTES_PER_STEP
}

#[inline]
fn spend(steps: usize) -> Result<(), Limit> {
    if steps == 0 { Ok(()) } else { limits::spend(steps) }
}
