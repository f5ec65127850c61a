//! The one owner of secrecy.
//!
//! A marked value hides itself. This module decides what else could give it away: the text that supplies it, the
//! conversions on the way to its mark, and the entries that compare it with something. Others only tell it what they
//! have read, and clippy lets nothing else conceal text. Concealed text is never quoted, saved or kept in the
//! history, and is evaluated as if it were marked already.

#![expect(clippy::disallowed_methods, reason = "this is the one place that conceals text")]

mod arguments;
mod assignments;
mod broken;
mod comparisons;
mod declarations;
mod entries;
mod marking;
mod names;
mod secrets;
mod traces;
mod words;

pub use arguments::{in_call_of_broken_module, in_mock, in_module_call, in_resource};
pub use assignments::{in_assignment, in_replacement};
pub use broken::{in_broken_values, refuse_values_as_script};
pub use comparisons::Comparisons;
pub use declarations::{in_module, in_supplies};
pub use entries::{in_entry, in_failed_entry, may_spell_a_secret};
pub use marking::{in_marking_call, is_marking, is_secret};
pub use names::Names;
pub use secrets::Secrets;
pub use traces::{Shown, shown};
