//! `rsadecrypt`.

use rsa::pkcs1::DecodeRsaPrivateKey;
use rsa::pkcs8::DecodePrivateKey;
use rsa::traits::PublicKeyParts;
use rsa::{Pkcs1v15Encrypt, PrivateKey};

use crate::diagnostic::{Code, Diagnostic};
use crate::eval::function::{Call, CallError, Function, Outcome, Shape, string};
use crate::functions::encoding::base64;
use crate::value::Value;

pub const FUNCTIONS: &[Function] =
    &[Function::new("rsadecrypt", &[string("ciphertext"), string("private_key")], Shape::String, decrypt).doc(
        "Decrypts base64 RSA ciphertext (PKCS #1 v1.5) with a private key in PEM form.",
        r#"can(rsadecrypt("SGk=", "not a key"))"#,
        "false",
    )];

const SHORTEST_KEY_BITS: u32 = 1024;

fn decrypt(call: &Call) -> Outcome {
    let ciphertext = base64::decode_argument(call, 0)?;
    let key = private_key(call.text(1)).map_err(|cause| CallError::argument(1, cause))?;
    if key.n().bit_width() < SHORTEST_KEY_BITS {
        return Err(CallError::argument(1, format!("must have at least {SHORTEST_KEY_BITS} bits")));
    }
    let plain = key.decrypt(Pkcs1v15Encrypt, &ciphertext);
    let plain = plain.map_err(|_| CallError::argument(0, "was not encrypted for this key with PKCS #1 v1.5"))?;
    // Terraform would give a string of raw bytes, so `try` must not take this for its failure.
    let text = String::from_utf8(plain)
        .map_err(|_| Diagnostic::fatal(Code::Unsupported, "the decrypted bytes are not UTF-8 text"))?;
    Ok(Value::string(text))
}

/// No reason quotes the key.
fn private_key(text: &str) -> Result<PrivateKey, &'static str> {
    const NO_BLOCK: &str = "must hold a PEM block, from a `-----BEGIN` line to an `-----END` line, neither indented";
    const ENCRYPTED: &str = "is locked with a passphrase";
    let starts_line =
        |start: &str| text.lines().any(|line| line.starts_with(start) && line.trim_end().ends_with("-----"));
    let block =
        pem::parse(text).ok().filter(|_| starts_line("-----BEGIN ") && starts_line("-----END ")).ok_or(NO_BLOCK)?;
    let key = match block.tag() {
        _ if block.headers().get("Proc-Type").is_some_and(|kind| kind.contains("ENCRYPTED")) => return Err(ENCRYPTED),
        "ENCRYPTED PRIVATE KEY" => return Err(ENCRYPTED),
        "RSA PRIVATE KEY" => PrivateKey::from_pkcs1_der(block.contents()).ok(),
        "PRIVATE KEY" => PrivateKey::from_pkcs8_der(block.contents()).ok(),
        "OPENSSH PRIVATE KEY" => match ssh_key::PrivateKey::from_bytes(block.contents()) {
            Ok(key) if key.is_encrypted() => return Err(ENCRYPTED),
            parsed => parsed.ok().and_then(|key| key.key_data().rsa()?.try_into().ok()),
        },
        _ => None,
    };
    key.ok_or("is not a sound RSA private key")
}
