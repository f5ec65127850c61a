//! Ctrl-C, which belongs to the process, and which each of the program's sessions obeys.

use std::sync::LazyLock;

use crate::limits::Cancellation;

pub static INTERRUPT: LazyLock<Cancellation> = LazyLock::new(Cancellation::default);
