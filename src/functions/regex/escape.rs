//! The parts of a pattern that stand for one character: escapes and brackets.

use regex_syntax::hir::ClassUnicode;

use super::class;
use super::syntax::{Fault, Parser};
use crate::value::text::excerpt;

impl Parser<'_> {
    pub fn folded(&self, characters: ClassUnicode) -> ClassUnicode {
        if self.flags.ignores_case { class::with_other_cases(characters) } else { characters }
    }

    /// Reads what follows a `[`.
    pub fn bracketed(&mut self) -> Result<ClassUnicode, Fault> {
        let (is_negated, mut ranges) = (self.eat("^"), Vec::new());
        // Without this, each `[:` would search the rest of the pattern in vain.
        let mut may_have_names = true;
        loop {
            let is_posix = may_have_names && self.rest.starts_with("[:");
            let named = if is_posix { self.posix_class()? } else { self.escaped_class()? };
            may_have_names &= !is_posix || named.is_some();
            let member = named.map_or_else(|| self.range(), Ok)?;
            ranges.extend_from_slice(member.ranges());
            if self.eat("]") {
                return Ok(class::negated_if(is_negated, ClassUnicode::new(ranges)));
            }
        }
    }

    fn range(&mut self) -> Result<ClassUnicode, Fault> {
        let start = self.rest;
        let first = self.code_point()?;
        let last = if !self.rest.starts_with("-]") && self.eat("-") { self.code_point()? } else { first };
        if last < first {
            let written = excerpt(&start[..start.len() - self.rest.len()]);
            return Err(Fault::new(format!("the range {written} runs backward")));
        }
        Ok(self.folded(class::between(first, last)))
    }

    /// Reads `[:alpha:]`. With no `:]` to come, the bracket is plain text.
    fn posix_class(&mut self) -> Result<Option<ClassUnicode>, Fault> {
        let Some((name, after)) = self.rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]")) else {
            return Ok(None);
        };
        self.rest = after;
        self.named(name, false, class::posix).map(Some)
    }

    /// Reads `\d`, `\pL`, `\p{Greek}` or the like, if that is next.
    pub fn escaped_class(&mut self) -> Result<Option<ClassUnicode>, Fault> {
        let &[b'\\', letter, ..] = self.rest.as_bytes() else { return Ok(None) };
        let is_negated = letter.is_ascii_uppercase();
        if let Some(characters) = class::shorthand(letter.to_ascii_lowercase()) {
            self.rest = &self.rest[2..];
            return Ok(Some(class::negated_if(is_negated, self.folded(characters))));
        }
        if !self.eat("\\p") && !self.eat("\\P") {
            return Ok(None);
        }
        let name = if self.eat("{") { self.until("}").map(str::to_owned) } else { self.next_char().map(String::from) };
        let name = name.ok_or_else(|| Fault::new("`\\p` needs one letter, or a name in braces"))?;
        self.named(&name, is_negated, class::unicode).map(Some)
    }

    fn named(
        &self,
        name: &str,
        is_negated: bool,
        find: fn(&str) -> Option<ClassUnicode>,
    ) -> Result<ClassUnicode, Fault> {
        let (name, is_negated) = name.strip_prefix('^').map_or((name, is_negated), |name| (name, !is_negated));
        let found = find(name).ok_or_else(|| Fault::new(format!("no character class is called {}", excerpt(name))))?;
        Ok(class::negated_if(is_negated, self.folded(found)))
    }

    /// Reads one character, plain or escaped. An escape may name a surrogate, which is no `char`.
    pub fn code_point(&mut self) -> Result<u32, Fault> {
        let c = self.next_char().ok_or_else(|| Fault::new("a `[` is never closed"))?;
        if c != '\\' {
            return Ok(c.into());
        }
        let octal = &self.rest[..self.rest.bytes().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count()];
        if let Ok(code) = u32::from_str_radix(octal, 8)
            && (octal == "0" || octal.len() > 1)
        {
            self.eat(octal);
            return Ok(code);
        }
        match self.next_char().ok_or_else(|| Fault::new("it ends with a lone backslash"))? {
            'x' => {
                self.hexadecimal().ok_or_else(|| Fault::new("`\\x` needs two hex digits, or a code point in braces"))
            }
            'a' => Ok(0x07),
            't' => Ok(0x09),
            'n' => Ok(0x0a),
            'v' => Ok(0x0b),
            'f' => Ok(0x0c),
            'r' => Ok(0x0d),
            c @ '1'..='9' => Err(Fault::new(format!("back references such as `\\{c}` are not supported"))),
            c if c.is_ascii() && !c.is_ascii_alphanumeric() => Ok(c.into()),
            c => Err(Fault::new(format!("`\\{}` is not an escape that can stand here", c.escape_debug()))),
        }
    }

    fn hexadecimal(&mut self) -> Option<u32> {
        let digits =
            if self.eat("{") { self.until("}")? } else { self.rest.get(..2).filter(|digits| self.eat(digits))? };
        u32::from_str_radix(digits, 16).ok().filter(|&code| code <= char::MAX.into() && !digits.starts_with('+'))
    }
}
