//! Values to and from JSON text.

mod read;
mod write;

pub use read::{Failure, decode, decode_argument};
pub use write::{Escapes, GAPS_WITH_PATHS, Gap, encode};
