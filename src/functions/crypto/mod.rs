//! Hashes, identifiers and decryption.

mod decrypt;
mod hash;
mod identifier;
mod password;

use crate::eval::function::{Call, CallError, Function, Outcome};

pub const FUNCTIONS: &[&[Function]] =
    &[hash::FUNCTIONS, password::FUNCTIONS, decrypt::FUNCTIONS, identifier::FUNCTIONS];

fn random_bytes(call: &Call) -> Outcome<[u8; 16]> {
    let mut bytes = [0; 16];
    call.host().fill_random(&mut bytes).map_err(|error| CallError::call(format!("got no random bytes: {error}")))?;
    Ok(bytes)
}
