//! Matches one file name against one part of a `fileset` pattern.
//!
//! No glob library reads patterns as Terraform does. Here braces do not nest, `[!a]` does not negate, and
//! a mistake counts only if a name reaches it with no `*` before it.

use crate::limits::{self, Limit};

pub enum Failure {
    Malformed(&'static str),
    Limit(Limit),
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

pub fn is_literal(pattern: &str) -> bool {
    !pattern.contains(['*', '?', '[', '{', '\\'])
}

pub fn matches(pattern: &str, name: &str) -> Result<bool, Failure> {
    matches_at_depth(pattern, name, 0)
}

fn matches_at_depth(pattern: &str, name: &str, depth: usize) -> Result<bool, Failure> {
    limits::check_depth(depth).and(limits::spend(1))?;
    let mut pattern = pattern.chars();
    for (at, found) in name.char_indices() {
        let fits = match pattern.next() {
            None => false,
            Some('*') => return matches_some_tail(pattern.as_str(), &name[at..], depth + 1),
            Some('{') => return matches_some_choice(pattern.as_str(), &name[at..], depth + 1),
            Some('[') => {
                let (class, rest) = split_once(pattern.as_str(), ']').ok_or(Failure::Malformed("a `[` has no `]`"))?;
                pattern = rest.chars();
                is_in_class(class, found)?
            }
            Some('?') => true,
            Some('\\') => pattern.next().ok_or(Failure::Malformed("a `\\` has nothing to escape"))? == found,
            Some(wanted) => wanted == found,
        };
        if !fits {
            return Ok(false);
        }
    }
    Ok(matches!(pattern.as_str(), "" | "*" | "**"))
}

fn matches_some_tail(pattern: &str, name: &str, depth: usize) -> Result<bool, Failure> {
    for (at, _) in name.char_indices().filter(|_| !pattern.is_empty()) {
        match matches_at_depth(pattern, &name[at..], depth) {
            Ok(false) | Err(Failure::Malformed(_)) => {}
            decided => return decided,
        }
    }
    Ok(pattern.is_empty())
}

/// The pattern starts just inside a `{`.
fn matches_some_choice(pattern: &str, name: &str, depth: usize) -> Result<bool, Failure> {
    let unclosed = Failure::Malformed("a `{` has no `}` before the next `/` or the end");
    let (choices, rest) = split_once(pattern, '}').ok_or(unclosed)?;
    for choice in split(choices, ',') {
        limits::spend(rest.len() >> 4)?;
        if matches_at_depth(&[choice, rest].concat(), name, depth)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_in_class(class: &str, found: char) -> Result<bool, Failure> {
    if class.is_empty() {
        return Err(Failure::Malformed("`[]` holds no characters"));
    }
    let mut members = class.strip_prefix('^').unwrap_or(class).chars().peekable();
    let mut is_member = false;
    while members.peek().is_some() {
        let first = class_member(&mut members)?;
        let last = if members.next_if_eq(&'-').is_some() { class_member(&mut members)? } else { first };
        is_member |= (first..=last).contains(&found);
    }
    Ok(is_member != class.starts_with('^'))
}

fn class_member(members: &mut impl Iterator<Item = char>) -> Result<char, Failure> {
    let member = match members.next() {
        Some('\\') => members.next(),
        other => other.filter(|c| *c != '-'),
    };
    member.ok_or(Failure::Malformed("a `-` in `[ ]` needs a character on each side, or a `\\` before it"))
}

/// The pieces between the separators that have no backslash before them.
pub fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let halves = split_once(text, separator);
        rest = halves.map(|(_, after)| after);
        Some(halves.map_or(text, |(before, _)| before))
    })
}

fn split_once(text: &str, separator: char) -> Option<(&str, &str)> {
    let (at, _) = text.match_indices(separator).find(|(at, _)| !text[..*at].ends_with('\\'))?;
    Some((&text[..at], &text[at + 1..]))
}
