//! Terraform's mocks and overrides: the blocks, how they fill an object, and the files that `-mock` names.

mod blocks;
mod files;
mod fill;
mod scope;

pub use blocks::{BY_ADDRESS, BY_TYPE, Mock, Mocks, OF_MODULE, Subject, keyword, overrides_during_plan, read_body};
pub use files::MockFiles;
pub use fill::Filler;
pub use scope::OutsideModules;
