//! Drives the real binary through a pseudo-terminal. Each step waits for what it expects to see.
#![cfg(unix)]

mod completion;
mod console;
mod display;
mod editing;
mod history;
mod leaks;
mod lessons;
mod picture;
mod reload;
mod signals;
