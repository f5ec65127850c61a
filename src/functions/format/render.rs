//! Writes one value as its verb asks. Text, whole numbers and fractions each have their own padding rules.

use std::iter::repeat_n;

use dashu_int::ops::UnsignedAbs;

use super::verb::Verb;
use crate::eval::function::{Call, CallError, Outcome};
use crate::functions::string::first_characters;
use crate::limits;
use crate::value::json::{self, Escapes};
use crate::value::text::graphemes;
use crate::value::{Number, Type, Value};

/// Terraform prints a complaint in place of a number whose width or precision is greater.
const WIDEST_NUMBER: usize = 10_000_009;
const DEFAULT_PRECISION: usize = 6;

/// `value` is the wholly known argument at `position`, or an element of it.
pub fn render(out: &mut String, verb: &Verb, value: &Value, call: &Call, position: usize) -> Outcome<()> {
    let unfit = |wanted: &str| {
        CallError::argument(position, format!("must be {wanted} for `{}`, but it is {}", verb.written, value.brief()))
    };
    limits::check_text(out.len().saturating_add(verb.width))?;
    let as_json = |value: &Value| match json::encode(value, Escapes::Html) {
        (text, gaps) if gaps.is_empty() => Ok(text),
        _ => Err(unfit("something that JSON can hold")),
    };
    let converted = |ty: Type| call.convert(position, value, &ty);
    match (verb.letter, value) {
        ('v', Value::String(text)) if !verb.alternate => push_text(out, verb, text),
        ('v', Value::Number(number)) if !verb.alternate => push_text(out, verb, &shortest(number)),
        ('v', _) => push_text(out, verb, &as_json(value)?),
        ('s', Value::String(text)) => push_text(out, verb, cut(verb, text)),
        ('d', Value::Number(number))
            if verb.is_bare()
                && let Some(whole) = number.to_i64() =>
        {
            out.push_str(itoa::Buffer::new().format(whole));
        }
        ('s' | 'q', _) => match converted(Type::String) {
            Ok(Value::String(text)) if verb.letter == 's' => push_text(out, verb, cut(verb, &text)),
            Ok(Value::String(text)) => push_text(out, verb, &as_json(&Value::string(cut(verb, &text)))?),
            _ => return Err(unfit("a string")),
        },
        ('t', _) => match converted(Type::Bool) {
            Ok(Value::Bool(truth)) => out.push_str(if truth { "true" } else { "false" }),
            _ => return Err(unfit("a bool")),
        },
        _ if verb.width.max(verb.precision.unwrap_or(0)) > WIDEST_NUMBER => {
            return Err(CallError::argument(0, format!("asks for too many digits in `{}`", verb.written)));
        }
        (letter, _) => match converted(Type::Number) {
            Ok(Value::Number(number)) if "eEfgG".contains(letter) => push_fraction(out, verb, &number),
            Ok(Value::Number(number)) if number.is_whole() => push_whole(out, verb, &number),
            Ok(Value::Number(_)) => return Err(unfit("a whole number")),
            _ => return Err(unfit("a number")),
        },
    }
    Ok(limits::check_text(out.len())?)
}

fn cut<'a>(verb: &Verb, text: &'a str) -> &'a str {
    verb.precision.filter(|&count| count > 0).map_or(text, |count| first_characters(text, count))
}

fn push_text(out: &mut String, verb: &Verb, text: &str) {
    if verb.width == 0 {
        return out.push_str(text);
    }
    let missing = verb.width - graphemes(text).take(verb.width).count();
    let (before, after) = if verb.aligns_left { (0, missing) } else { (missing, 0) };
    let filler = if verb.pads_with_zeros { '0' } else { ' ' };
    out.extend(repeat_n(filler, before));
    out.push_str(text);
    out.extend(repeat_n(filler, after));
}

/// Pads with zeros between the lead and the digits, or else with spaces outside them.
fn push_number(out: &mut String, verb: &Verb, lead: [&str; 2], digits: &str, with_zeros: bool) {
    let missing = verb.width.saturating_sub(lead[0].len() + lead[1].len() + digits.len());
    let (zeros, spaces) = if with_zeros { (missing, 0) } else { (0, missing) };
    let (before, after) = if verb.aligns_left { (0, spaces) } else { (spaces, 0) };
    out.extend(repeat_n(' ', before));
    out.extend(lead);
    out.extend(repeat_n('0', zeros));
    out.push_str(digits);
    out.extend(repeat_n(' ', after));
}

fn push_whole(out: &mut String, verb: &Verb, number: &Number) {
    if number.is_zero() && verb.precision == Some(0) {
        return;
    }
    let magnitude = || number.to_integer().unwrap_or_default().unsigned_abs();
    let (radix_mark, mut digits) = match verb.letter {
        'b' => ("0b", format!("{:b}", magnitude())),
        'o' => ("0", format!("{:o}", magnitude())),
        'x' => ("0x", format!("{:x}", magnitude())),
        'X' => ("0X", format!("{:X}", magnitude())),
        _ => ("", number.to_i64().map_or_else(|| magnitude().to_string(), |small| small.unsigned_abs().to_string())),
    };
    if let Some(least) = verb.precision {
        digits.insert_str(0, &"0".repeat(least.saturating_sub(digits.len())));
    }
    let lead = [verb.sign(number.has_minus_sign() && !number.is_zero()), if verb.alternate { radix_mark } else { "" }];
    push_number(out, verb, lead, &digits, verb.pads_with_zeros && !verb.aligns_left && verb.precision.is_none());
}

fn push_fraction(out: &mut String, verb: &Verb, number: &Number) {
    if number.is_infinite() {
        let unsigned = if verb.space { " " } else { "+" };
        return push_number(out, verb, [if number.has_minus_sign() { "-" } else { unsigned }, ""], "Inf", false);
    }
    let places = verb.precision.unwrap_or(DEFAULT_PRECISION);
    let mut digits = match (verb.letter, verb.precision) {
        ('f', _) => {
            let exact = number.exact_digits();
            let kept = exact.point + places as i64;
            exact.rounded(kept).plain(places)
        }
        ('e' | 'E', _) => number.exact_digits().rounded(places as i64 + 1).scientific(places),
        (_, Some(kept)) => number.exact_digits().rounded(kept.max(1) as i64).general(kept.max(1) as i64),
        (_, None) => number.shortest_digits().general(DEFAULT_PRECISION as i64),
    };
    if verb.letter.is_ascii_uppercase() {
        digits.make_ascii_uppercase();
    }
    push_number(out, verb, [verb.sign(number.has_minus_sign()), ""], &digits, verb.pads_with_zeros);
}

/// A number for `%v`: as `%g` writes it with no flags.
fn shortest(number: &Number) -> String {
    if number.to_i64().is_some_and(|whole| whole.unsigned_abs() < 10u64.pow(DEFAULT_PRECISION as u32)) {
        return number.to_string();
    }
    let mut text = String::new();
    push_fraction(&mut text, &Verb { letter: 'g', ..Verb::default() }, number);
    text
}
