//! Rewrites one of OpenTofu's `fileset` patterns as patterns with no braces, which [`super::glob`] reads alike.
//!
//! In OpenTofu braces nest and may hold slashes, `[!a]` negates, and any mistake is an error.

use std::iter::Peekable;
use std::str::Chars;

use super::glob::Failure;
use crate::limits;

pub fn expanded(pattern: &str) -> Result<Vec<String>, Failure> {
    let mut rest = pattern.chars().peekable();
    let mut patterns = sequence(&mut rest, 0)?;
    for pattern in &mut patterns {
        let mut parts: Vec<&str> = pattern.split('/').collect();
        parts.dedup_by(|a, b| *a == "**" && *b == "**");
        *pattern = parts.join("/");
    }
    Ok(patterns)
}

/// Reads to the end or, inside braces, up to the next `,` or `}`.
fn sequence(rest: &mut Peekable<Chars>, depth: usize) -> Result<Vec<String>, Failure> {
    limits::check_depth(depth)?;
    let mut patterns = vec![String::new()];
    while let Some(next) = rest.next_if(|next| depth == 0 || !matches!(next, ',' | '}')) {
        let endings = match next {
            '{' => choices(rest, depth + 1)?,
            '}' => return Err(Failure::Malformed("a `}` has no `{`")),
            '[' => vec![class(rest)?],
            '\\' => vec![escaped(rest)?],
            other => vec![other.to_string()],
        };
        limits::spend(patterns.len() * endings.len() * (1 + patterns[0].len() / 64))?;
        patterns = patterns.iter().flat_map(|start| endings.iter().map(move |end| format!("{start}{end}"))).collect();
    }
    Ok(patterns)
}

fn choices(rest: &mut Peekable<Chars>, depth: usize) -> Result<Vec<String>, Failure> {
    let mut choices = Vec::new();
    loop {
        choices.extend(sequence(rest, depth)?);
        if rest.next().ok_or(Failure::Malformed("a `{` has no `}`"))? == '}' {
            return Ok(choices);
        }
    }
}

fn class(rest: &mut Peekable<Chars>) -> Result<String, Failure> {
    let mut members = String::new();
    let negation = rest.next_if(|next| matches!(next, '!' | '^')).map_or("", |_| "^");
    loop {
        match rest.next().ok_or(Failure::Malformed("a `[` has no `]`"))? {
            ']' if members.is_empty() => return Err(Failure::Malformed("`[]` holds no characters")),
            ']' => return Ok(format!("[{negation}{members}]")),
            '-' if members.is_empty() || rest.peek() == Some(&']') => members.push_str("\\-"),
            '\\' => members.push_str(&escaped(rest)?),
            other => members.push(other),
        }
    }
}

fn escaped(rest: &mut Peekable<Chars>) -> Result<String, Failure> {
    rest.next().map(|next| format!("\\{next}")).ok_or(Failure::Malformed("a `\\` has nothing to escape"))
}
