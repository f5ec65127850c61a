//! Base64, alone and around gzip.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use crate::eval::function::{Call, CallError, Function, Outcome, Shape, string};
use crate::limits;
use crate::value::Value;

pub const FUNCTIONS: &[Function] = &[
    Function::new("base64decode", &[string("base64")], Shape::String, |call| utf8(decode_argument(call, 0)?)).doc(
        "Decodes base64 whose bytes are UTF-8 text.",
        r#"base64decode("SGk=")"#,
        r#""Hi""#,
    ),
    Function::new("base64encode", &[string("text")], Shape::String, |call| encode(call.text(0).as_bytes())).doc(
        "Encodes the UTF-8 bytes of a string as base64.",
        r#"base64encode("Hi")"#,
        r#""SGk=""#,
    ),
    Function::new("base64gunzip", &[string("base64")], Shape::String, gunzip).extension().doc(
        "Decodes base64 and unpacks the gzip data in it, which must be UTF-8 text.",
        r#"base64gunzip(base64gzip("Hi"))"#,
        r#""Hi""#,
    ),
    Function::new("base64gzip", &[string("text")], Shape::String, gzip).doc(
        "Packs a string with gzip, and encodes the bytes as base64.",
        r#"substr(base64gzip("Hi"), 0, 4)"#,
        r#""H4sI""#,
    ),
];

const ENGINE: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

pub fn encode(bytes: &[u8]) -> Outcome {
    limits::check_text(bytes.len().div_ceil(3) * 4)?;
    Ok(Value::string(ENGINE.encode(bytes)))
}

/// Line ends are skipped wherever they stand.
pub fn decode(text: &str) -> Result<Vec<u8>, base64::DecodeError> {
    ENGINE.decode(text.replace(['\r', '\n'], ""))
}

pub fn decode_argument(call: &Call, position: usize) -> Outcome<Vec<u8>> {
    decode(call.text(position)).map_err(|error| {
        let cause = match error {
            base64::DecodeError::InvalidByte(at, _) => format!("the character at offset {at} does not belong there"),
            _ => "its length, with any `=` padding, must be a multiple of 4".to_owned(),
        };
        CallError::argument(position, format!("is not base64: {cause}"))
    })
}

/// The string that the first argument decoded to.
pub fn utf8(bytes: Vec<u8>) -> Outcome {
    String::from_utf8(bytes).map(Value::string).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        CallError::argument(0, format!("decodes to bytes that are not UTF-8 text, from offset {at}"))
    })
}

fn gzip(call: &Call) -> Outcome {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    let packed = packer.write_all(call.text(0).as_bytes()).and_then(|()| packer.finish());
    encode(&packed.map_err(|error| CallError::call(format!("could not pack the text: {error}")))?)
}

fn gunzip(call: &Call) -> Outcome {
    let (packed, mut unpacked) = (decode_argument(call, 0)?, Vec::new());
    let read = MultiGzDecoder::new(packed.as_slice()).take(limits::TEXT_BYTES as u64 + 1).read_to_end(&mut unpacked);
    limits::check_text(read.map_err(|error| CallError::argument(0, format!("is not sound gzip data: {error}")))?)?;
    utf8(unpacked)
}
