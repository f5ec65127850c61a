//! Values to and from JSON text.

mod build;
mod read;
mod shapes;
mod strings;
#[cfg(test)]
mod tests;
mod write;

pub use build::Failure;
pub use read::{decode, decode_argument, decode_checked};
pub use shapes::Shapes;
pub use strings::without_lone_surrogates;
pub use write::{Escapes, GAPS_WITH_PATHS, Gap, encode};
