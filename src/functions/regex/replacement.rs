//! The replacement text of `replace`, in which `$1`, `$name` and `${name}` stand for groups.

use finl_unicode::categories::CharacterCategories;

use super::pattern::Pattern;
use crate::limits::{self, Limit};

enum Part<'a> {
    Text(&'a str),
    /// The first of these groups that took part in the match, if any did.
    Group(Vec<usize>),
}

pub fn replace_all(pattern: &Pattern, text: &str, replacement: &str) -> Result<String, Limit> {
    let parts = parts(pattern, replacement);
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for found in pattern.matches(text) {
        let Some(whole) = found.get_match() else { break };
        limits::check_cancellation()?;
        out.push_str(&text[copied..whole.start()]);
        copied = whole.end();
        for part in &parts {
            let piece = match part {
                Part::Text(piece) => *piece,
                Part::Group(numbers) => numbers.iter().find_map(|&n| found.get_group(n)).map_or("", |span| &text[span]),
            };
            limits::check_text(out.len() + piece.len())?;
            out.push_str(piece);
        }
    }
    limits::check_text(out.len() + text.len() - copied)?;
    Ok(out + &text[copied..])
}

fn parts<'a>(pattern: &Pattern, mut rest: &'a str) -> Vec<Part<'a>> {
    let mut parts = Vec::new();
    while let Some((before, after)) = rest.split_once('$') {
        let (part, after) = match reference(after) {
            Some((name, after)) => (Part::Group(groups_called(pattern, name)), after),
            None => (Part::Text("$"), after.strip_prefix('$').unwrap_or(after)),
        };
        parts.extend([Part::Text(before), part]);
        rest = after;
    }
    parts.push(Part::Text(rest));
    parts
}

/// The name after a `$`, and the text after the name.
fn reference(text: &str) -> Option<(&str, &str)> {
    let (inner, closer) = text.strip_prefix('{').map_or((text, ""), |inner| (inner, "}"));
    let after = inner.trim_start_matches(|c: char| c == '_' || c.is_letter() || c.is_number_decimal());
    let name = &inner[..inner.len() - after.len()];
    after.strip_prefix(closer).filter(|_| !name.is_empty()).map(|after| (name, after))
}

fn groups_called(pattern: &Pattern, name: &str) -> Vec<usize> {
    const LONGEST_NUMBER: usize = 9;
    match name.parse() {
        Ok(number) if name == "0" || (!name.starts_with('0') && name.len() <= LONGEST_NUMBER) => vec![number],
        _ => (1..).zip(&pattern.groups).filter(|(_, own)| own.as_deref() == Some(name)).map(|(n, _)| n).collect(),
    }
}
