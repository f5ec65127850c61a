//! A folder to declarations: its files, variable values, child modules, state and schemas.

mod address;
mod declaration;
mod files;
mod folder;
mod inputs;
mod installed;
pub mod layouts;
mod module;
mod schema;
mod settings;
mod state;
mod suspect;
mod typed_json;
mod variable;

pub use address::{Address, Category, Key, locals_in};
pub use declaration::{Condition, Declaration, Output, Repeatable, Repetition};
pub use files::{Files, join, read_text, unreadable};
pub use folder::{Folder, Surroundings};
pub use inputs::{Given, Input};
pub use module::{Module, declare};
pub use schema::{Field, Nested, Nesting, Schema};
pub use settings::BUILT_IN_PROVIDER;
pub use state::Stored;
pub use suspect::conceal_if_suspect;
pub use variable::{Remarks, Variable, declared_type};
