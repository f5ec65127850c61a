//! The text of quoted strings, heredocs and template files, read into a flat row of pieces.

use std::borrow::Cow;

use nom::Parser as _;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{char, line_ending, one_of};
use nom::combinator::{eof, map_opt, not, opt, peek, value};
use nom::multi::{fold_many0, many_till};
use nom::sequence::{delimited, preceded, terminated};

use super::Kind;
use super::directive::{Piece, PieceKind, remove_indent};
use super::lexical::{NO_MATCH, Parsed, Rule, identifier, refuse, stop};
use super::parser::Parser;
use crate::value::Value;
use crate::value::text::ByteSet;

const SPECIAL: ByteSet = ByteSet::of(b"$%\n");
const SPECIAL_IN_QUOTES: ByteSet = ByteSet::of(b"$%\n\r\"\\");

impl<'s> Parser<'s> {
    /// Tuned by hand: most strings are plain text, and need no pieces.
    pub fn quoted(&self, opened: &'s str) -> Parsed<'s, Kind> {
        const NOT_PLAIN_ASCII: ByteSet = SPECIAL_IN_QUOTES.and(0x80..=0xff);
        let (plain, rest) = opened[1..].split_at(NOT_PLAIN_ASCII.gap_in(&opened[1..]));
        match rest.strip_prefix('"') {
            Some(rest) => Ok((rest, Kind::Literal(Value::String(plain.into())))),
            None => self.quoted_template(opened),
        }
    }

    /// `quotedTemplate = '"' Piece* '"'`. Tuned by hand: the next bytes pick the kind of piece.
    #[inline(never)]
    fn quoted_template(&self, opened: &'s str) -> Parsed<'s, Kind> {
        let (mut pieces, mut input) = (Vec::with_capacity(4), &opened[1..]);
        loop {
            let (rest, (before, kind, after)) = match input.as_bytes() {
                [b'"', ..] => return Ok((&input[1..], self.assemble(pieces, |_| {})?)),
                [b'$' | b'%', b'{', ..] => self.sequence(input)?,
                [] | [b'\n' | b'\r', ..] => {
                    let error = self.error(self.next_token(opened), "this string has no closing `\"` on its line");
                    return Err(stop(error.hint("for text of several lines, use `\\n` or a heredoc")));
                }
                _ => match input.split_at(SPECIAL_IN_QUOTES.gap_in(input)) {
                    (text, rest) if rest.starts_with("${") || rest.starts_with('"') => (rest, plain_piece(text.into())),
                    _ => self.quoted_literal(input).map(|(rest, text)| (rest, plain_piece(text)))?,
                },
            };
            pieces.push(Piece { kind, range: self.range(input, rest), strips: [before, after] });
            input = rest;
        }
    }

    /// `TemplateLiteral`, between quotes.
    #[inline(never)]
    fn quoted_literal(&self, input: &'s str) -> Parsed<'s, Cow<'s, str>> {
        let escape = |input| self.escape(input).map(|(rest, escaped)| (rest, Cow::Owned(escaped.into())));
        literal(alt((plain(&SPECIAL_IN_QUOTES), signs(), escape))).parse(input)
    }

    /// `heredocTemplate = ("<<" | "<<-") Identifier Newline Piece* Identifier Newline`
    #[inline(never)]
    pub fn heredoc(&self, opened: &'s str) -> Parsed<'s, Kind> {
        let bad_start = refuse(|_| {
            let error = self.error(self.range(opened, &opened[2..]), "this is not the start of a heredoc");
            error.hint("write `<<EOT` or `<<-EOT`, with nothing after it on the line")
        });
        let start = delimited(tag("<<"), (opt(char('-')), identifier), line_ending);
        let (input, (dash, marker)) = alt((start, bad_start)).parse(opened)?;
        let last_line = |input: &'s str| {
            let starts_line = opened[..opened.len() - input.len()].ends_with('\n');
            let line = starts_line.then(|| input.split_once('\n')).flatten().filter(|(line, _)| line.trim() == marker);
            line.map(|(line, _)| (&input[line.len()..], ())).ok_or(NO_MATCH)
        };
        let unclosed = refuse(|_| {
            let error = self.error(self.next_token(opened), format!("this heredoc has no closing `{marker}`"));
            error.hint("the marker stands alone on its line, and a new line follows it")
        });
        let (rest, (pieces, ())) = many_till(self.piece(), alt((last_line, preceded(eof, unclosed)))).parse(input)?;
        Ok((rest, self.assemble(pieces, if dash.is_some() { remove_indent } else { |_| {} })?))
    }

    pub fn bare_template(&self, input: &'s str) -> Parsed<'s, Kind> {
        let (rest, (pieces, _)) = many_till(self.piece(), eof).parse(input)?;
        Ok((rest, self.assemble(pieces, |_| {})?))
    }

    /// `Piece = TemplateInterpolation | TemplateDirective | TemplateLiteral`, outside quotes.
    fn piece(&self) -> impl Rule<'s, Piece<'s>> {
        let sequence = preceded(peek(alt((tag("${"), tag("%{")))), |input| self.sequence(input));
        let text = line.map(plain_piece);
        self.ranged(alt((sequence, text))).map(|((before, kind, after), range)| Piece {
            kind,
            range,
            strips: [before, after],
        })
    }

    /// `("${" | "%{") "~"? (Expression | Directive) "~"? "}"`, and whether each `~` is there.
    #[inline(always)]
    fn sequence(&self, opened: &'s str) -> Parsed<'s, (bool, PieceKind<'s>, bool)> {
        let inside = self.across_lines(true);
        let content = |input| match opened.as_bytes()[0] {
            b'$' => inside.expr().map(PieceKind::Value).parse(input),
            _ => inside.directive(inside.skip(input)?),
        };
        let end = alt((value(true, inside.symbol("~}")), value(false, inside.close("}", "`}`", opened))));
        (opt(char('~')).map(|tilde| tilde.is_some()), content, end).parse(&opened[2..])
    }

    /// `Directive = "if" Expression | "else" | "endif" | "for" LoopHeader | "endfor"`
    #[inline(never)]
    fn directive(&self, input: &'s str) -> Parsed<'s, PieceKind<'s>> {
        let header = |input| self.loop_header(input);
        alt((
            preceded(self.keyword("if"), self.expr()).map(PieceKind::If),
            preceded(self.keyword("for"), header).map(|header| PieceKind::For(Box::new(header))),
            alt((self.keyword("else"), self.keyword("endif"), self.keyword("endfor"))).map(PieceKind::Closer),
            refuse(|input| {
                let error = self.expected(input, "`if`, `else`, `endif`, `for` or `endfor`");
                error.hint("for a literal `%{`, write `%%{`")
            }),
        ))
        .parse(input)
    }

    /// `"\" ("n" | "r" | "t" | '"' | "\" | "u" hex{4} | "U" hex{8})`
    #[inline(always)]
    fn escape(&self, input: &'s str) -> Parsed<'s, char> {
        preceded(char('\\'), |after| self.escaped(input, after)).parse(input)
    }

    #[inline(never)]
    fn escaped(&self, escape: &'s str, input: &'s str) -> Parsed<'s, char> {
        let range = self.range(escape, &input[input.ceil_char_boundary(1.min(input.len()))..]);
        let code = |digits: usize| {
            let hex = take_while_m_n(digits, digits, |c: char| c.is_ascii_hexdigit());
            let summary =
                move || format!("this escape needs {digits} hexadecimal digits that name a Unicode character");
            let character = map_opt(hex, |hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
            alt((character, refuse(move |_| self.error(range, summary()))))
        };
        let unknown = refuse(|input| {
            self.error(range, "this is not an escape").hint(match input.starts_with(['$', '%']) {
                true => "for a literal `${` or `%{`, write `$${` or `%%{`",
                false => r#"for a backslash, write `\\`; the other escapes are \n \r \t \" \uNNNN and \UNNNNNNNN"#,
            })
        });
        let letter = alt((value('\n', char('n')), value('\r', char('r')), value('\t', char('t')), one_of("\"\\")));
        alt((letter, preceded(char('u'), code(4)), preceded(char('U'), code(8)), unknown)).parse(input)
    }
}

/// Text has no `~` on either side.
fn plain_piece(text: Cow<'_, str>) -> (bool, PieceKind<'_>, bool) {
    (false, PieceKind::Text(text), false)
}

/// Outside quotes, each line's text is a piece of its own, since `~` strips only one piece.
fn line(input: &str) -> Parsed<'_, Cow<'_, str>> {
    (literal(alt((plain(&SPECIAL), signs()))), opt(tag("\n")))
        .map(|(text, end)| text + end.unwrap_or_default())
        .parse(input)
}

#[inline(always)]
fn literal<'s>(fragment: impl Rule<'s, Cow<'s, str>>) -> impl Rule<'s, Cow<'s, str>> {
    fold_many0(fragment, Cow::default, |text, more| text + more)
}

/// Like nom's `is_not`, over a table of bytes.
#[inline(always)]
fn plain<'s>(special: &'static ByteSet) -> impl Rule<'s, Cow<'s, str>> {
    |input: &'s str| match input.split_at(special.gap_in(input)) {
        ("", _) => Err(NO_MATCH),
        (plain, rest) => Ok((rest, Cow::Borrowed(plain))),
    }
}

/// `$${`, `%%{`, or a `$` or `%` that opens nothing.
#[inline(always)]
fn signs<'s>() -> impl Rule<'s, Cow<'s, str>> {
    let lone = terminated(alt((tag("$"), tag("%"))), not(char('{')));
    alt((value("${", tag("$${")), value("%{", tag("%%{")), lone)).map(Cow::Borrowed)
}
