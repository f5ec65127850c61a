//! A folder to declarations: its files, variable values and child modules.

mod address;
mod backend_record;
mod checkouts;
mod configuration;
mod declaration;
mod environment;
mod files;
mod given;
mod imports;
mod installed;
pub mod layouts;
mod module;
pub mod moves;
mod overrides;
mod path;
mod settings;
pub mod source;
pub mod tofu;
mod variable;
pub mod version;

pub use address::{Address, Category, Key, locals_in};
pub use backend_record::backend_in_use;
pub use checkouts::Checkouts;
pub use configuration::Configuration;
pub use declaration::{Condition, Declaration, Output, Repeatable, Repetition, flag, setting};
pub use environment::EnvironmentVariables;
pub use files::{Files, join, read_text, unreadable};
pub use given::{Given, GivenValues, Input};
pub use imports::{Import, Imported, ImportedResource};
pub use module::{Module, declare};
pub use overrides::override_body;
pub use path::{FullAddress, ModulePath};
pub use settings::{BUILT_IN_PROVIDER, Backend};
pub use variable::{Remarks, Variable, declared_type};
