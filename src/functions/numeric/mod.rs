//! Rounding, extremes, sums, ranges and powers.

mod elementary;

use std::cmp::Ordering;

use dashu_int::{IBig, Sign, UBig};

use crate::eval::function::{Call, CallError, Function, Outcome, Shape, any, number};
use crate::limits::{self, DECIMAL_EXPONENT, Limit};
use crate::value::text::excerpt;
use crate::value::{Number, Type, Value};

pub const FUNCTIONS: &[Function] = &[
    Function::new("abs", &[number("number").or_marked()], Shape::Number, abs).doc(
        "Drops a number's sign.",
        "abs(-2.5)",
        "2.5",
    ),
    Function::new("ceil", &[number("number")], Shape::Number, |call| Ok(call.number(0).ceil().into())).doc(
        "Rounds up to a whole number.",
        "ceil(4.2)",
        "5",
    ),
    Function::new("floor", &[number("number")], Shape::Number, |call| Ok(call.number(0).floor().into())).doc(
        "Rounds down to a whole number.",
        "floor(-4.2)",
        "-5",
    ),
    Function::new("int", &[number("number")], Shape::Number, |call| Ok(call.number(0).truncate().into()))
        .extension()
        .doc("Drops a number's fraction, which rounds it toward zero.", "int(-4.8)", "-4"),
    Function::new("log", &[number("number"), number("base")], Shape::Number, log).doc(
        "Takes a logarithm, to about 16 digits.",
        "log(4096, 2)",
        "12",
    ),
    Function::new("max", &[], Shape::Number, |call| extreme(call, Ordering::Greater)).rest(number("numbers")).doc(
        "Picks the greatest of one or more numbers.",
        "max([8, 31, 19]...)",
        "31",
    ),
    Function::new("min", &[], Shape::Number, |call| extreme(call, Ordering::Less)).rest(number("numbers")).doc(
        "Picks the least of one or more numbers.",
        "min(8, 31, -19)",
        "-19",
    ),
    Function::new("parseint", &[any("digits"), number("base")], Shape::Number, parse_int)
        .typed_by(|call| expect_string(call).map(|()| Type::Number))
        .doc("Reads a string as a whole number in a base from 2 to 62.", r#"parseint("755", 8)"#, "493"),
    Function::new("pow", &[number("base"), number("exponent")], Shape::Number, pow).doc(
        "Raises a number to a power, to about 16 digits.",
        "pow(2, 10)",
        "1024",
    ),
    Function::new("range", &[], Shape::List(&Shape::Number), range).rest(number("bounds")).doc(
        "Counts up to an end, which is left out. It takes (end), (start, end) or (start, end, step).",
        "range(10, 40, 10)",
        "[10, 20, 30]",
    ),
    Function::new("signum", &[number("number")], Shape::Number, |call| Ok(call.integer(0)?.signum().into())).doc(
        "Gives the sign of a whole number as -1, 0 or 1.",
        "signum(-48)",
        "-1",
    ),
    Function::new("sum", &[any("numbers")], Shape::Number, sum).doc(
        "Adds up a list, set or tuple, which must not be empty.",
        "sum([40, -2.5, 7])",
        "44.5",
    ),
];

/// Takes its own marks, because Terraform drops them from an unknown here.
fn abs(call: &Call) -> Outcome {
    let (value, marks) = call.args[0].clone().unmark();
    Ok(value.as_number().map_or(value.clone(), |number| number.abs().into()).with_marks(&marks))
}

fn extreme(call: &Call, wanted: Ordering) -> Outcome {
    let numbers = call.args.iter().filter_map(Value::as_number);
    let best = numbers.reduce(|best, next| if next.compare(best) == wanted { next } else { best });
    Ok(best.ok_or_else(|| CallError::Count("needs at least one number".to_owned()))?.clone().into())
}

fn float(call: &Call, position: usize) -> Outcome<f64> {
    let number = call.number(position);
    let float = number.to_f64();
    if float.is_infinite() && !number.is_infinite() {
        return Err(CallError::argument(position, "must lie within ±1.8e308, the range of a 64-bit float"));
    }
    Ok(float)
}

fn log(call: &Call) -> Outcome {
    Ok(Number::from_f64(elementary::ln(float(call, 0)?) / elementary::ln(float(call, 1)?))?.into())
}

fn pow(call: &Call) -> Outcome {
    Ok(Number::from_f64(elementary::power(float(call, 0)?, float(call, 1)?))?.into())
}

fn expect_string(call: &Call) -> Outcome<()> {
    if call.args[0].ty() == Type::String { Ok(()) } else { Err(call.wrong_type(0, "a string")) }
}

fn parse_int(call: &Call) -> Outcome {
    expect_string(call)?;
    let (text, base) = (call.text(0), call.integer(1)?);
    let Ok(base @ 2..=62) = u8::try_from(base) else {
        return Err(CallError::argument(1, format!("must be from 2 to 62, but it is {base}")));
    };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if unsigned.is_empty() || !unsigned.bytes().all(|digit| digit_value(digit, base) < base) {
        return Err(CallError::argument(0, format!("must be a whole number in base {base}, not {}", excerpt(text))));
    }
    let significant = unsigned.trim_start_matches('0');
    if (significant.len() as f64 - 1.0) * libm::log10(base.into()) > DECIMAL_EXPONENT as f64 {
        return Err(Limit::Exponent.into());
    }
    let sign = if text.starts_with('-') { Sign::Negative } else { Sign::Positive };
    Ok(Number::from_integer(IBig::from_parts(sign, magnitude(significant.as_bytes(), base)))?.into())
}

/// Up to base 36 case does not matter; above it the capitals follow the small letters.
fn digit_value(digit: u8, base: u8) -> u8 {
    match char::from(digit).to_digit(36) {
        Some(value) if base > 36 && digit.is_ascii_uppercase() => value as u8 + 26,
        Some(value) => value as u8,
        None => u8::MAX,
    }
}

/// Works by halves, so that long input is not quadratic.
fn magnitude(digits: &[u8], base: u8) -> UBig {
    if digits.len() <= 32 {
        return digits.iter().fold(UBig::ZERO, |total, &digit| total * base + digit_value(digit, base));
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    magnitude(high, base) * UBig::from(base).pow(low.len()) + magnitude(low, base)
}

fn range(call: &Call) -> Outcome {
    const LONGEST: usize = 1024;
    const NUMBERS_PER_STEP: usize = 4;
    let (start, end) = match call.args.len() {
        // The precision of this zero passes to the elements.
        1 => (Number::from_f64(0.0)?, call.number(0)),
        2 | 3 => (call.number(0), call.number(1)),
        count => return Err(CallError::Count(format!("takes 1, 2 or 3 arguments, but got {count}"))),
    };
    let unit = || Number::from(if end.compare(&start).is_lt() { -1i64 } else { 1 });
    let step = if call.args.len() == 3 { call.number(2) } else { unit() };
    let onward = if step.has_minus_sign() && !step.is_zero() { Ordering::Greater } else { Ordering::Less };
    if start.compare(&end) == onward.reverse() {
        return Err(CallError::call(format!("never gets from {start} to {end} in steps of {step}")));
    }
    let (mut items, mut next) = (Vec::new(), start);
    while next.compare(&end) != onward.reverse() && next != end {
        if items.len() == LONGEST {
            let cause = if step.is_zero() { ", and a step of 0 never ends" } else { "" };
            return Err(CallError::call(format!("gives at most {LONGEST} numbers{cause}")));
        }
        let following = next.add(&step)?;
        items.push(std::mem::replace(&mut next, following).into());
    }
    limits::spend(items.len() / NUMBERS_PER_STEP)?;
    Ok(Value::list(Type::Number, items))
}

fn sum(call: &Call) -> Outcome {
    let items = call.args[0].items().ok_or_else(|| call.wrong_type(0, "a list, set or tuple"))?;
    if !call.args[0].is_wholly_known() {
        return Ok(Value::unknown(Type::Number));
    }
    let mut total: Option<Number> = None;
    for (index, item) in items.iter().enumerate() {
        let Ok(Value::Number(term)) = call.convert(0, item, &Type::Number) else {
            return Err(CallError::argument(0, format!("must hold only numbers, but [{index}] is {}", item.brief())));
        };
        total = Some(match total {
            Some(total) => total.add(&term)?,
            None => term,
        });
    }
    Ok(total.ok_or_else(|| CallError::argument(0, "must not be empty"))?.into())
}
