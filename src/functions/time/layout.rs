//! The format language of `formatdate`.

use chrono::{Datelike, Month, Timelike};

use super::timestamp::Timestamp;
use crate::eval::function::{CallError, Outcome};
use crate::limits;
use crate::value::text::excerpt;

const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

pub fn write(format: &str, timestamp: &Timestamp) -> Outcome<String> {
    let (mut out, mut rest) = (String::new(), format);
    while let Some(first) = rest.chars().next() {
        rest = if let Some(after) = rest.strip_prefix("''") {
            out.push('\'');
            after
        } else if let Some(after) = rest.strip_prefix('\'') {
            push_quoted(&mut out, after).ok_or_else(|| CallError::argument(0, "has a `'` that is never closed"))?
        } else if first.is_ascii_alphabetic() {
            let after = rest.trim_start_matches(first);
            let verb = &rest[..rest.len() - after.len()];
            out += &field(verb, timestamp).ok_or_else(|| unknown_verb(verb, first))?;
            after
        } else {
            out.push(first);
            &rest[first.len_utf8()..]
        };
        limits::check_text(out.len())?;
    }
    Ok(out)
}

/// Copies quoted text, in which `''` is one quote, and returns what follows it.
fn push_quoted<'a>(out: &mut String, mut rest: &'a str) -> Option<&'a str> {
    loop {
        let (text, after) = rest.split_once('\'')?;
        out.push_str(text);
        let Some(after_pair) = after.strip_prefix('\'') else { return Some(after) };
        out.push('\'');
        // Terraform lets a pair at the very end close the text as well.
        if after_pair.is_empty() {
            return Some(after_pair);
        }
        rest = after_pair;
    }
}

fn field(verb: &str, timestamp: &Timestamp) -> Option<String> {
    let time = timestamp.local;
    let padded = |number: u32| format!("{number:0width$}", width = verb.len());
    let named = |name: &str| if verb.len() == 3 { &name[..3] } else { name }.to_owned();
    let (is_afternoon, hour_of_twelve) = time.hour12();
    Some(match verb {
        "YYYY" => padded(time.year().unsigned_abs()),
        "YY" => padded(time.year().unsigned_abs() % 100),
        "MMMM" | "MMM" => named(Month::try_from(time.month() as u8).ok()?.name()),
        "MM" | "M" => padded(time.month()),
        "DD" | "D" => padded(time.day()),
        "EEEE" | "EEE" => named(WEEKDAYS[time.weekday().num_days_from_monday() as usize]),
        "hh" | "h" => padded(time.hour()),
        "HH" | "H" => padded(hour_of_twelve),
        "AA" => if is_afternoon { "PM" } else { "AM" }.to_owned(),
        "aa" => if is_afternoon { "pm" } else { "am" }.to_owned(),
        "mm" | "m" => padded(time.minute()),
        "ss" | "s" => padded(time.second()),
        "ZZZZZ" => timestamp.offset(":"),
        "ZZZ" if timestamp.offset_minutes == 0 => "UTC".to_owned(),
        "ZZZZ" | "ZZZ" => timestamp.offset(""),
        "Z" => timestamp.offset_or_z(),
        _ => return None,
    })
}

fn unknown_verb(verb: &str, letter: char) -> CallError {
    const LONGEST_VERB: usize = 5;
    let sample = Timestamp::at(0);
    let runs = (1..=LONGEST_VERB).map(|count| letter.to_string().repeat(count));
    let verbs: Vec<String> = runs.filter(|run| field(run, &sample).is_some()).collect();
    let advice = if verbs.is_empty() {
        "put plain letters in single quotes".to_owned()
    } else {
        format!("use {}", verbs.join(" or "))
    };
    CallError::argument(0, format!("has {}, which is no part of a date; {advice}", excerpt(verb)))
}
