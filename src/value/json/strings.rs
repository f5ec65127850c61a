//! JSON's quoted strings, as Terraform reads them.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

/// The string that starts the text, and how many bytes it takes there.
pub fn unescaped(text: &str) -> serde_json::Result<(String, usize)> {
    let token = <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(text))?.get();
    Ok((serde_json::from_str(&without_lone_surrogates(token))?, token.len()))
}

/// Terraform reads half a surrogate pair as U+FFFD, where `serde_json` refuses it.
pub fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut next) = (Cow::Borrowed(text), 0);
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit_at(at) {
            Some(0xd800..0xdc00) if matches!(unit_at(at + 6), Some(0xdc00..0xe000)) => next = at + 12,
            Some(0xd800..0xe000) => mended.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    mended
}
