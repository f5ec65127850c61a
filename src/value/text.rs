//! Unicode as Terraform sees it: normal form, graphemes, identifiers and quoting.

use std::fmt::Write;
use std::ops::RangeInclusive;

use finl_unicode::categories::CharacterCategories;
use finl_unicode::grapheme_clusters::Graphemes;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A string that is stored inline when short and shared when long.
pub type Text = ecow::EcoString;

/// Every string, key and attribute name is kept in NFC.
#[inline]
pub fn normalized(text: impl AsRef<str> + Into<Text>) -> Text {
    if text.as_ref().is_ascii() { text.into() } else { composed(text.into()) }
}

#[inline(never)]
fn composed(text: Text) -> Text {
    if is_nfc(&text) { text } else { text.nfc().collect() }
}

/// Bytes in a table, which tells a member from the rest with no branch.
pub struct ByteSet([bool; 256]);

impl ByteSet {
    pub const fn of(bytes: &[u8]) -> Self {
        match bytes {
            [] => Self([false; 256]),
            [byte, rest @ ..] => Self::of(rest).and(*byte..=*byte),
        }
    }

    pub const fn and(mut self, bytes: RangeInclusive<u8>) -> Self {
        let mut byte = *bytes.start() as usize;
        while byte <= *bytes.end() as usize {
            (self.0[byte], byte) = (true, byte + 1);
        }
        self
    }

    #[inline(always)]
    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// How many bytes at the start of the text are in the set.
    #[inline(always)]
    pub fn run_in(&self, text: &str) -> usize {
        text.bytes().position(|byte| !self.has(byte)).unwrap_or(text.len())
    }

    /// How many bytes at the start of the text are not.
    #[inline(always)]
    pub fn gap_in(&self, text: &str) -> usize {
        text.bytes().position(|byte| self.has(byte)).unwrap_or(text.len())
    }
}

/// What `length` counts.
pub fn graphemes(text: &str) -> impl Iterator<Item = &str> {
    Graphemes::new(text)
}

pub fn starts_identifier(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

pub fn continues_identifier(c: char) -> bool {
    c == '-' || unicode_ident::is_xid_continue(c)
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(starts_identifier) && text.chars().all(continues_identifier)
}

pub fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    c.is_letter() || c.is_mark() || c.is_number() || c.is_punctuation() || c.is_symbol()
}

/// Appends the text in quotes, with the escapes of the console's answers, which are Go's.
pub fn push_quoted(out: &mut String, text: &str) {
    const SPECIAL: ByteSet = ByteSet::of(b"\"\\").and(0..=0x1f).and(0x7f..=0xff);
    out.reserve(text.len() + 2);
    out.push('"');
    let plain = SPECIAL.gap_in(text);
    out.push_str(&text[..plain]);
    for c in text[plain..].chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            _ if is_printable(c) => out.push(c),
            _ => push_escape(out, c),
        }
    }
    out.push('"');
}

pub fn push_escape(out: &mut String, c: char) {
    let _ = match u32::from(c) {
        code @ 7..=13 => write!(out, "\\{}", char::from(b"abtnvfr"[code as usize - 7])),
        code @ ..0x80 => write!(out, "\\x{code:02x}"),
        code @ ..0x1_0000 => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08x}"),
    };
}

pub fn quoted(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    push_quoted(&mut out, text);
    out
}

/// The text in quotes for a message, cut short if it is long.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => quoted(&format!("{}…", &text[..end])),
        None => quoted(text),
    }
}

/// The text as a quoted HCL string that reads back as the same text.
pub fn quote_hcl(text: &str) -> String {
    let mut out = String::from('"');
    for (at, c) in text.char_indices() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '$' | '%' if text[at + 1..].starts_with('{') => out.extend([c, c]),
            _ if is_printable(c) => out.push(c),
            '\n' | '\r' | '\t' | '\u{80}'.. => push_escape(&mut out, c),
            _ => out.push_str(&format!("\\u{:04x}", u32::from(c))),
        }
    }
    out + "\""
}
