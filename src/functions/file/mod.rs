//! Paths, files and templates.

mod braces;
mod glob;
mod path;
pub mod read;
pub mod search;
pub mod template;

use crate::eval::function::Function;

pub const FUNCTIONS: &[&[Function]] = &[path::FUNCTIONS, read::FUNCTIONS, search::FUNCTIONS, template::FUNCTIONS];
