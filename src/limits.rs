//! The bounds that keep time and memory finite, and cancellation. `docs/limits.md` states them for users.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::{Code, Diagnostic};
use crate::memory;

pub const ELEMENTS: usize = 10_000_000;
pub const TEXT_BYTES: usize = 256 << 20;
pub const DECIMAL_EXPONENT: i64 = 100_000;
pub const FILE_BYTES: u64 = 1 << 30;
pub const STEPS: usize = 20_000_000;
pub const STEPS_PER_BLOCK: usize = 15;
pub const STEPS_PER_MODULE_CALL: usize = 300;
pub const INSTANCES: usize = 1_000_000;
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
    Memory,
    Interrupted,
}

impl From<Limit> for Diagnostic {
    fn from(limit: Limit) -> Self {
        let bound = match limit {
            Limit::Interrupted => return Diagnostic::fatal(Code::Interrupted, "interrupted"),
            Limit::Depth => format!("{} levels of nesting", BOUNDS.get().depth),
            Limit::Elements => format!("{} million elements in one value", ELEMENTS / 1_000_000),
            Limit::Text => format!("{} MiB of text in one value", TEXT_BYTES >> 20),
            Limit::Exponent => format!("number size, 1e-{DECIMAL_EXPONENT} to 1e{DECIMAL_EXPONENT}"),
            Limit::Steps => format!("{} million steps in one entry", STEPS / 1_000_000),
            Limit::Instances => format!("{INSTANCES} instances"),
            Limit::Chain => format!("{} values in one chain of references", BOUNDS.get().chain),
            Limit::Memory => format!("{} MiB of memory", MEMORY_BYTES >> 20),
        };
        Diagnostic::fatal(Code::Limit, format!("this passes tfsh's limit of {bound}"))
    }
}

/// The limits that depend on how much stack a host has.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// Levels of nesting in syntax, data, values and types.
    pub depth: usize,
    /// Values in one chain of references.
    pub chain: usize,
}

impl Bounds {
    /// For a stack that can grow.
    pub const NATIVE: Self = Self { depth: 2_000, chain: 250_000 };
}

/// A flag that cuts work short. Another thread or a signal handler may set it.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(pub Arc<AtomicBool>);

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What one piece of work is held to.
#[derive(Clone, Debug)]
pub struct Limits {
    pub bounds: Bounds,
    pub cancellation: Cancellation,
}

// The limits in force, which would otherwise have to be passed to every function that builds a value.
thread_local! {
    static STEPS_SPENT: Cell<usize> = const { Cell::new(0) };
    static NAMES_COMPARED: Cell<usize> = const { Cell::new(0) };
    static BOUNDS: Cell<Bounds> = const { Cell::new(Bounds::NATIVE) };
    static CANCELLATION: RefCell<Option<Cancellation>> = const { RefCell::new(None) };
}

impl Limits {
    /// Runs `work` under these limits, with a full allowance of steps and enough stack.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        self.clone().run_once(work)
    }

    pub fn run_once<T>(self, work: impl FnOnce() -> T) -> T {
        let (steps, bounds) = (STEPS_SPENT.replace(0), BOUNDS.replace(self.bounds));
        let cancellation = CANCELLATION.replace(Some(self.cancellation));
        NAMES_COMPARED.set(0);
        let outcome = with_stack(work);
        STEPS_SPENT.set(steps);
        BOUNDS.set(bounds);
        CANCELLATION.set(cancellation);
        outcome
    }
}

/// Accounts for work that the input can multiply. A turn of a loop is one step.
#[inline]
pub fn spend(steps: usize) -> Result<(), Limit> {
    const STEPS_BETWEEN_POLLS: usize = 64;
    let earlier = STEPS_SPENT.get();
    let spent = earlier.saturating_add(steps);
    STEPS_SPENT.set(spent);
    if spent / STEPS_BETWEEN_POLLS != earlier / STEPS_BETWEEN_POLLS {
        check_cancellation()?;
    }
    within(spent, STEPS, Limit::Steps)
}

/// Whether there is still time to look for a misspelling among this many names. Otherwise many errors
/// beside many names would take the product of the two.
pub fn afford_hint(names: usize) -> bool {
    const MOST_COMPARED: usize = 50_000;
    NAMES_COMPARED.replace(NAMES_COMPARED.get().saturating_add(names)) < MOST_COMPARED
}

pub fn check_cancellation() -> Result<(), Limit> {
    let is_cancelled = CANCELLATION.with_borrow(|flag| flag.as_ref().is_some_and(Cancellation::is_cancelled));
    if is_cancelled { Err(Limit::Interrupted) } else { Ok(()) }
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
    within(depth, BOUNDS.get().depth, Limit::Depth)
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
    within(length, BOUNDS.get().chain, Limit::Chain)
}

#[inline(always)]
fn within(amount: usize, most: usize, limit: Limit) -> Result<(), Limit> {
    if amount <= most && memory::held() <= MEMORY_BYTES as isize {
        return Ok(());
    }
    std::hint::cold_path();
    Err(if amount > most { limit } else { Limit::Memory })
}

/// Runs `work` with enough stack for syntax and values nested as deep as they may be, on any thread.
/// The stack is only reserved: pages that are never reached cost nothing.
#[cfg(not(target_family = "wasm"))]
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    const NEEDED: usize = 128 << 20;
    stacker::maybe_grow(NEEDED, 2 * NEEDED, work)
}

/// The engine's own stack cannot grow, so there the host's [`Bounds`] must fit it.
#[cfg(target_family = "wasm")]
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    work()
}
