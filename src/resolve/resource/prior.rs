//! Which existing object a planned instance continues.

use super::triggers::{self, Verdict};
use super::{Resource, existing};
use crate::config::Category;
use crate::diagnostic::Errors;
use crate::resolve::frame::Frame;
use crate::value::Value;

/// The object that exists, unless it is to be replaced. A data source is always read anew.
pub fn find(resource: &Resource, frame: &Frame) -> Result<Option<Value>, Errors> {
    if resource.block.address.category != Category::Resource {
        return Ok(None);
    }
    let key = &frame.each.key;
    let (existing, is_triggered) = (existing::object(resource, key)?, triggers::are_pulled(resource, frame)?);
    Ok(match (existing.filter(|existing| !existing.is_tainted), is_triggered) {
        (None, _) | (_, Verdict::Yes) => None,
        (Some(_), Verdict::Perhaps) => Some(existing::unseen(resource, key)),
        (Some(existing), Verdict::No) => Some(resource.masked(key, existing.value)),
    })
}
