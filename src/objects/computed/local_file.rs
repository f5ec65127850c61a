//! `local_file` and `local_sensitive_file`: a file's content and digests.

use base64::prelude::*;
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::arguments::{Stop, object};
use super::reading::Reading;
use crate::diagnostic::Diagnostic;
use crate::host::Kind;
use crate::limits;
use crate::value::{Marks, Type, Value};

pub fn read(reading: &Reading) -> Result<Value, Stop> {
    attributes(reading, &Marks::default())
}

pub fn read_sensitive(reading: &Reading) -> Result<Value, Stop> {
    attributes(reading, &Marks::sensitive())
}

fn attributes(reading: &Reading, content_marks: &Marks) -> Result<Value, Stop> {
    let name = reading.arguments(&["filename"])?.required_text("filename")?;
    // Reading a pipe or a device could block, and would not give what the provider later gets.
    if reading.files.kind(&name).is_ok_and(|kind| kind == Kind::Stream) {
        return Err(Stop::Unsure);
    }
    let path = reading.files.base.join(name.as_str());
    reading.files.watch(&path);
    let bytes = reading.files.host.read_part(&path, 0, limits::FILE_BYTES);
    let bytes = bytes.map_err(|error| Stop::Refused(format!("{}: {error}", reading.shown(&name))))?;
    limits::check_text(bytes.len()).map_err(Diagnostic::from)?;
    let content = str::from_utf8(&bytes).map_or_else(|_| Value::unknown(Type::String), Value::string);
    let (sha1, sha256, sha512) = (Sha1::digest(&bytes), Sha256::digest(&bytes), Sha512::digest(&bytes));
    let in_base64 = |bytes: &[u8]| Value::string(BASE64_STANDARD.encode(bytes));
    let in_hex = |bytes: &[u8]| Value::string(hex::encode(bytes));
    Ok(object([
        ("content", content.with_marks(content_marks)),
        ("content_base64", in_base64(&bytes).with_marks(content_marks)),
        ("content_base64sha256", in_base64(&sha256)),
        ("content_base64sha512", in_base64(&sha512)),
        ("content_md5", in_hex(&Md5::digest(&bytes))),
        ("content_sha1", in_hex(&sha1)),
        ("content_sha256", in_hex(&sha256)),
        ("content_sha512", in_hex(&sha512)),
        ("filename", Value::String(name)),
        ("id", in_hex(&sha1)),
    ]))
}
