//! `format` and `formatlist`.

mod render;
mod verb;

use self::verb::Verb;
use crate::diagnostic::plural;
use crate::eval::function::{Call, CallError, Function, Outcome, Parameter, Shape, any, string};
use crate::limits;
use crate::value::text::excerpt;
use crate::value::{Type, Value};

const VALUES: Parameter = any("values").or_null().or_unknown().or_untyped();

pub const FUNCTIONS: &[Function] = &[
    Function::new("format", &[string("format")], Shape::String, format).rest(VALUES).doc(
        "Fills verbs such as %s, %d, %.2f, %q and %v with values, in the manner of printf.",
        r#"format("%s-%03d", "web", 7)"#,
        r#""web-007""#,
    ),
    Function::new("formatlist", &[string("format")], Shape::List(&Shape::String), format_list).rest(VALUES).doc(
        "Formats once for each element of some lists of one length. Any other value is repeated.",
        r#"formatlist("%s:%d", ["db", "mq"], 443)"#,
        r#"["db:443", "mq:443"]"#,
    ),
];

fn format(call: &Call) -> Outcome {
    if call.args.iter().all(Value::is_wholly_known) {
        return fill(call, &call.args[1..]);
    }
    Ok(Value::starting_with(call.text(0).split_once('%').map_or("", |(start, _)| start)))
}

/// Formats one value for each argument after the first.
fn fill(call: &Call, values: &[Value]) -> Outcome {
    let mut rest = call.text(0);
    let mut out = String::with_capacity(rest.len() + 8 * values.len());
    let (mut previous, mut highest) = (0, 0);
    while let Some(at) = rest.bytes().position(|byte| byte == b'%') {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Some(after) = rest.strip_prefix("%%") {
            out.push('%');
            rest = after;
            continue;
        }
        let verb = Verb::parse(rest).map_err(|written| {
            CallError::argument(0, format!("has {}, which is not a verb; a percent sign is `%%`", excerpt(written)))
        })?;
        let position = verb.index.unwrap_or(previous + 1);
        let value = values.get(position - 1).ok_or_else(|| {
            let given = plural(values.len(), "value");
            CallError::argument(0, format!("needs value {position} for `{}`, but got {given}", verb.written))
        })?;
        render::render(&mut out, &verb, value, call, position)?;
        (previous, highest, rest) = (position, highest.max(position), &rest[verb.written.len()..]);
    }
    if highest < values.len() {
        return Err(CallError::argument(highest + 1, "is left over: the format has no verb for it"));
    }
    out.push_str(rest);
    Ok(Value::string(out))
}

fn format_list(call: &Call) -> Outcome {
    let Some(rows) = row_count(call)? else { return Ok(Value::unknown(call.returns())) };
    limits::spend(rows)?;
    let arguments = &call.args[1..];
    let mut columns: Vec<_> = arguments.iter().map(|argument| argument.items().unwrap_or_default().iter()).collect();
    let (mut lines, mut row, mut bytes) = (Vec::with_capacity(rows), Vec::new(), 0);
    for _ in 0..rows {
        // As in Terraform, a row stops at its first unknown, and the lists after it fall one element behind.
        let cells = columns.iter_mut().zip(arguments).map(|(column, argument)| column.next().unwrap_or(argument));
        row.clear();
        row.extend(cells.take_while(|cell| cell.is_wholly_known()).cloned());
        let line = if row.len() == arguments.len() { fill(call, &row)? } else { Value::starting_with("") };
        bytes += line.known_prefix().len();
        limits::check_text(bytes)?;
        lines.push(line);
    }
    Ok(Value::list(Type::String, lines))
}

/// The length that the lists among the arguments share, or `None` if any of them is unknown.
fn row_count(call: &Call) -> Outcome<Option<usize>> {
    let (mut rows, mut is_known) = (None, true);
    for (position, argument) in call.args.iter().enumerate().filter(|(_, argument)| !argument.is_null()) {
        let ty = if argument.is_known() { Type::String } else { argument.ty() };
        if argument.items().is_none() && !ty.is_sequence() && !ty.is_any() {
            continue;
        }
        let length = argument.known_length().filter(|_| argument.is_known() || matches!(ty, Type::Tuple(_)));
        is_known &= argument.is_known() && length.is_some();
        if let (Some(length), Some(rows)) = (length, rows)
            && length != rows
        {
            let message = format!("has {}, but an earlier list has {rows}", plural(length, "element"));
            return Err(CallError::argument(position, message));
        }
        rows = rows.or(length);
    }
    Ok(is_known.then(|| rows.unwrap_or(1)))
}
