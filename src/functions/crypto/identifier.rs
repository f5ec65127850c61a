//! `uuid` and `uuidv5`.

use sha1::{Digest, Sha1};
use uuid::{Builder, Uuid};

use super::random_bytes;
use crate::eval::function::{Call, CallError, Function, Outcome, Shape, string};
use crate::value::text::excerpt;
use crate::value::{Type, Value};

pub const FUNCTIONS: &[Function] = &[
    Function::new("uuid", &[], Shape::String, random).doc(
        "Gives a new random identifier in the form of a UUID.",
        "length(uuid())",
        "36",
    ),
    Function::new("uuidv5", &[string("namespace"), string("name")], Shape::String, from_name).doc(
        r#"Gives the fixed UUID of a name in a namespace: "dns", "url", "oid", "x500" or a UUID."#,
        r#"uuidv5("dns", "ferry.example.org")"#,
        r#""c5c85382-a326-5617-97df-893a377cf580""#,
    ),
];

/// As in Terraform, all 128 bits are random: none gives a version.
fn random(call: &Call) -> Outcome {
    if call.environment().is_planning {
        return Ok(Value::unknown(Type::String));
    }
    Ok(Value::string(Uuid::from_bytes(random_bytes(call)?).to_string()))
}

fn from_name(call: &Call) -> Outcome {
    let namespace = namespace(call.text(0)).ok_or_else(|| {
        let given = excerpt(call.text(0));
        CallError::argument(0, format!(r#"must be "dns", "url", "oid", "x500" or a UUID, but it is {given}"#))
    })?;
    let hash = Sha1::new().chain_update(namespace).chain_update(call.text(1)).finalize();
    Ok(Value::string(Builder::from_sha1_bytes(std::array::from_fn(|at| hash[at])).into_uuid().to_string()))
}

fn namespace(text: &str) -> Option<Uuid> {
    let bare = match (text, text.len()) {
        ("dns", _) => return Some(Uuid::NAMESPACE_DNS),
        ("url", _) => return Some(Uuid::NAMESPACE_URL),
        ("oid", _) => return Some(Uuid::NAMESPACE_OID),
        ("x500", _) => return Some(Uuid::NAMESPACE_X500),
        // Any two characters may take the place of braces.
        (_, 38) => text.get(1..37)?,
        (_, 45) => text.split_at_checked(9).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("urn:uuid:"))?.1,
        _ => text,
    };
    Uuid::try_parse(bare).ok()
}
