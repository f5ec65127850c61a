//! RFC 3339 timestamps. They are read here because the libraries also take `t`, a space and leap seconds.

use std::fmt;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, TimeDelta, Timelike};
use nom::branch::alt;
use nom::bytes::complete::take_while_m_n;
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{all_consuming, opt, value};
use nom::sequence::preceded;
use nom::{IResult, Parser};

#[derive(Clone, Copy, PartialEq)]
pub enum Grammar {
    Strict,
    /// Also a one-digit hour, a comma before the fraction, and an offset up to `24:60`.
    Lenient,
}

pub struct Timestamp {
    pub local: NaiveDateTime,
    pub offset_minutes: i32,
}

impl Timestamp {
    pub fn at(seconds: i64) -> Self {
        Self { local: DateTime::from_timestamp(seconds, 0).unwrap_or_default().naive_utc(), offset_minutes: 0 }
    }

    /// The error is a phrase that follows the text.
    pub fn parse(text: &str, grammar: Grammar) -> Result<Self, &'static str> {
        let is_strict = grammar == Grammar::Strict;
        let (rest, (year, month, day)) = date(text).map_err(|_| "does not start with a date as YYYY-MM-DD")?;
        let (rest, (hour, minute, second, nanosecond)) =
            time(rest, is_strict).map_err(|_| "has no time as Thh:mm:ss after the date")?;
        let (_, (sign, hours, minutes)) = zone(rest).map_err(|_| "does not end with Z or an offset such as +01:00")?;
        let date = NaiveDate::from_ymd_opt(year as i32, month, day).ok_or("has a date that is not in the calendar")?;
        let local = date.and_hms_nano_opt(hour, minute, second, nanosecond).ok_or("has a time that no clock shows")?;
        let slack = u32::from(!is_strict);
        if hours >= 24 + slack || minutes >= 60 + slack {
            return Err("has an offset that is out of range");
        }
        Ok(Self { local, offset_minutes: (hours * 60 + minutes) as i32 * if sign == '-' { -1 } else { 1 } })
    }

    /// Years have four digits and the step is under 300 years, so neither this nor `in_utc` can overflow.
    pub fn plus(&self, nanoseconds: i64) -> Self {
        Self { local: self.local + TimeDelta::nanoseconds(nanoseconds), ..*self }
    }

    pub fn in_utc(&self) -> NaiveDateTime {
        self.local - TimeDelta::minutes(self.offset_minutes.into())
    }

    /// `+01:00`, or `+0100` with no separator.
    pub fn offset(&self, separator: &str) -> String {
        let (sign, minutes) = (if self.offset_minutes < 0 { '-' } else { '+' }, self.offset_minutes.abs());
        format!("{sign}{:02}{separator}{:02}", minutes / 60, minutes % 60)
    }

    pub fn offset_or_z(&self) -> String {
        if self.offset_minutes == 0 { "Z".to_owned() } else { self.offset(":") }
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (time, sign) = (self.local, if self.local.year() < 0 { "-" } else { "" });
        write!(out, "{sign}{:04}-{:02}-{:02}", time.year().abs(), time.month(), time.day())?;
        write!(out, "T{:02}:{:02}:{:02}{}", time.hour(), time.minute(), time.second(), self.offset_or_z())
    }
}

fn digits<'a>(least: usize, most: usize) -> impl Parser<&'a str, Output = u32, Error = ()> {
    take_while_m_n(least, most, |c: char| c.is_ascii_digit()).map_res(str::parse)
}

fn two_digits_after<'a>(separator: char) -> impl Parser<&'a str, Output = u32, Error = ()> {
    preceded(char(separator), digits(2, 2))
}

fn date(text: &str) -> IResult<&str, (u32, u32, u32), ()> {
    (digits(4, 4), two_digits_after('-'), two_digits_after('-')).parse(text)
}

fn time(text: &str, is_strict: bool) -> IResult<&str, (u32, u32, u32, u32), ()> {
    let (shortest_hour, points) = if is_strict { (2, ".") } else { (1, ".,") };
    let nanoseconds = opt(preceded(one_of(points), digit1))
        .map_res(|fraction: Option<&str>| format!("{:0<9.9}", fraction.unwrap_or_default()).parse());
    (preceded(char('T'), digits(shortest_hour, 2)), two_digits_after(':'), two_digits_after(':'), nanoseconds)
        .parse(text)
}

fn zone(text: &str) -> IResult<&str, (char, u32, u32), ()> {
    all_consuming(alt((value(('+', 0, 0), char('Z')), (one_of("+-"), digits(2, 2), two_digits_after(':'))))).parse(text)
}
