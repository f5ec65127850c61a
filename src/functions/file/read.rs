//! The contents of one file.

use std::io::{self, ErrorKind, Read};

use super::path::{PATH, located};
use crate::eval::function::{Call, CallError, Function, Outcome, Shape};
use crate::functions::encoding::base64;
use crate::host::Kind;
use crate::limits;
use crate::value::Value;
use crate::value::text::quoted;

pub const FUNCTIONS: &[Function] = &[
    Function::new("file", PATH, Shape::String, |call| text(call).map(Value::string)).doc(
        "Reads a file of UTF-8 text.",
        r#"file("hello.txt")"#,
        r#""Hello\n""#,
    ),
    Function::new("filebase64", PATH, Shape::String, |call| base64::encode(&bytes(call)?)).doc(
        "Reads any file, and encodes its bytes as base64.",
        r#"filebase64("hello.txt")"#,
        r#""SGVsbG8K""#,
    ),
    Function::new("fileexists", PATH, Shape::Bool, exists).doc(
        "Tells whether there is a file at a path. A folder there is an error.",
        r#"fileexists("hello.txt")"#,
        "true",
    ),
];

/// Hands the file in the first argument to `consume`, piece by piece, so that its size does not matter.
pub fn stream(call: &Call, mut consume: impl FnMut(&[u8]) -> Outcome<()>) -> Outcome<()> {
    let mut file = call.host().open(&located(call)?).map_err(|error| unreadable(call, &error))?;
    let mut buffer = [0; 1 << 15];
    loop {
        match file.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(length) => {
                // A device may never end.
                limits::spend(length >> 8)?;
                consume(&buffer[..length])?;
            }
            Err(error) => {
                // `try` must not take an interrupted wait for a missing file.
                limits::check_cancellation()?;
                return Err(unreadable(call, &error));
            }
        }
    }
}

fn bytes(call: &Call) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    stream(call, |piece| {
        limits::check_text(bytes.len() + piece.len())?;
        bytes.extend_from_slice(piece);
        Ok(())
    })?;
    Ok(bytes)
}

pub(super) fn text(call: &Call) -> Outcome<String> {
    String::from_utf8(bytes(call)?).map_err(|error| {
        let (sound, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let line = sound.iter().filter(|byte| **byte == b'\n').count() + 1;
        let cause = format!("is not UTF-8 text (byte 0x{:02X} on line {line})", rest.first().unwrap_or(&0));
        refusal(call, &format!("{cause}; `filebase64` reads any bytes"))
    })
}

fn exists(call: &Call) -> Outcome {
    match call.host().metadata(&located(call)?).map(|found| found.kind) {
        Ok(Kind::File) => Ok(true.into()),
        Ok(Kind::Folder) => Err(unreadable(call, &ErrorKind::IsADirectory.into())),
        Ok(_) => Err(refusal(call, "is a device, pipe or socket, not a plain file")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false.into()),
        Err(error) => Err(unreadable(call, &error)),
    }
}

fn unreadable(call: &Call, error: &io::Error) -> CallError {
    match error.kind() {
        ErrorKind::NotFound => refusal(call, "does not exist"),
        ErrorKind::IsADirectory => refusal(call, "is a folder, not a file"),
        _ => refusal(call, &format!("cannot be read: {error}")),
    }
}

fn refusal(call: &Call, cause: &str) -> CallError {
    const LONGEST_SHOWN: usize = 300;
    let path = crate::value::shortened(quoted(call.text(0)), LONGEST_SHOWN);
    CallError::argument(0, format!("is {path}, which {cause}"))
}
