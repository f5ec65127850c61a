//! `bcrypt`.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use blowfish::Blowfish;

use super::random_bytes;
use crate::eval::function::{Call, CallError, Function, Outcome, Shape, number, string};
use crate::limits::{self, Limit};
use crate::value::{Type, Value};

pub const FUNCTIONS: &[Function] =
    &[Function::new("bcrypt", &[string("password")], Shape::String, hash).rest(number("cost")).doc(
        "Hashes a password with bcrypt and a new random salt. The cost is 10 unless one is given.",
        r#"substr(bcrypt("secret", 4), 0, 7)"#,
        r#""$2a$04$""#,
    )];

const LONGEST_PASSWORD: usize = 72;
const USUAL_COST: u32 = 10;
/// Each unit of cost doubles the rounds, which are paid for first.
const STEPS_PER_ROUND: usize = 128;

fn hash(call: &Call) -> Outcome {
    if call.environment().is_planning {
        return Ok(Value::unknown(Type::String));
    }
    let cost = match call.args.len() {
        1 => USUAL_COST,
        2 => match call.integer(1)? {
            ..4 => USUAL_COST,
            cost @ 4..=31 => cost as u32,
            cost => return Err(CallError::argument(1, format!("must be at most 31, but it is {cost}"))),
        },
        count => return Err(CallError::Count(format!("takes at most 2 arguments, but got {count}"))),
    };
    if call.text(0).len() > LONGEST_PASSWORD {
        return Err(CallError::argument(0, format!("must be at most {LONGEST_PASSWORD} bytes long")));
    }
    limits::spend(STEPS_PER_ROUND.saturating_mul(1 << cost))?;
    Ok(Value::string(bcrypt(call.text(0), cost, random_bytes(call)?)?))
}

/// Built on the cipher, as the `bcrypt` crate's rounds cannot be cancelled, and it needs the system's randomness.
fn bcrypt(password: &str, cost: u32, salt: [u8; 16]) -> Result<String, Limit> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::BCRYPT, NO_PAD);
    let (key, mut cipher) = ([password.as_bytes(), b"\0"].concat(), Blowfish::bc_init_state());
    cipher.salted_expand_key(&salt, &key);
    for _ in 0..1u64 << cost {
        limits::check_cancellation()?;
        cipher.bc_expand_key(&key);
        cipher.bc_expand_key(&salt);
    }
    let words: Vec<u32> = b"OrpheanBeholderScryDoubt".as_chunks().0.iter().copied().map(u32::from_be_bytes).collect();
    let blocks = words.as_chunks().0.iter().flat_map(|&block| (0..64).fold(block, |block, _| cipher.bc_encrypt(block)));
    let digest: Vec<u8> = blocks.flat_map(u32::to_be_bytes).take(23).collect();
    Ok(format!("$2a${cost:02}${}{}", BASE64.encode(salt), BASE64.encode(digest)))
}

#[test]
fn hashes_agree_with_the_bcrypt_crate() {
    for password in ["", "secret", "pâté", &"x".repeat(LONGEST_PASSWORD)] {
        let expected = ::bcrypt::hash_with_salt(password, 4, [7; 16]).unwrap();
        assert_eq!(bcrypt(password, 4, [7; 16]).unwrap(), expected.format_for_version(::bcrypt::Version::TwoA));
    }
}
