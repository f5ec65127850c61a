//! What an evaluation meets on the way to its values, for a client that wants more than those.

use std::sync::Arc;

use crate::diagnostic::{Range, Source, Span};
use crate::value::Value;

pub trait Listener {
    /// A `?:` or an `%{ if }` with this condition has taken a result.
    fn chose(&self, source: &Arc<Source>, condition: Range, choice: bool);

    /// A block has an instance.
    fn made_block(&self, header: &Span);

    /// A validation, precondition, postcondition or check has this value, which may be unknown.
    fn judged(&self, condition: &Span, verdict: &Value);

    /// A call of this function, or else an index, had no way to fail, as an operand was unknown.
    /// Only a traced evaluation tells of these.
    fn put_off(&self, function: Option<&str>, operand: &Value, span: &Span);
}
