//! Cutting, joining, testing and recasing strings.

mod case;

use crate::eval::function::{Call, CallError, Function, Outcome, Parameter, Shape, number, string};
use crate::limits;
use crate::value::text::graphemes;
use crate::value::{Type, Value};

const TEXT: &[Parameter] = &[string("text")];

pub const FUNCTIONS: &[Function] = &[
    Function::new("chomp", TEXT, Shape::String, |call| Ok(Value::string(call.text(0).trim_end_matches(['\r', '\n']))))
        .doc("Removes the line breaks at the end of a string.", r#"chomp("ferry\r\n\n")"#, r#""ferry""#),
    Function::new("endswith", &[string("text"), string("suffix")], Shape::Bool, ends_with).doc(
        "Tells whether a string ends with another.",
        r#"endswith("report.csv", ".csv")"#,
        "true",
    ),
    Function::new("indent", &[number("spaces"), string("text")], Shape::String, indent).doc(
        "Puts spaces before every line but the first.",
        r#"indent(2, "a:\nb: 1")"#,
        r#""a:\n  b: 1""#,
    ),
    Function::new("join", &[string("separator")], Shape::String, join)
        .rest(Parameter::new("lists", Shape::List(&Shape::String)))
        .doc(
            "Strings together the elements of one or more lists.",
            r#"join("-", ["eu", "west", 1])"#,
            r#""eu-west-1""#,
        ),
    Function::new("lower", TEXT, Shape::String, |call| Ok(Value::string(case::lower(call.text(0))))).doc(
        "Turns capitals into small letters.",
        r#"lower("Rack-07B")"#,
        r#""rack-07b""#,
    ),
    Function::new("split", &[string("separator"), string("text")], Shape::List(&Shape::String), split).doc(
        "Cuts a string at each separator. An empty separator cuts between code points.",
        r#"split(",", "a,,b")"#,
        r#"["a", "", "b"]"#,
    ),
    Function::new("startswith", &[string("text").or_unknown(), string("prefix")], Shape::Bool, starts_with).doc(
        "Tells whether a string starts with another.",
        r#"startswith("eu-north-1", "eu-")"#,
        "true",
    ),
    Function::new("strcontains", &[string("text"), string("part")], Shape::Bool, contains).or_null().doc(
        "Tells whether a string occurs in another.",
        r#"strcontains("db-primary-2", "primary")"#,
        "true",
    ),
    Function::new("strrev", TEXT, Shape::String, reverse).doc(
        "Reverses the characters of a string.",
        r#"strrev("stressed")"#,
        r#""desserts""#,
    ),
    Function::new("substr", &[string("text"), number("offset"), number("length")], Shape::String, substring).doc(
        "Takes part of a string. A negative offset counts from the end; a negative length takes the rest.",
        r#"substr("lighthouse", -5, 3)"#,
        r#""hou""#,
    ),
    Function::new("title", TEXT, Shape::String, |call| Ok(Value::string(case::title(call.text(0))))).doc(
        "Starts each word with a capital.",
        r#"title("north sea ferry")"#,
        r#""North Sea Ferry""#,
    ),
    Function::new("trim", &[string("text"), string("characters")], Shape::String, trim).doc(
        "Removes any of the given characters from both ends of a string.",
        r#"trim("-=-core=-", "=-")"#,
        r#""core""#,
    ),
    Function::new("trimprefix", &[string("text"), string("prefix")], Shape::String, trim_prefix).doc(
        "Removes a prefix once, if the string has it.",
        r#"trimprefix("v1.2", "v")"#,
        r#""1.2""#,
    ),
    Function::new("trimspace", TEXT, Shape::String, |call| Ok(Value::string(call.text(0).trim()))).doc(
        "Removes white space from both ends of a string.",
        r#"trimspace("  two words\n")"#,
        r#""two words""#,
    ),
    Function::new("trimsuffix", &[string("text"), string("suffix")], Shape::String, trim_suffix).doc(
        "Removes a suffix once, if the string has it.",
        r#"trimsuffix("logs.tar.gz", ".gz")"#,
        r#""logs.tar""#,
    ),
    Function::new("upper", TEXT, Shape::String, |call| Ok(Value::string(case::upper(call.text(0))))).doc(
        "Turns small letters into capitals.",
        r#"upper("rack-07b")"#,
        r#""RACK-07B""#,
    ),
];

fn contains(call: &Call) -> Outcome {
    Ok(call.text(0).contains(call.text(1)).into())
}

fn ends_with(call: &Call) -> Outcome {
    Ok(call.text(0).ends_with(call.text(1)).into())
}

fn starts_with(call: &Call) -> Outcome {
    let (start, prefix) = (call.args[0].known_prefix(), call.text(1));
    let is_certain = call.args[0].is_known() || start.len() >= prefix.len();
    Ok(is_certain.then(|| start.starts_with(prefix)).into())
}

fn indent(call: &Call) -> Outcome {
    let spaces = usize::try_from(call.integer(0)?).map_err(|_| CallError::argument(0, "must not be negative"))?;
    let text = call.text(1);
    let breaks = text.matches('\n').count();
    if breaks == 0 {
        return Ok(call.args[1].clone());
    }
    limits::check_text(breaks.saturating_mul(spaces).saturating_add(text.len()))?;
    Ok(Value::string(text.replace('\n', &format!("\n{}", " ".repeat(spaces)))))
}

fn join(call: &Call) -> Outcome {
    if call.args.len() < 2 {
        return Err(CallError::Count("needs a list after the separator".to_owned()));
    }
    if !call.args.iter().all(Value::is_wholly_known) {
        return Ok(Value::unknown(Type::String));
    }
    let (separator, mut parts) = (call.text(0), Vec::new());
    for position in 1..call.args.len() {
        for (index, item) in call.items(position).iter().enumerate() {
            let null = || CallError::argument(position, format!("must hold only strings, but [{index}] is null"));
            parts.push(item.as_str().ok_or_else(null)?);
        }
    }
    let separators = separator.len().saturating_mul(parts.len().saturating_sub(1));
    limits::check_text(parts.iter().fold(separators, |bytes, part| bytes.saturating_add(part.len())))?;
    Ok(Value::string(parts.join(separator)))
}

fn split(call: &Call) -> Outcome {
    let (separator, text) = (call.text(0), call.text(1));
    // An empty pattern also matches at both ends.
    let parts = || text.split(separator).filter(|part| !separator.is_empty() || !part.is_empty());
    if text.len() >= limits::ELEMENTS {
        limits::check_elements(parts().count())?;
    }
    Ok(Value::string_list(parts()))
}

fn reverse(call: &Call) -> Outcome {
    let text = call.text(0);
    let (mut reversed, mut end) = (vec![0; text.len()], text.len());
    for grapheme in graphemes(text) {
        reversed[end - grapheme.len()..end].copy_from_slice(grapheme.as_bytes());
        end -= grapheme.len();
    }
    Ok(Value::string(String::from_utf8_lossy(&reversed).as_ref()))
}

fn substring(call: &Call) -> Outcome {
    let (text, offset, length) = (call.text(0), call.integer(1)?, call.integer(2)?);
    let skipped = if offset < 0 { (offset + graphemes(text).count() as i64).max(0) } else { offset };
    let rest = &text[first_characters(text, skipped as usize).len()..];
    let takes_rest = length < 0 || (length == 0 && offset < 0);
    Ok(Value::string(if takes_rest { rest } else { first_characters(rest, length as usize) }))
}

/// The first `count` graphemes, or the whole text if it has fewer.
pub(super) fn first_characters(text: &str, count: usize) -> &str {
    &text[..graphemes(text).take(count).map(str::len).sum()]
}

fn trim(call: &Call) -> Outcome {
    let mut unwanted: Vec<char> = call.text(1).chars().collect();
    unwanted.sort_unstable();
    Ok(Value::string(call.text(0).trim_matches(|c| unwanted.binary_search(&c).is_ok())))
}

fn trim_prefix(call: &Call) -> Outcome {
    Ok(call.text(0).strip_prefix(call.text(1)).map_or_else(|| call.args[0].clone(), Value::string))
}

fn trim_suffix(call: &Call) -> Outcome {
    Ok(call.text(0).strip_suffix(call.text(1)).map_or_else(|| call.args[0].clone(), Value::string))
}
