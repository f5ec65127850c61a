//! A value as its leaves, each with the way to it.

use std::fmt::Write;

use crate::value::Value;
use crate::value::text::{is_identifier, quote_hcl};

/// `.name` or `["any text"]`, for maps and objects alike, so that a path outlasts a change of type.
pub fn push_key(path: &mut String, key: &str) {
    if is_identifier(key) { path.extend([".", key]) } else { path.extend(["[", &quote_hcl(key), "]"]) }
}

pub fn push_index(path: &mut String, index: usize) {
    let _ = write!(path, "[{index}]");
}

/// Visits all that has nothing inside to show, in order. An object of which only some attributes are
/// known is a leaf, and so is each of those. A marked value is one leaf, as its keys are secret too.
pub fn for_each_leaf<E>(
    path: &mut String,
    value: &Value,
    visit: &mut dyn FnMut(&str, &Value) -> Result<(), E>,
) -> Result<(), E> {
    if value.children().next().is_none() {
        visit(path, value)?;
    }
    let (holder, length) = (value.open_attributes().filter(|_| !value.is_marked()).unwrap_or(value), path.len());
    for (position, child) in holder.children().enumerate() {
        match holder.entries() {
            Some(entries) => push_key(path, &entries[position].0),
            None => push_index(path, position),
        }
        for_each_leaf(path, child, visit)?;
        path.truncate(length);
    }
    Ok(())
}
