//! One placeholder of a format string: `%[flags][width][.precision][[index]]letter`.

use crate::value::text::ByteSet;

const LETTERS: ByteSet = ByteSet::of(b"vtbdoxXeEfgGsq");

#[derive(Default)]
pub struct Verb<'a> {
    pub written: &'a str,
    pub letter: char,
    pub alternate: bool,
    pub pads_with_zeros: bool,
    pub aligns_left: bool,
    pub plus: bool,
    pub space: bool,
    pub width: usize,
    pub precision: Option<usize>,
    /// Counted from 1.
    pub index: Option<usize>,
}

impl<'a> Verb<'a> {
    /// Reads the verb whose `%` starts `text`. The error is the text up to and including the fault.
    pub fn parse(text: &'a str) -> Result<Self, &'a str> {
        match text.as_bytes().get(1) {
            Some(letter) if LETTERS.has(*letter) => {
                Ok(Self { written: &text[..2], letter: char::from(*letter), ..Self::default() })
            }
            _ => Self::parse_in_full(text),
        }
    }

    #[inline(never)]
    fn parse_in_full(text: &'a str) -> Result<Self, &'a str> {
        let (mut verb, mut rest) = (Self::default(), &text[1..]);
        loop {
            *match rest.as_bytes().first() {
                Some(b'#') => &mut verb.alternate,
                Some(b'0') => &mut verb.pads_with_zeros,
                Some(b'-') => &mut verb.aligns_left,
                Some(b'+') => &mut verb.plus,
                Some(b' ') => &mut verb.space,
                _ => break,
            } = true;
            rest = &rest[1..];
        }
        verb.width = take_count(&mut rest);
        if let Some(after) = rest.strip_prefix('.') {
            rest = after;
            verb.precision = Some(take_count(&mut rest));
        }
        let through_next =
            |rest: &str| &text[..text.len() - rest.len() + rest.chars().next().map_or(0, char::len_utf8)];
        if let Some(after) = rest.strip_prefix('[') {
            rest = after;
            if !rest.starts_with(|c| matches!(c, '1'..='9')) {
                return Err(through_next(rest));
            }
            verb.index = Some(take_count(&mut rest));
            rest = rest.strip_prefix(']').ok_or_else(|| through_next(rest))?;
        }
        verb.written = through_next(rest);
        verb.letter = rest.bytes().next().filter(|letter| LETTERS.has(*letter)).map(char::from).ok_or(verb.written)?;
        Ok(verb)
    }

    /// Whether it is only `%` and a letter.
    pub fn is_bare(&self) -> bool {
        self.written.len() == 2
    }

    pub fn sign(&self, is_negative: bool) -> &'static str {
        match (is_negative, self.plus, self.space) {
            (true, ..) => "-",
            (_, true, _) => "+",
            (_, _, true) => " ",
            _ => "",
        }
    }
}

fn take_count(rest: &mut &str) -> usize {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    digits.bytes().fold(0, |count: usize, digit| count.saturating_mul(10).saturating_add(usize::from(digit - b'0')))
}
