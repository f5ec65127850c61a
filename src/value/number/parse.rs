//! Text to number.

use dashu_int::UBig;
use rust_decimal::Decimal;

use super::float::Float;
use super::{FULL_PRECISION, Form, Number, NumberError};
use crate::limits::DECIMAL_EXPONENT;

/// Any more may not fit in an `i64`.
const SHORT_DIGITS: usize = 18;

impl Number {
    /// Reads what Terraform converts to a number: `1`, `-.5`, `+5.`, `1e3`, `1p4`, `Inf`.
    pub fn parse(text: &str) -> Result<Self, NumberError> {
        if let Some(("", whole)) = Self::parse_digits(text) {
            return Ok(Self::literal(whole.into()));
        }
        let negative = text.starts_with('-');
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        if let Some(number) = Self::parse_short(unsigned) {
            return Ok(if negative { number.negate() } else { number });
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

    /// Reads the digits that start the text, if they are few enough for a machine word, and gives the rest.
    #[inline(always)]
    pub fn parse_digits(text: &str) -> Option<(&str, i64)> {
        let (mut whole, mut count) = (0i64, 0);
        while let Some(digit @ b'0'..=b'9') = text.as_bytes().get(count) {
            (whole, count) = (whole.wrapping_mul(10).wrapping_add(i64::from(digit - b'0')), count + 1);
        }
        let is_short = (1..=SHORT_DIGITS).contains(&count);
        is_short.then(|| (&text[count..], whole))
    }

    fn parse_short(text: &str) -> Option<Self> {
        let is_plain = text.len() <= SHORT_DIGITS + 1 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.'));
        let decimal = is_plain.then(|| Decimal::from_str_exact(text).ok())??.normalize();
        Some(match decimal.scale() {
            0 => Self::literal(decimal.mantissa()),
            places => Self(Form::Fraction { digits: decimal.mantissa().try_into().ok()?, places }),
        })
    }
}
