//! Hashes, identifiers and decryption.

pub mod hash;
