//! Counts the memory that each thread holds.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;

thread_local! {
    static BYTES_HELD: Cell<isize> = const { Cell::new(0) };
}

/// How many bytes this thread has allocated and not freed, or 0 where [`Metered`] is not installed.
#[inline(always)]
pub fn held() -> isize {
    BYTES_HELD.get()
}

#[inline(always)]
fn hold(bytes: isize) {
    BYTES_HELD.set(BYTES_HELD.get().wrapping_add(bytes));
}

/// An allocator that counts what each thread holds. Where a program installs it, every check of a limit also
/// enforces the limit of memory, which many values can pass together though each is within its own.
pub struct Metered<A>(pub A);

// SAFETY: every call goes to the inner allocator unchanged, and counting neither allocates nor panics.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Metered<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        hold(layout.size() as isize);
        unsafe { self.0.alloc(layout) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        hold(-(layout.size() as isize));
        unsafe { self.0.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        hold(size as isize - layout.size() as isize);
        unsafe { self.0.realloc(block, layout, size) }
    }
}
