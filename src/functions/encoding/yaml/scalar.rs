//! What a YAML scalar means: null, a bool, a number, a time or a string.

use super::libyaml::{Event, Style};
use super::{fault, timestamp};
use crate::eval::function::{CallError, Outcome};
use crate::functions::encoding::base64;
use crate::value::convert::convert;
use crate::value::text::excerpt;
use crate::value::{Number, NumberError, Type, Value};

/// `int` for the tag that is written `!!int`.
pub fn standard_name(tag: &str) -> Option<&str> {
    tag.strip_prefix("tag:yaml.org,2002:")
}

pub fn unusable_tag(tag: &str, line: usize) -> CallError {
    let written = standard_name(tag).map_or_else(|| tag.to_owned(), |name| format!("!!{name}"));
    fault(line, format!("the tag `{written}` is not supported here"))
}

pub fn as_text(scalar: Value) -> Value {
    convert(&scalar, &Type::String).unwrap_or(scalar)
}

pub fn resolve(text: &str, style: Style, event: &Event) -> Outcome {
    let Some(tag) = &event.tag else {
        let value = match evident(text, style, event.line)? {
            Some(value) => value,
            None => timestamp::standard_form(text).map_or_else(|| Value::string(text), Value::string),
        };
        return Ok(if style == Style::Block { as_text(value) } else { value });
    };
    let name = standard_name(tag).unwrap_or_default();
    let value = match name {
        "str" => Some(Value::string(text)),
        "binary" => base64::decode(text).ok().map(|_| Value::string(text)),
        // Such a tag decides only what the spelling leaves open.
        "bool" | "int" | "float" | "null" | "timestamp" => match (evident(text, style, event.line)?, name) {
            (None, "int" | "float") => tagged_number(&text.replace('_', ""))?,
            (None, "null") => Some(Value::NULL),
            (None, "timestamp") => timestamp::standard_form(text).map(Value::string),
            (value, _) => value,
        },
        _ => return Err(unusable_tag(tag, event.line)),
    };
    value.ok_or_else(|| fault(event.line, format!("{} does not fit the tag `!!{name}`", excerpt(text))))
}

/// The value that the spelling alone calls for, if it calls for one.
fn evident(text: &str, style: Style, line: usize) -> Outcome<Option<Value>> {
    if !text.bytes().next().is_none_or(|first| first.is_ascii_digit() || b"+-.~yYnNtTfFoO".contains(&first)) {
        return Ok(None);
    }
    Ok(Some(match text {
        _ if matches!(style, Style::SingleQuoted | Style::DoubleQuoted) => Value::string(text),
        "" | "~" | "null" | "Null" | "NULL" => Value::NULL,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => true.into(),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => false.into(),
        _ if matches!(unsigned(text), ".inf" | ".Inf" | ".INF") => Number::infinity(text.starts_with('-')).into(),
        ".nan" | ".NaN" | ".NAN" => return Err(fault(line, format!("`{text}` is not a number that Terraform has"))),
        _ => return number(text, line),
    }))
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

fn number(text: &str, line: usize) -> Outcome<Option<Value>> {
    let Some((digits, radix)) = [("0x", 16), ("0o", 8)].into_iter().find_map(|base| digits_after(text, base)) else {
        let is_decimal = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
        return if is_decimal || text.starts_with('.') { decimal(text) } else { Ok(None) };
    };
    let too_large = |_| fault(line, format!("{} does not fit in 64 bits", excerpt(text)));
    Ok(Some(Number::from_integer(u64::from_str_radix(digits, radix).map_err(too_large)?.into())?.into()))
}

fn digits_after<'a>(text: &'a str, (prefix, radix): (&str, u32)) -> Option<(&'a str, u32)> {
    let digits = text.strip_prefix(prefix)?;
    (!digits.is_empty() && digits.chars().all(|c| c.is_digit(radix))).then_some((digits, radix))
}

fn decimal(text: &str) -> Outcome<Option<Value>> {
    match Number::parse(text) {
        Err(NumberError::Malformed) => Ok(None),
        parsed => Ok(Some(parsed?.into())),
    }
}

/// Under `!!int` or `!!float`, a number may also be binary, and have a sign before its base.
fn tagged_number(text: &str) -> Outcome<Option<Value>> {
    let lower = unsigned(text).to_ascii_lowercase();
    let bases = [("0x", 16), ("0o", 8), ("0b", 2)];
    let whole = bases.into_iter().find_map(|base| digits_after(&lower, base));
    let whole = whole.and_then(|(digits, radix)| u64::from_str_radix(digits, radix).ok()).map(i128::from);
    match whole.map(|whole| if text.starts_with('-') { -whole } else { whole }) {
        Some(whole) if i64::try_from(whole).is_ok() || text.starts_with('0') => {
            Ok(Some(Number::from_integer(whole.into())?.into()))
        }
        _ => decimal(text),
    }
}
