//! Which existing object a planned instance continues.

use super::triggers::{self, Verdict};
use super::{Resource, existing};
use crate::config::Category;
use crate::diagnostic::Errors;
use crate::resolve::frame::Frame;
use crate::value::Value;

#[derive(Default)]
pub struct Prior {
    /// The object that exists, unless it is tainted.
    pub existing: Option<Value>,
    /// The same, unless a trigger replaces it.
    pub continued: Option<Value>,
}

/// A data source is always read anew.
pub fn find(resource: &Resource, frame: &Frame) -> Result<Prior, Errors> {
    if resource.block.address.category != Category::Resource {
        return Ok(Prior::default());
    }
    let key = &frame.each.key;
    let (existing, is_triggered) = (existing::object(resource, key)?, triggers::are_pulled(resource, frame)?);
    let existing =
        existing.filter(|existing| !existing.is_tainted).map(|existing| resource.masked(key, existing.value));
    let continued = existing.as_ref().and_then(|existing| match is_triggered {
        Verdict::Yes => None,
        Verdict::Perhaps => Some(existing::unseen(resource, key)),
        Verdict::No => Some(existing.clone()),
    });
    Ok(Prior { existing, continued })
}
