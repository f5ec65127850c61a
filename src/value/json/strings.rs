//! JSON's quoted strings, as Terraform reads them.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

/// The string that starts the text, if it is ASCII with no escape, and what follows it. It looks at eight bytes at a
/// time, and so leaves a string that ends in the text's last few to [`unescaped`].
#[inline(always)]
pub fn split_plain(text: &str) -> Option<(&str, &str)> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let opened = text.strip_prefix('"')?;
    let length = opened.as_bytes().as_chunks().0.iter().enumerate().find_map(|(at, bytes)| {
        let word = u64::from_le_bytes(*bytes);
        // In ASCII, only the byte that is sought becomes zero, and taking one from that sets its high bit.
        let where_is = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
        let stops = (word | where_is(b'"') | where_is(b'\\')) & (ONES << 7);
        (stops != 0).then(|| 8 * at + stops.trailing_zeros() as usize / 8)
    })?;
    let (plain, rest) = opened.split_at_checked(length)?;
    Some((plain, rest.strip_prefix('"')?))
}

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
