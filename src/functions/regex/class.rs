//! Sets of characters, held to Unicode 15.0 as in Terraform, though the library's tables are newer.

use std::sync::LazyLock;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};
use unicode_script::Script;

static ASSIGNED: LazyLock<ClassUnicode> = LazyLock::new(|| {
    let mut assigned = from_library("age=15.0").unwrap_or_else(ClassUnicode::empty);
    // Noncharacters have an age, yet count as unassigned.
    assigned.difference(&from_library("gc=Cn").unwrap_or_else(ClassUnicode::empty));
    assigned
});

/// The class given by pairs of first and last characters: `09af` is `[0-9a-f]`.
pub fn of(pairs: &str) -> ClassUnicode {
    let lasts = pairs.chars().skip(1).step_by(2);
    ClassUnicode::new(pairs.chars().step_by(2).zip(lasts).map(|(first, last)| ClassUnicodeRange::new(first, last)))
}

/// The characters from one code point to another, less any surrogates.
pub fn between(first: u32, last: u32) -> ClassUnicode {
    let (first, last) = (char::from_u32(first).unwrap_or('\u{e000}'), char::from_u32(last).unwrap_or('\u{d7ff}'));
    ClassUnicode::new((first <= last).then(|| ClassUnicodeRange::new(first, last)))
}

pub fn negated_if(is_negated: bool, mut characters: ClassUnicode) -> ClassUnicode {
    if is_negated {
        characters.negate();
    }
    characters
}

pub fn with_other_cases(mut characters: ClassUnicode) -> ClassUnicode {
    static FOLDABLE: LazyLock<ClassUnicode> = LazyLock::new(|| {
        let mut foldable = ASSIGNED.clone();
        // Old letters that only later versions pair with others.
        foldable.difference(&of("\u{1fd3}\u{1fd3}\u{1fe3}\u{1fe3}\u{fb05}\u{fb06}"));
        foldable
    });
    if characters.is_ascii() {
        characters.case_fold_simple();
        return characters;
    }
    let mut others = characters.clone();
    others.intersect(&FOLDABLE);
    others.case_fold_simple();
    others.intersect(&FOLDABLE);
    characters.union(&others);
    characters
}

/// `\d`, `\s` and `\w`, which are ASCII.
pub fn shorthand(letter: u8) -> Option<ClassUnicode> {
    match letter {
        b'd' => posix("digit"),
        b's' => Some(of("\t\n\x0c\r  ")),
        b'w' => posix("word"),
        _ => None,
    }
}

pub fn posix(name: &str) -> Option<ClassUnicode> {
    Some(of(match name {
        "alnum" => "09AZaz",
        "alpha" => "AZaz",
        "ascii" => "\0\x7f",
        "blank" => "\t\t  ",
        "cntrl" => "\0\x1f\x7f\x7f",
        "digit" => "09",
        "graph" => "!~",
        "lower" => "az",
        "print" => " ~",
        "punct" => "!/:@[`{~",
        "space" => "\t\r  ",
        "upper" => "AZ",
        "word" => "09AZ__az",
        "xdigit" => "09AFaf",
        _ => return None,
    }))
}

/// A general category, or a script with a name of one word. Case, spaces, `_` and `-` do not matter.
pub fn unicode(name: &str) -> Option<ClassUnicode> {
    let mut name = name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    // The library would skip a leading `is`.
    if name.starts_with("is") || !name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    name.get_mut(..1)?.make_ascii_uppercase();
    let mut characters = match name.as_str() {
        "Cs" | "Surrogate" => return Some(ClassUnicode::empty()),
        _ if Script::from_full_name(&name).is_some() => from_library(&format!("sc={name}"))?,
        _ => from_library(&format!("gc={name}"))?,
    };
    // The one character whose category has changed since.
    if matches!(name.as_str(), "Mn" | "Nonspacingmark" | "Mc" | "Spacingmark") {
        characters.symmetric_difference(&of("\u{1171e}\u{1171e}"));
    }
    let takes_unassigned = characters.ranges().last().is_some_and(|range| range.end() == char::MAX);
    if takes_unassigned {
        characters.union(&negated_if(true, ASSIGNED.clone()));
    } else {
        characters.intersect(&ASSIGNED);
    }
    Some(characters).filter(|characters| !characters.ranges().is_empty())
}

fn from_library(property: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(&format!("\\p{{{property}}}")).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(characters)) => Some(characters),
        // A class of one character comes as that character.
        HirKind::Literal(bytes) => Some(of(&std::str::from_utf8(&bytes.0).ok()?.repeat(2))),
        _ => None,
    }
}
