//! Durations such as `1h30m` and `-1.5s`.

const TOO_LONG: &str = "is longer than the 292 years that a duration can span";

/// The length in nanoseconds. The error is a phrase that follows the text.
pub fn parse(text: &str) -> Result<i64, &'static str> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Ok(0);
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = 0i128;
    loop {
        let (amount, after) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        total = total.saturating_add(term(amount, unit)?);
        rest = after;
        if rest.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).map_err(|_| TOO_LONG);
        }
    }
}

fn term(amount: &str, unit: &str) -> Result<i128, &'static str> {
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    if (whole.is_empty() && fraction.is_empty()) || fraction.contains('.') {
        return Err("lacks a number where one is due");
    }
    let nanoseconds: i64 = match unit {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
        "ms" => 1_000_000,
        "s" => 1_000_000_000,
        "m" => 60_000_000_000,
        "h" => 3_600_000_000_000,
        "" => return Err("has a number with no unit"),
        _ => return Err("has a unit other than h, m, s, ms, us and ns"),
    };
    let whole: u64 = if whole.is_empty() { 0 } else { whole.parse().map_err(|_| TOO_LONG)? };
    Ok(i128::from(whole) * i128::from(nanoseconds) + part_of(nanoseconds, fraction))
}

/// Terraform takes as many digits as fit in 63 bits and scales them as floats, which can lose a nanosecond.
fn part_of(unit: i64, fraction: &str) -> i128 {
    let (mut numerator, mut denominator) = (0i64, 1.0);
    for digit in fraction.bytes() {
        let Some(longer) = numerator.checked_mul(10).and_then(|tens| tens.checked_add((digit - b'0').into())) else {
            break;
        };
        (numerator, denominator) = (longer, denominator * 10.0);
    }
    (numerator as f64 * (unit as f64 / denominator)) as i128
}
