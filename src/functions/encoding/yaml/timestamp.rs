//! The dates and times that `yamldecode` recognises.

use nom::branch::alt;
use nom::bytes::complete::{take_while_m_n, take_while1};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{all_consuming, map_res, opt, success, verify};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

/// The text in RFC 3339 form, without any fraction of a second, if it is a date or a time.
pub fn standard_form(text: &str) -> Option<String> {
    let date = (field(4, 4, 9999), preceded(char('-'), field(1, 2, 12)), preceded(char('-'), field(1, 2, 31)));
    let zoned = preceded(one_of("Tt"), (clock, offset_minutes));
    let unzoned = preceded(take_while1(|c| c == ' '), (clock, success(0)));
    let time = alt((zoned, unzoned, success(((0, 0, 0), 0))));
    let (_, ((year, month, day), ((hour, minute, second), offset))) = all_consuming((date, time)).parse(text).ok()?;
    chrono::NaiveDate::from_ymd_opt(year.into(), month as u32, day as u32)?;
    let zone = match offset {
        0 => "Z".to_owned(),
        _ => format!("{}{:02}:{:02}", if offset < 0 { '-' } else { '+' }, offset.abs() / 60, offset.abs() % 60),
    };
    Some(format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{zone}"))
}

fn field<'a>(shortest: usize, longest: usize, most: i16) -> impl Parser<&'a str, Output = i16, Error = ()> {
    let digits = take_while_m_n(shortest, longest, |c: char| c.is_ascii_digit());
    verify(map_res(digits, str::parse), move |number: &i16| *number <= most)
}

fn clock(text: &str) -> IResult<&str, (i16, i16, i16), ()> {
    let sixtieths = || preceded(char(':'), field(1, 2, 59));
    terminated((field(1, 2, 23), sixtieths(), sixtieths()), opt((one_of(".,"), digit1))).parse(text)
}

fn offset_minutes(text: &str) -> IResult<&str, i16, ()> {
    let offset = (one_of("+-"), field(2, 2, 24), preceded(char(':'), field(2, 2, 60)));
    let signed = offset.map(|(sign, hours, minutes)| (hours * 60 + minutes) * if sign == '-' { -1 } else { 1 });
    alt((char('Z').map(|_| 0), signed)).parse(text)
}
