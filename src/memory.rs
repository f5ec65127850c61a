//! The program's allocator.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::{Cell, UnsafeCell};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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

// SAFETY: a block goes back to where it came from, `FIRST_BLOCKS` or the inner allocator, and counting neither
// allocates nor panics.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Metered<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        hold(layout.size() as isize);
        FIRST_BLOCKS.take(layout).unwrap_or_else(|| unsafe { self.0.alloc(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        hold(-(layout.size() as isize));
        if !FIRST_BLOCKS.holds(block) {
            unsafe { self.0.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !FIRST_BLOCKS.holds(block) {
            hold(size as isize - layout.size() as isize);
            return unsafe { self.0.realloc(block, layout, size) };
        }
        // SAFETY: the caller vouches for the new size, and both blocks hold the bytes that are copied.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

const FIRST_BYTES: usize = 256 << 10;

/// Serves a run's first allocations, and never takes one back. A short run then need not wake the inner allocator,
/// whose first block has the system clear two huge pages: a quarter of the time to answer `1 + 1`.
struct FirstBlocks {
    bytes: UnsafeCell<[u8; FIRST_BYTES]>,
    taken: AtomicUsize,
}

// SAFETY: `taken` hands each byte to at most one caller.
unsafe impl Sync for FirstBlocks {}

static FIRST_BLOCKS: FirstBlocks = FirstBlocks { bytes: UnsafeCell::new([0; FIRST_BYTES]), taken: AtomicUsize::new(0) };

impl FirstBlocks {
    #[inline(always)]
    fn take(&self, layout: Layout) -> Option<*mut u8> {
        if self.taken.load(Relaxed) >= FIRST_BYTES { None } else { self.take_next(layout) }
    }

    #[cold]
    fn take_next(&self, layout: Layout) -> Option<*mut u8> {
        let room = (layout.size() + layout.align() - 1).min(FIRST_BYTES);
        let start = self.taken.fetch_add(room, Relaxed);
        let block = self.bytes.get().cast::<u8>().wrapping_add(start);
        (start + room < FIRST_BYTES).then(|| block.map_addr(|address| address.next_multiple_of(layout.align())))
    }

    #[inline(always)]
    fn holds(&self, block: *mut u8) -> bool {
        block.addr().wrapping_sub(self.bytes.get().addr()) < FIRST_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_keep_their_bytes_as_they_outgrow_the_first_ones() {
        let (allocator, mut rng, mut blocks) = (Metered(std::alloc::System), fastrand::Rng::with_seed(1), Vec::new());
        // SAFETY: each block is used within its layout, and freed once.
        unsafe {
            for fill in 0..=u8::MAX {
                let layout = Layout::from_size_align(rng.usize(1..3_000), 1 << rng.u8(..9)).unwrap();
                let block = allocator.alloc(layout);
                block.write_bytes(fill, layout.size());
                blocks.push((block, layout, fill));
            }
            assert!(FIRST_BLOCKS.holds(blocks[0].0) && !FIRST_BLOCKS.holds(blocks[255].0));
            assert_eq!(held() as usize, blocks.iter().map(|(_, layout, _)| layout.size()).sum::<usize>());
            for (block, layout, fill) in blocks {
                let resized = Layout::from_size_align(rng.usize(1..6_000), layout.align()).unwrap();
                let moved = allocator.realloc(block, layout, resized.size());
                assert!([block, moved].iter().all(|start| start.addr().is_multiple_of(layout.align())));
                let kept = std::slice::from_raw_parts(moved, layout.size().min(resized.size()));
                assert!(kept.iter().all(|&byte| byte == fill));
                allocator.dealloc(moved, resized);
            }
        }
        assert_eq!(held(), 0);
    }
}
