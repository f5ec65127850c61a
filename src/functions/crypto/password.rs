//! `bcrypt`.

use super::random_bytes;
use crate::eval::function::{Call, CallError, Function, Outcome, Shape, number, string};
use crate::limits;
use crate::value::{Type, Value};

pub const FUNCTIONS: &[Function] =
    &[Function::new("bcrypt", &[string("password")], Shape::String, hash).rest(number("cost")).doc(
        "Hashes a password with bcrypt and a new random salt. The cost is 10 unless one is given.",
        r#"substr(bcrypt("secret", 4), 0, 7)"#,
        r#""$2a$04$""#,
    )];

const LONGEST_PASSWORD: usize = 72;
const USUAL_COST: u32 = 10;
/// Each unit of cost doubles the rounds, and nothing can interrupt them, so they are paid for first.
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
        count => return Err(CallError::call(format!("takes at most 2 arguments, but got {count}"))),
    };
    if call.text(0).len() > LONGEST_PASSWORD {
        return Err(CallError::argument(0, format!("must be at most {LONGEST_PASSWORD} bytes long")));
    }
    limits::spend(STEPS_PER_ROUND.saturating_mul(1 << cost))?;
    let hashed = bcrypt::hash_with_salt(call.text(0), cost, random_bytes()?);
    let hashed = hashed.map_err(|error| CallError::call(format!("failed: {error}")))?;
    Ok(Value::string(hashed.format_for_version(bcrypt::Version::TwoA)))
}
