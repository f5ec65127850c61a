//! The WebAssembly module. The page writes a request where `reserve` says, and reads the response where `respond` says.

#![cfg(target_family = "wasm")]

use std::alloc::System;
use std::cell::RefCell;

use tfsh::{Metered, Playground};

#[global_allocator]
static ALLOCATOR: Metered<System> = Metered(System);

// `unsafe` here only vouches for names and signatures, which `page/engine/library.ts` matches.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// In seconds since 1970.
    safe fn now() -> f64;
    safe fn random() -> u8;
}

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static PLAYGROUND: RefCell<Playground> = RefCell::new(Playground::new(|| now() as i64, fill_random));
}

fn fill_random(bytes: &mut [u8]) -> std::io::Result<()> {
    bytes.fill_with(|| random());
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn respond() -> *const u8 {
    BUFFER.set(PLAYGROUND.with_borrow_mut(|playground| playground.respond(&BUFFER.take())).into_bytes());
    BUFFER.with_borrow(Vec::as_ptr)
}

/// Of the response.
#[unsafe(no_mangle)]
extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}
