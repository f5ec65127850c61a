//! The one owner of secrecy.
//!
//! A marked value hides itself. This module decides what else could give it away: the text that supplies it, the
//! conversions on the way to its mark, and the entries that compare it with something. Others only tell it what they
//! have read, and clippy lets nothing else conceal text. Concealed text is never quoted, saved or kept in the
//! history, and is evaluated as if it were marked already.

#![allow(dead_code, unused_imports)]

mod arguments;
mod broken;
mod declarations;
mod marking;
mod secrets;
mod traces;
mod words;

pub use arguments::{in_mock, in_module_call, in_resource};
pub use broken::{in_broken_values, is_suspect, refuse_values_as_script};
pub use declarations::{in_module, in_supplies};
pub use marking::{in_marking_call, is_marking, is_secret};
pub use secrets::{Remembered, Secrets};
pub use traces::{Shown, shown};
