//! How text looks on a terminal: colours, and escapes in place of control characters.
//!
//! Only green, magenta, cyan and red are used. Yellow is lost on a light background, and blue on a dark one.

use std::borrow::Cow;
use std::fmt::Write;
use std::io::IsTerminal;

use owo_colors::{OwoColorize, Style};
use unicode_width::UnicodeWidthStr;

use super::screen::{is_dumb_terminal, screen_size};
use crate::diagnostic::Diagnostic;
use crate::highlight::{Role, answer_pieces, roles};
pub use crate::highlight::{commands_terminal, escaped};
use crate::session::Answer;
use crate::syntax::{Piece, Token, pieces};

pub const FAINT: Style = Style::new().dimmed();
pub const STRONG: Style = Style::new().bold();
pub const NARRATION: Style = Style::new().cyan();
pub const ADDED: Style = Style::new().green();
pub const REMOVED: Style = Style::new().red();
const TEXT: Style = Style::new().green();
const CONSTANT: Style = Style::new().magenta();
const CALLED: Style = Style::new().cyan();
const PLACEHOLDER: Style = Style::new().magenta().italic();
const MATCHED: Style = Style::new().bold().underline();
const UNMATCHED: Style = Style::new().red().bold();

/// Longer answers are not worth the time and memory that colouring them takes.
const LONGEST_COLOURED: usize = 1 << 20;

/// What a stream can be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// A file or a pipe, which gets every byte as it is.
    Exact,
    Escaped,
    Coloured,
}

impl Look {
    pub fn of(stream: &impl IsTerminal, allows_colour: bool) -> Self {
        if stream.is_terminal() { Self::of_terminal(allows_colour) } else { Self::Exact }
    }

    pub fn of_terminal(allows_colour: bool) -> Self {
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        if allows_colour && !is_refused && !is_dumb_terminal() { Self::Coloured } else { Self::Escaped }
    }

    pub fn prose(self, text: &str) -> Cow<'_, str> {
        if self == Self::Exact { text.into() } else { escaped(text) }
    }

    pub fn styled(self, text: &str, style: Style) -> String {
        let text = self.prose(text);
        if self == Self::Coloured && !text.is_empty() { text.style(style).to_string() } else { text.into_owned() }
    }

    pub fn entry(self, text: &str) -> String {
        let text = self.prose(text);
        if self == Self::Coloured { coloured_entry(&text, None) } else { text.into_owned() }
    }

    pub fn answer(self, answer: &Answer) -> Cow<'_, str> {
        let text = self.prose(&answer.text);
        if self != Self::Coloured || !answer.is_code || text.len() > LONGEST_COLOURED {
            return text;
        }
        painted(&text, &answer_pieces(&text), |_| None).into()
    }

    pub fn diagnostic(self, diagnostic: &Diagnostic) -> String {
        let report = self.report(diagnostic);
        let shows_code = std::env::var_os("TFSH_ERROR_CODES").is_some_and(|value| !value.is_empty());
        if shows_code { report.replacen(": ", &format!("[{}]: ", diagnostic.code()), 1) } else { report }
    }

    fn report(self, diagnostic: &Diagnostic) -> String {
        if self == Self::Exact {
            return diagnostic.to_string();
        }
        let columns = screen_size().0;
        let room = columns.saturating_sub("   = note: ".len());
        let diagnostic = diagnostic.clone().reworded(|text| folded(&escaped(text), room));
        let plain = diagnostic.render(false, columns);
        match self.prose(&plain) {
            // Once rendered, control characters in a label or a file's name could not be told from the colours.
            Cow::Borrowed(_) if self == Self::Coloured => diagnostic.render(true, columns),
            text => text.into_owned(),
        }
    }
}

/// Breaks lines between words, where the terminal would break them within one. Code in backticks stays whole.
fn folded(text: &str, room: usize) -> String {
    let mut is_code = false;
    let words = text.split_inclusive(|c| {
        is_code ^= c == '`';
        c == '\n' || (c == ' ' && !is_code)
    });
    let (mut out, mut column) = (String::new(), 0);
    for word in words {
        if column + word.trim_end().width() > room && out.ends_with(' ') {
            out.replace_range(out.len() - 1.., "\n");
            column = 0;
        }
        out.push_str(word);
        column = if word.ends_with('\n') { 0 } else { column + word.width() };
    }
    out
}

/// An entry in colour. With a cursor, the bracket at it or just before it is shown with its partner.
pub fn coloured_entry(text: &str, cursor: Option<usize>) -> String {
    let pieces = pieces(text);
    let (mut open, mut pairs, mut strays) = (Vec::new(), Vec::new(), foldhash::HashSet::default());
    for (at, piece) in pieces.iter().enumerate() {
        let fits = |opener: &mut usize| {
            matches!(
                (text.as_bytes()[pieces[*opener].end - 1], &text[piece.range()]),
                (b'(', ")") | (b'[', "]") | (b'{', "}")
            )
        };
        match piece.token {
            Token::Open => open.push(at),
            Token::Close if let Some(opener) = open.pop_if(fits) => pairs.push([opener, at]),
            Token::Close => drop(strays.insert(at)),
            _ => {}
        }
    }
    let pair_at = |byte: usize| pairs.iter().find(|pair| pair.iter().any(|&at| pieces[at].range().contains(&byte)));
    let pair = cursor.and_then(|cursor| pair_at(cursor).or_else(|| pair_at(cursor.checked_sub(1)?)));
    painted(text, &pieces, |at| match text[pieces[at].range()].starts_with(':') {
        _ if strays.contains(&at) => Some(UNMATCHED),
        _ if pair.is_some_and(|pair| pair.contains(&at)) => Some(MATCHED),
        is_colon => ((at == 0 && is_colon) || (at == 1 && text.starts_with(':'))).then_some(STRONG),
    })
}

/// `special` may choose the style of the piece at a position.
fn painted(text: &str, pieces: &[Piece], special: impl Fn(usize) -> Option<Style>) -> String {
    let mut out = String::with_capacity(2 * text.len());
    for (at, range, role) in roles(text, pieces) {
        let style = special(at).filter(|_| role != Some(Role::Placeholder)).or(role.map(style_of));
        // A colour ends with its line, so that each line can be shown by itself.
        let (stretch, line_end) = text[range.clone()].split_at(text[range].trim_end_matches('\n').len());
        let _ = match style.filter(|_| !stretch.is_empty()) {
            Some(style) => write!(out, "{}{line_end}", stretch.style(style)),
            None => write!(out, "{stretch}{line_end}"),
        };
    }
    out
}

fn style_of(role: Role) -> Style {
    match role {
        Role::Text => TEXT,
        Role::Constant => CONSTANT,
        Role::Comment => FAINT,
        Role::Called => CALLED,
        Role::Keyword => STRONG,
        Role::Placeholder => PLACEHOLDER,
    }
}
