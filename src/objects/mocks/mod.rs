//! Terraform's mocks and overrides: the blocks, how they fill an object, and the files that `-mock` names.

mod blocks;
mod files;
mod fill;
mod scope;

pub use blocks::Subject;
pub use files::MockFiles;
