//! Paths, files and templates.

pub mod path;
pub mod read;
