//! The bounds that keep time and memory finite, and Ctrl-C. `docs/limits.md` states them for users.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use crate::diagnostic::Diagnostic;
use crate::memory;

pub const DEPTH: usize = 2_000;
pub const ELEMENTS: usize = 10_000_000;
pub const TEXT_BYTES: usize = 256 << 20;
pub const DECIMAL_EXPONENT: i64 = 100_000;
pub const FILE_BYTES: u64 = 1 << 30;
pub const STEPS: usize = 20_000_000;
pub const STEPS_PER_BLOCK: usize = 15;
pub const STEPS_PER_MODULE_CALL: usize = 300;
pub const INSTANCES: usize = 1_000_000;
pub const CHAIN: usize = 250_000;
pub const ERRORS: usize = 500;
pub const MEMORY_BYTES: usize = 1_536 << 20;

/// Why work was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Depth,
    Elements,
    Text,
    Exponent,
    Steps,
    Instances,
    Chain,
    Errors,
    Memory,
    Interrupted,
}

impl From<Limit> for Diagnostic {
    fn from(limit: Limit) -> Self {
        let bound = match limit {
            Limit::Interrupted => return Diagnostic::fatal("interrupted"),
            Limit::Depth => format!("{DEPTH} levels of nesting"),
            Limit::Elements => format!("{} million elements in one value", ELEMENTS / 1_000_000),
            Limit::Text => format!("{} MiB of text in one value", TEXT_BYTES >> 20),
            Limit::Exponent => format!("number size, 1e-{DECIMAL_EXPONENT} to 1e{DECIMAL_EXPONENT}"),
            Limit::Steps => format!("{} million steps in one entry", STEPS / 1_000_000),
            Limit::Instances => format!("{INSTANCES} instances"),
            Limit::Chain => format!("{CHAIN} values in one chain of references"),
            Limit::Errors => format!("{ERRORS} errors at a time, so the rest are not shown"),
            Limit::Memory => format!("{} MiB of memory", MEMORY_BYTES >> 20),
        };
        Diagnostic::fatal(format!("this passes tfsh's limit of {bound}"))
    }
}

/// Set by the prompt's Ctrl-C handler, and polled by [`spend`].
pub static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

thread_local! {
    static STEPS_SPENT: Cell<usize> = const { Cell::new(0) };
}

/// Gives a new entry its full allowance of steps.
pub fn start_entry() {
    STEPS_SPENT.set(0);
    INTERRUPTED.store(false, Ordering::Relaxed);
}

/// Accounts for work that the input can multiply. A turn of a loop is one step. `spend(0)` only polls Ctrl-C.
pub fn spend(steps: usize) -> Result<(), Limit> {
    let spent = STEPS_SPENT.get().saturating_add(steps);
    STEPS_SPENT.set(spent);
    if INTERRUPTED.load(Ordering::Relaxed) {
        return Err(Limit::Interrupted);
    }
    within(spent, STEPS, Limit::Steps)
}

/// Call before building a string of this many bytes.
pub fn check_text(bytes: usize) -> Result<(), Limit> {
    within(bytes, TEXT_BYTES, Limit::Text)
}

/// Call before building a collection of this many elements.
pub fn check_elements(count: usize) -> Result<(), Limit> {
    within(count, ELEMENTS, Limit::Elements)
}

pub fn check_depth(depth: usize) -> Result<(), Limit> {
    within(depth, DEPTH, Limit::Depth)
}

/// All the limits of one value at once.
#[inline(always)]
pub fn check_value(elements: usize, text_bytes: usize, depth: usize) -> Result<(), Limit> {
    if elements <= ELEMENTS && text_bytes <= TEXT_BYTES {
        return check_depth(depth);
    }
    std::hint::cold_path();
    Err(if elements > ELEMENTS { Limit::Elements } else { Limit::Text })
}

pub fn check_chain(length: usize) -> Result<(), Limit> {
    within(length, CHAIN, Limit::Chain)
}

#[inline(always)]
fn within(amount: usize, most: usize, limit: Limit) -> Result<(), Limit> {
    if amount <= most && memory::held() <= MEMORY_BYTES as isize {
        return Ok(());
    }
    std::hint::cold_path();
    Err(if amount > most { limit } else { Limit::Memory })
}

/// Runs `work` with enough stack for syntax and values nested [`DEPTH`] deep, on any thread.
/// The stack is only reserved: pages that are never reached cost nothing.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    const NEEDED: usize = 128 << 20;
    stacker::maybe_grow(NEEDED, 2 * NEEDED, work)
}
