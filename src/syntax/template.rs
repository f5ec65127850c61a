//! The text of quoted strings, heredocs and template files, read into a flat row of pieces.

use std::borrow::Cow;

use nom::Parser as _;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{char, line_ending};
use nom::combinator::opt;

use super::Kind;
use super::directive::{Piece, PieceKind};
use super::parser::{Parsed, Parser, Stop, identifier, keyword, stop};
use crate::value::Value;
use crate::value::text::ByteSet;

const SPECIAL: ByteSet = ByteSet::of(b"$%\n");
const SPECIAL_IN_QUOTES: ByteSet = ByteSet::of(b"$%\n\r\"\\");

#[derive(Clone, Copy)]
enum Form<'s> {
    Quoted,
    Heredoc { marker: &'s str },
    Bare,
}

impl<'s> Parser<'s> {
    pub fn quoted(&self, opened: &'s str) -> Parsed<'s, Kind> {
        let (plain, rest) = opened[1..].split_at(SPECIAL_IN_QUOTES.gap_in(&opened[1..]));
        if let Some(rest) = rest.strip_prefix('"') {
            return Ok((rest, Kind::Literal(Value::string(plain))));
        }
        let (rest, pieces) = self.pieces(&opened[1..], Form::Quoted, opened)?;
        Ok((rest, self.assemble(pieces)?))
    }

    #[inline(never)]
    pub fn heredoc(&self, opened: &'s str) -> Parsed<'s, Kind> {
        let bad_start = |_: Stop| {
            let error = self.error(self.range(opened, &opened[2..]), "this is not the start of a heredoc");
            stop(error.hint("write `<<EOT` or `<<-EOT`, with nothing after it on the line"))
        };
        let (rest, (_, dash, marker, _)) =
            (tag("<<"), opt(char('-')), identifier, line_ending).parse_complete(opened).map_err(bad_start)?;
        let (rest, mut pieces) = self.pieces(rest, Form::Heredoc { marker }, opened)?;
        if dash.is_some() {
            remove_indent(&mut pieces);
        }
        Ok((rest, self.assemble(pieces)?))
    }

    pub fn bare_template(&self, input: &'s str) -> Parsed<'s, Kind> {
        let (rest, pieces) = self.pieces(input, Form::Bare, input)?;
        Ok((rest, self.assemble(pieces)?))
    }

    /// Outside quotes, each line's text is a piece of its own, since `~` strips only one piece.
    #[inline(never)]
    fn pieces(&self, mut input: &'s str, form: Form<'s>, opened: &'s str) -> Parsed<'s, Vec<Piece<'s>>> {
        let (mut pieces, mut starts_line, mut strips_next) = (Vec::<Piece>::with_capacity(4), true, false);
        loop {
            if let Some(rest) = self.template_end(input, form, starts_line, opened)? {
                return Ok((rest, pieces));
            }
            let (rest, kind) = if input.starts_with("${") || input.starts_with("%{") {
                if input[2..].starts_with('~')
                    && let Some(Piece { kind: PieceKind::Text(text), .. }) = pieces.last_mut()
                {
                    *text = text.trim_end().to_owned().into();
                }
                let (rest, (kind, strips)) = self.sequence(input)?;
                strips_next = strips;
                (rest, kind)
            } else {
                let (rest, text) = self.literal_text(input, form)?;
                let text = if std::mem::take(&mut strips_next) { text.trim_start().to_owned().into() } else { text };
                (rest, PieceKind::Text(text))
            };
            starts_line = input.as_bytes()[..input.len() - rest.len()].last() == Some(&b'\n');
            pieces.push(Piece { kind, range: self.range(input, rest) });
            input = rest;
        }
    }

    fn template_end(
        &self,
        input: &'s str,
        form: Form,
        starts_line: bool,
        opened: &str,
    ) -> Result<Option<&'s str>, Stop> {
        let unclosed = |summary: String| self.error(self.next_token(opened), summary);
        match form {
            Form::Bare => Ok(input.is_empty().then_some(input)),
            Form::Quoted if input.is_empty() || input.starts_with(['\r', '\n']) => {
                let error = unclosed("this string has no closing `\"` on its line".to_owned());
                Err(stop(error.hint("for text of several lines, use `\\n` or a heredoc")))
            }
            Form::Quoted => Ok(input.strip_prefix('"')),
            Form::Heredoc { marker } if input.is_empty() => {
                let error = unclosed(format!("this heredoc has no closing `{marker}`"));
                Err(stop(error.hint("the marker stands alone on its line, and a new line follows it")))
            }
            Form::Heredoc { marker } => {
                let line = starts_line.then(|| input.split_once('\n')).flatten().map(|(line, _)| line);
                Ok(line.filter(|line| line.trim() == marker).map(|line| &input[line.len()..]))
            }
        }
    }

    fn literal_text(&self, mut input: &'s str, form: Form) -> Parsed<'s, Cow<'s, str>> {
        let is_quoted = matches!(form, Form::Quoted);
        let mut text = Cow::Borrowed("");
        loop {
            let (plain, rest) = input.split_at(if is_quoted { &SPECIAL_IN_QUOTES } else { &SPECIAL }.gap_in(input));
            text += plain;
            input = match rest.as_bytes() {
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => {
                    text += &rest[1..3];
                    &rest[3..]
                }
                [b'$' | b'%', b'{', ..] => return Ok((rest, text)),
                [b'$' | b'%', ..] => {
                    text += &rest[..1];
                    &rest[1..]
                }
                [b'\\', ..] => {
                    let (rest, escaped) = self.escape(rest)?;
                    text.to_mut().push(escaped);
                    rest
                }
                [b'\n', ..] if !is_quoted => return Ok((&rest[1..], text + "\n")),
                _ => return Ok((rest, text)),
            };
        }
    }

    #[inline(never)]
    fn escape(&self, input: &'s str) -> Parsed<'s, char> {
        let after = &input[input.ceil_char_boundary(2.min(input.len()))..];
        let digits = match input[1..].chars().next() {
            Some('n') => return Ok((after, '\n')),
            Some('r') => return Ok((after, '\r')),
            Some('t') => return Ok((after, '\t')),
            Some(same @ ('"' | '\\')) => return Ok((after, same)),
            Some('u') => 4,
            Some('U') => 8,
            other => {
                let hint = match other {
                    Some('$' | '%') => "for a literal `${` or `%{`, write `$${` or `%%{`",
                    _ => r#"for a backslash, write `\\`; the other escapes are \n \r \t \" \uNNNN and \UNNNNNNNN"#,
                };
                return Err(stop(self.error(self.range(input, after), "this is not an escape").hint(hint)));
            }
        };
        let hex: Parsed<'s, &str> = take_while_m_n(digits, digits, |c: char| c.is_ascii_hexdigit())(after);
        let character =
            hex.ok().and_then(|(rest, hex)| Some((rest, u32::from_str_radix(hex, 16).ok()?.try_into().ok()?)));
        let summary = || format!("this escape needs {digits} hexadecimal digits that name a Unicode character");
        character.ok_or_else(|| stop(self.error(self.range(input, after), summary())))
    }

    /// `${…}` or `%{…}`, and whether it ends in `~}`.
    fn sequence(&self, opened: &'s str) -> Parsed<'s, (PieceKind<'s>, bool)> {
        let inside = self.across_lines(true);
        let input = inside.skip(opened[2..].strip_prefix('~').unwrap_or(&opened[2..]))?;
        let (rest, kind) = if opened.starts_with('$') {
            inside.expression(input).map(|(rest, value)| (rest, PieceKind::Value(value)))?
        } else {
            inside.directive(input)?
        };
        match inside.accept(rest, "~}")? {
            Some(rest) => Ok((rest, (kind, true))),
            None => Ok((inside.close(rest, "}", "`}`", opened)?, (kind, false))),
        }
    }

    #[inline(never)]
    fn directive(&self, input: &'s str) -> Parsed<'s, PieceKind<'s>> {
        if let Some(rest) = keyword("if", input) {
            return self.expression(rest).map(|(rest, condition)| (rest, PieceKind::If(condition)));
        }
        if let Some(rest) = keyword("for", input) {
            return self.loop_header(rest).map(|(rest, header)| (rest, PieceKind::For(Box::new(header))));
        }
        let closer = ["else", "endif", "endfor"].into_iter().find_map(|word| Some((keyword(word, input)?, word)));
        closer.map(|(rest, word)| (rest, PieceKind::Closer(word))).ok_or_else(|| {
            let error = self.expected(input, "`if`, `else`, `endif`, `for` or `endfor`");
            stop(error.hint("for a literal `%{`, write `%%{`"))
        })
    }
}

/// What `<<-` does. Blank lines neither count nor lose any indent.
fn remove_indent(pieces: &mut [Piece]) {
    let (mut starts_line, mut smallest, mut lines) = (true, usize::MAX, Vec::new());
    for piece in pieces {
        let PieceKind::Text(text) = &mut piece.kind else {
            smallest = if std::mem::take(&mut starts_line) { 0 } else { smallest };
            continue;
        };
        let ends_line = text.ends_with('\n');
        if starts_line && !(ends_line && text.trim().is_empty()) {
            smallest = smallest.min(text.chars().take_while(|c| c.is_whitespace()).count());
            lines.push(text);
        }
        starts_line = ends_line;
    }
    for line in lines {
        let indent: usize = line.chars().take(smallest).map(char::len_utf8).sum();
        line.to_mut().drain(..indent);
    }
}
