//! Values to and from JSON text.

mod read;
mod write;

pub use read::{Failure, decode, decode_argument, decode_first, without_lone_surrogates};
pub use write::{Escapes, GAPS_WITH_PATHS, Gap, encode};
