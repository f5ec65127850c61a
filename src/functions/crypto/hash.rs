//! Hashes of strings and of files.

use md5::Md5;
use sha1::Sha1;
use sha2::digest::Output;
use sha2::{Digest, Sha256, Sha512};

use crate::eval::function::{Call, Function, Outcome, Parameter, Shape, string};
use crate::functions::encoding::base64;
use crate::functions::file::read;
use crate::value::Value;

const TEXT: &[Parameter] = &[string("text")];
const PATH: &[Parameter] = &[string("path")];

pub const FUNCTIONS: &[Function] = &[
    Function::new("base64sha256", TEXT, Shape::String, |call| base64::encode(&of_text::<Sha256>(call))).doc(
        "Gives the SHA-256 hash of a string, in base64.",
        r#"base64sha256("Hello")"#,
        r#""GF+NsyJx/iX1Yab8k4suJkMG7DBO2lGAB9F2SCY4GWk=""#,
    ),
    Function::new("base64sha512", TEXT, Shape::String, |call| base64::encode(&of_text::<Sha512>(call))).doc(
        "Gives the SHA-512 hash of a string, in base64.",
        r#"substr(base64sha512("Hello"), 0, 16)"#,
        r#""NhX4DJ0pPtdAJof5""#,
    ),
    Function::new("filebase64sha256", PATH, Shape::String, |call| base64::encode(&of_file::<Sha256>(call)?)).doc(
        "Gives the SHA-256 hash of a file's bytes, in base64.",
        r#"filebase64sha256("hello.txt")"#,
        r#""ZqBFtFIQLFnYQOwJfVnZRn4To/NPZJTlOf/TLBuzXxg=""#,
    ),
    Function::new("filebase64sha512", PATH, Shape::String, |call| base64::encode(&of_file::<Sha512>(call)?)).doc(
        "Gives the SHA-512 hash of a file's bytes, in base64.",
        r#"substr(filebase64sha512("hello.txt"), 0, 16)"#,
        r#""wrrSIjgRGUWCr00V""#,
    ),
    Function::new("filemd5", PATH, Shape::String, |call| hexadecimal(&of_file::<Md5>(call)?)).doc(
        "Gives the MD5 hash of a file's bytes, in hexadecimal.",
        r#"filemd5("hello.txt")"#,
        r#""09f7e02f1290be211da707a266f153b3""#,
    ),
    Function::new("filesha1", PATH, Shape::String, |call| hexadecimal(&of_file::<Sha1>(call)?)).doc(
        "Gives the SHA-1 hash of a file's bytes, in hexadecimal.",
        r#"filesha1("hello.txt")"#,
        r#""1d229271928d3f9e2bb0375bd6ce5db6c6d348d9""#,
    ),
    Function::new("filesha256", PATH, Shape::String, |call| hexadecimal(&of_file::<Sha256>(call)?)).doc(
        "Gives the SHA-256 hash of a file's bytes, in hexadecimal.",
        r#"filesha256("hello.txt")"#,
        r#""66a045b452102c59d840ec097d59d9467e13a3f34f6494e539ffd32c1bb35f18""#,
    ),
    Function::new("filesha512", PATH, Shape::String, |call| hexadecimal(&of_file::<Sha512>(call)?)).doc(
        "Gives the SHA-512 hash of a file's bytes, in hexadecimal.",
        r#"substr(filesha512("hello.txt"), 0, 16)"#,
        r#""c2bad22238111945""#,
    ),
    Function::new("md5", TEXT, Shape::String, |call| hexadecimal(&of_text::<Md5>(call))).doc(
        "Gives the MD5 hash of a string, in hexadecimal.",
        r#"md5("Hello")"#,
        r#""8b1a9953c4611296a827abf8c47804d7""#,
    ),
    Function::new("sha1", TEXT, Shape::String, |call| hexadecimal(&of_text::<Sha1>(call))).doc(
        "Gives the SHA-1 hash of a string, in hexadecimal.",
        r#"sha1("Hello")"#,
        r#""f7ff9e8b7bb2e09b70935a5d785e0cc5d9d0abf0""#,
    ),
    Function::new("sha256", TEXT, Shape::String, |call| hexadecimal(&of_text::<Sha256>(call))).doc(
        "Gives the SHA-256 hash of a string, in hexadecimal.",
        r#"sha256("Hello")"#,
        r#""185f8db32271fe25f561a6fc938b2e264306ec304eda518007d1764826381969""#,
    ),
    Function::new("sha512", TEXT, Shape::String, |call| hexadecimal(&of_text::<Sha512>(call))).doc(
        "Gives the SHA-512 hash of a string, in hexadecimal.",
        r#"substr(sha512("Hello"), 0, 16)"#,
        r#""3615f80c9d293ed7""#,
    ),
];

fn of_text<Hash: Digest>(call: &Call) -> Output<Hash> {
    Hash::digest(call.text(0))
}

fn of_file<Hash: Digest>(call: &Call) -> Outcome<Output<Hash>> {
    let mut hash = Hash::new();
    read::stream(call, |piece| {
        hash.update(piece);
        Ok(())
    })?;
    Ok(hash.finalize())
}

fn hexadecimal(bytes: &[u8]) -> Outcome {
    Ok(Value::string(hex::encode(bytes)))
}
