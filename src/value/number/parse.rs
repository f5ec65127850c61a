//! Text to number.

use dashu_int::UBig;
use rust_decimal::Decimal;

use super::float::Float;
use super::{FULL_PRECISION, Number, NumberError};
use crate::limits::DECIMAL_EXPONENT;

impl Number {
    /// Reads what Terraform converts to a number: `1`, `-.5`, `+5.`, `1e3`, `1p4`, `Inf`.
    #[inline]
    pub fn parse(text: &str) -> Result<Self, NumberError> {
        // Any more digits than these may overflow, and take the general way below.
        if (1..=19).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit()) {
            let whole = text.bytes().fold(0, |whole: u64, digit| whole * 10 + u64::from(digit - b'0'));
            return Ok(Self::literal(whole.into()));
        }
        Self::parse_any(text)
    }

    fn parse_any(text: &str) -> Result<Self, NumberError> {
        let negative = text.starts_with('-');
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        if let Some(decimal) = short_decimal(unsigned).filter(|decimal| !(negative && decimal.is_zero())) {
            return Ok(Self::literal(if negative { -decimal } else { decimal }));
        }
        if matches!(unsigned, "Inf" | "inf") {
            return Self::checked(Float::infinity(negative, FULL_PRECISION));
        }
        let (mantissa, suffix) = unsigned.split_at(unsigned.find(['e', 'E', 'p', 'P']).unwrap_or(unsigned.len()));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(NumberError::Malformed);
        }
        let exponent: i64 = suffix.get(1..).map_or(Ok(0), str::parse).map_err(|_| NumberError::Malformed)?;
        let significant = digits.trim_start_matches('0');
        if significant.is_empty() {
            return Self::checked(Float::zero(negative, FULL_PRECISION));
        }
        let (tens, twos) = if suffix.starts_with(['p', 'P']) { (0, exponent) } else { (exponent, 0) };
        let tens = tens.saturating_sub(fraction.len() as i64);
        let far_outside = |exponent: i64| exponent.unsigned_abs() > 4 * DECIMAL_EXPONENT as u64;
        if far_outside(tens.saturating_add(significant.len() as i64)) || far_outside(twos) {
            return Err(NumberError::OutOfRange);
        }
        let digits: UBig = significant.parse().map_err(|_| NumberError::Malformed)?;
        Self::checked(Float::scaled(negative, digits, tens, twos, FULL_PRECISION))
    }
}

fn short_decimal(text: &str) -> Option<Decimal> {
    const LONGEST: usize = 28;
    let is_plain = text.len() <= LONGEST && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    is_plain.then(|| Decimal::from_str_exact(text).ok()).flatten()
}
