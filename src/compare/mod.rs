//! `dump` and `diff`: all that a configuration comes to, and how two of them differ.

mod bodies;
mod changes;
mod difference;
mod finder;
mod identity;
mod layout;
mod leaves;
mod meta;
mod notation;
mod pairs;
mod providers;
mod records;
mod renames;
mod sides;
mod sources;
mod survey;

pub use changes::{Change, changes};
pub use layout::{Line, change_lines, dump_line};
pub use leaves::for_each_leaf;
pub use records::{change_record, dump_record};
pub use sides::{compared_sides, survey_folder};
pub use sources::Sources;
pub use survey::Role;
