//! Paths, files and templates.

mod glob;
mod path;
pub mod read;
mod search;
mod template;

use crate::eval::function::Function;

pub const FUNCTIONS: &[&[Function]] = &[path::FUNCTIONS, read::FUNCTIONS, search::FUNCTIONS, template::FUNCTIONS];
