//! What the session puts in the place of attributes, outputs and the locals of modules.

mod assign;
mod file;
mod instances;
mod listing;
mod names;

pub use assign::{assign, replace_local};
pub use file::mock_file;
pub use listing::{list_mocks, unset};
pub use names::settable_after;
