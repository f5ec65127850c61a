//! Values to and from the text of other formats.

pub mod base64;
pub mod json;
pub mod url;
