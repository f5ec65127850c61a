//! Values to and from the text of other formats.

pub mod base64;
mod charset;
mod csv;
mod json;
mod url;
mod yaml;

use crate::eval::function::Function;

pub const FUNCTIONS: &[&[Function]] =
    &[base64::FUNCTIONS, csv::FUNCTIONS, json::FUNCTIONS, charset::FUNCTIONS, url::FUNCTIONS, yaml::FUNCTIONS];
