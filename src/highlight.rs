//! Text on its way to a reader: the role by which each stretch is coloured, and escapes for control characters.

use std::borrow::Cow;
use std::ops::Range;

use crate::syntax::{Piece, Token, pieces};
use crate::value::text::push_escape;

const PLACEHOLDERS: [&str; 3] = ["(known after apply)", "(sensitive value)", "(ephemeral value)"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Text,
    Constant,
    Comment,
    /// A function or a type.
    Called,
    Keyword,
    /// What an answer has in place of a value that it cannot show.
    Placeholder,
}

/// In an answer `${` opens nothing, and a comma may follow a heredoc's end.
pub fn answer_pieces(text: &str) -> Vec<Piece> {
    // The lengths stay the same.
    pieces(&text.replace("${", "$ ").replace("%{", "% ").replace("EOT,\n", "EOT \n"))
}

/// Stretches that cover the text, each with the position of its first piece.
pub fn roles(text: &str, pieces: &[Piece]) -> impl Iterator<Item = (usize, Range<usize>, Option<Role>)> {
    let mut done = 0;
    pieces.iter().enumerate().filter_map(move |(at, piece)| {
        if piece.start < done {
            return None;
        }
        let placeholder = PLACEHOLDERS.iter().find(|placeholder| text[piece.start..].starts_with(**placeholder));
        let (end, role) = match placeholder.filter(|_| piece.token == Token::Open) {
            Some(placeholder) => (piece.start + placeholder.len(), Some(Role::Placeholder)),
            None => (piece.end, role_of(piece, text)),
        };
        done = end;
        Some((at, piece.start..end, role))
    })
}

fn role_of(piece: &Piece, text: &str) -> Option<Role> {
    let (before, after) = (&text[..piece.start], &text[piece.end..]);
    let is_key = || after.trim_start_matches(' ').strip_prefix('=').is_some_and(|rest| !rest.starts_with(['=', '>']));
    let is_header =
        || (before.is_empty() || before.ends_with('\n')) && (after.starts_with(" \"") || after.starts_with(" {"));
    match (piece.token, &text[piece.range()]) {
        (Token::Text, _) => Some(Role::Text),
        (Token::Number, _) => Some(Role::Constant),
        (Token::Comment, _) => Some(Role::Comment),
        (Token::Name, _) if after.starts_with('(') || after.starts_with("::") => Some(Role::Called),
        (Token::Name, "string" | "number" | "bool" | "any") if !before.ends_with('.') => Some(Role::Called),
        (Token::Name, _) if before.ends_with('.') || is_key() => None,
        (Token::Name, "true" | "false" | "null") => Some(Role::Constant),
        (Token::Name, "for" | "in" | "if" | "else" | "endif" | "endfor") => Some(Role::Keyword),
        (Token::Name, "variable" | "locals" | "resource" | "data" | "module" | "output") => {
            after.starts_with(' ').then_some(Role::Keyword)
        }
        (Token::Name, _) if is_header() => Some(Role::Keyword),
        _ => None,
    }
}

/// Whether a character could move the cursor, reorder the line or otherwise command the terminal.
pub fn commands_terminal(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with an escape for each character that commands the terminal.
pub fn escaped(text: &str) -> Cow<'_, str> {
    if !text.contains(commands_terminal) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| if commands_terminal(c) { push_escape(&mut out, c) } else { out.push(c) });
    out.into()
}
