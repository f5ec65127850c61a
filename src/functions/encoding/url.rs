//! The escapes of a URL's query.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::base64::utf8;
use crate::eval::function::{Call, CallError, Function, Outcome, Shape, string};
use crate::limits;
use crate::value::Value;
use crate::value::text::excerpt;

pub const FUNCTIONS: &[Function] = &[
    Function::new("urldecode", &[string("text")], Shape::String, decode).extension().doc(
        "Undoes the escapes of a URL's query: `%XX` is a byte, and `+` a space.",
        r#"urldecode("a+b%26c")"#,
        r#""a b&c""#,
    ),
    Function::new("urlencode", &[string("text")], Shape::String, encode).doc(
        "Escapes a string for use in a URL's query.",
        r#"urlencode("a b&c")"#,
        r#""a+b%26c""#,
    ),
];

/// A space is left for the caller, which writes it as `+`.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');

fn encode(call: &Call) -> Outcome {
    let pieces = utf8_percent_encode(call.text(0), ESCAPED);
    limits::check_text(pieces.clone().map(str::len).sum())?;
    Ok(Value::string(pieces.collect::<String>().replace(' ', "+")))
}

fn decode(call: &Call) -> Outcome {
    let text = call.text(0).replace('+', " ");
    let starts_with_byte = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    if let Some(rest) = text.split('%').skip(1).find(|rest| !starts_with_byte(rest)) {
        let escape = excerpt(&format!("%{}", &rest[..rest.ceil_char_boundary(2)]));
        return Err(CallError::argument(0, format!("holds {escape}, but `%` needs two hexadecimal digits")));
    }
    utf8(percent_decode_str(&text).collect())
}
