//! The record that `:steps` and `:assert` read: the value of each sub-expression, as the real evaluation found it.
//!
//! Whatever flows into a marked value is dropped as it is recorded, so no reader of the record can show it.

mod difference;
mod failure;
mod record;
mod tree;
mod watcher;

pub use failure::{parts_of_failure, whole_parts_of_failure};
pub use record::{Part, Watched};
pub use tree::tree;
pub(super) use watcher::Watcher;
