//! `textencodebase64` and `textdecodebase64`.

mod codec;
mod names;

use super::base64;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::function::{Call, CallError, Function, Outcome, Shape, string};
use crate::limits;
use crate::value::Value;
use crate::value::text::excerpt;
use codec::Charset;

pub const FUNCTIONS: &[Function] = &[
    Function::new("textdecodebase64", &[string("base64"), string("encoding")], Shape::String, decode).doc(
        "Decodes base64 whose bytes are text in the encoding with the given IANA name.",
        r#"textdecodebase64("SABpAA==", "UTF-16LE")"#,
        r#""Hi""#,
    ),
    Function::new("textencodebase64", &[string("text"), string("encoding")], Shape::String, encode).doc(
        "Writes a string in the encoding with the given IANA name, and encodes the bytes as base64.",
        r#"textencodebase64("Hi", "UTF-16LE")"#,
        r#""SABpAA==""#,
    ),
];

fn encode(call: &Call) -> Outcome {
    let bytes = charset(call)?.encode(call.text(0));
    base64::encode(
        &bytes.ok_or_else(|| CallError::argument(0, format!("holds characters that {} lacks", call.text(1))))?,
    )
}

fn decode(call: &Call) -> Outcome {
    let text = charset(call)?.decode(&base64::decode_argument(call, 0)?);
    limits::check_text(text.len())?;
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(CallError::argument(0, format!("decodes to bytes that are not {} text", call.text(1))));
    }
    Ok(Value::string(text))
}

fn charset(call: &Call) -> Outcome<Charset> {
    let name = call.text(1).trim();
    if name.eq_ignore_ascii_case("HZ-GB-2312") {
        return Err(
            Diagnostic::fatal(Code::Unsupported, "tfsh lacks the encoding HZ-GB-2312, which Terraform has").into()
        );
    }
    names::find(name).ok_or_else(|| {
        let examples = r#"such as "UTF-8", "UTF-16LE" or "windows-1252""#;
        CallError::argument(
            1,
            format!("must be the IANA name of a supported encoding, {examples}, not {}", excerpt(name)),
        )
    })
}
