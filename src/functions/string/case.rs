//! Letter case as Terraform maps it: one code point to one, by the tables of Unicode 15.0.

use finl_unicode::categories::CharacterCategories;

pub fn lower(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.chars().map(to_lower).collect() }
}

pub fn upper(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_uppercase() } else { text.chars().map(to_upper).collect() }
}

pub fn title(text: &str) -> String {
    let ends_word = |c: char| if c.is_ascii() { !c.is_ascii_alphanumeric() && c != '_' } else { c.is_whitespace() };
    let before = std::iter::once(' ').chain(text.chars());
    text.chars().zip(before).map(|(c, before)| if ends_word(before) { to_title(c) } else { c }).collect()
}

fn to_lower(c: char) -> char {
    if c == 'İ' { 'i' } else { one_to_one(c, c.to_lowercase()) }
}

fn to_upper(c: char) -> char {
    // The full mapping spells out the iota under a Greek letter; the simple one keeps it underneath.
    let distance = match c {
        'ᾀ'..='ᾇ' | 'ᾐ'..='ᾗ' | 'ᾠ'..='ᾧ' => 8,
        'ᾳ' | 'ῃ' | 'ῳ' => 9,
        _ => return one_to_one(c, c.to_uppercase()),
    };
    char::from_u32(u32::from(c) + distance).unwrap_or(c)
}

fn to_title(c: char) -> char {
    match c {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        // Georgian has capitals, but never begins a word with one.
        'ა'..='ჿ' => c,
        _ => to_upper(c),
    }
}

/// The standard library's mapping, unless it gives several letters or involves a newer one.
fn one_to_one(c: char, mut mapped: impl Iterator<Item = char>) -> char {
    match (mapped.next(), mapped.next()) {
        (Some(other), None) if !c.is_unassigned() && !other.is_unassigned() => other,
        _ => c,
    }
}
