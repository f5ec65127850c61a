//! Small random edits to a text.

use std::ops::Range;

use fastrand::Rng;

use super::Corpus;

/// Pieces of syntax, between spaces.
const SYMBOLS: &str = r#"( ) [ ] { } " ${ %{ ~} $${ \ \u \U \x \p{ \Q (? (?P< [: [^ % %[ $ * ** . .* [*] ... , : :: ? = => == - + ! # // /* */ ' & | ^ / e E T Z"#;
const CHARACTERS: &[&str] = &[
    "\n",
    "\r\n",
    "\r",
    "\t",
    " ",
    "\0",
    "\x1b",
    "\u{85}",
    "\u{a0}",
    "\u{feff}",
    "\u{2028}",
    "\u{301}",
    "é",
    "ß",
    "İ",
    "界",
    "👩‍👧",
    "\u{10ffff}",
    "<<E\n",
    "<<-E\n",
    "\nE\n",
    "%{ for x in [1] }",
    "%{ if true }",
    "%{ else }",
    "%{ endif }",
];
/// Values at the edges of ranges and types, between spaces.
const OPERANDS: &str = r#"0 -0 1 -1 0.5 32 33 128 129 255 2147483648 4294967296 9223372036854775807 -9223372036854775808 18446744073709551616 79228162514264337593543950335 1e28 1e-28 1e308 1e400 1e-400 (1/0) (-1/0) null true "" "é" [] {} [null] [[]] {a=null} toset([]) tomap({}) tolist(null) tostring(null) sensitive(1) [sensitive("a")] sensitive(null) any optional(any,1) list set(any)"#;

pub fn mutate(text: &str, corpus: &Corpus, rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.choice([1, 1, 1, 1, 1, 1, 2, 2, 3, 6]).unwrap() {
        let (stretch, word) = (some_stretch(&text, rng), some_word(&text, rng));
        let point = stretch.start..stretch.start;
        let other = &corpus.some_case(rng).input;
        let (range, replacement) = match rng.u8(..12) {
            0 => (stretch, String::new()),
            1 => (point, text[stretch].repeat(rng.usize(1..5))),
            2 => (stretch.start..text.len(), String::new()),
            3 | 4 => (point, one_of(SYMBOLS, rng)),
            5 => (point, rng.choice(CHARACTERS).unwrap().to_string()),
            6 => (stretch, other[some_stretch(other, rng)].to_owned()),
            7 => (word, other[some_word(other, rng)].to_owned()),
            8 => (word, text[some_word(&text, rng)].to_owned()),
            9 => (word, format!("({other})")),
            _ => (word, some_operand(rng)),
        };
        text.replace_range(range, &replacement);
    }
    text
}

pub fn some_operand(rng: &mut Rng) -> String {
    one_of(OPERANDS, rng)
}

fn one_of(words: &str, rng: &mut Rng) -> String {
    rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap().to_owned()
}

fn some_stretch(text: &str, rng: &mut Rng) -> Range<usize> {
    let start = text.floor_char_boundary(rng.usize(..=text.len()));
    start..text.ceil_char_boundary(text.len().min(start + rng.usize(1..12)))
}

/// A name or a number, with its quotes if it is a whole string.
fn some_word(text: &str, rng: &mut Rng) -> Range<usize> {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let at = some_stretch(text, rng).start;
    let at = text[at..].find(is_part).map_or(at, |offset| at + offset);
    let (before, after) = (text[..at].trim_end_matches(is_part), text[at..].trim_start_matches(is_part));
    let quotes = usize::from(before.ends_with('"') && after.starts_with('"') && rng.bool());
    before.len() - quotes..text.len() - after.len() + quotes
}
