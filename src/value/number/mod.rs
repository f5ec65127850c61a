//! Terraform's one number type: a binary float that carries its own precision.
//!
//! Whole numbers and short literals stay in a decimal form that needs no allocation. Any step that
//! could round goes through the binary form, so the two can never be told apart.

mod digits;
mod float;
mod parse;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use rust_decimal::Decimal;

pub use digits::Digits;
use float::Float;

use crate::limits::DECIMAL_EXPONENT;

const FULL_PRECISION: u32 = 512;
const INTEGER_PRECISION: u32 = 64;
const DECIMAL_BITS: u32 = 96;

#[derive(Clone, Debug)]
pub struct Number(Form);

#[derive(Clone, Debug)]
enum Form {
    /// A whole number below `2^precision`, or a fraction that stands for its nearest 512-bit float.
    /// Never negative zero, and never with trailing zeros after the point.
    Short {
        decimal: Decimal,
        precision: u32,
    },
    Long(Rc<Float>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    Malformed,
    /// `0 / 0`, `Inf - Inf` and the like.
    Undefined,
    /// Beyond [`crate::limits::DECIMAL_EXPONENT`].
    OutOfRange,
}

type Outcome = Result<Number, NumberError>;

impl Number {
    fn from_float(float: Float) -> Self {
        let fits = float.is_whole() && float.magnitude() <= i64::from(float.precision.min(DECIMAL_BITS));
        if fits
            && !(float.negative && float.is_zero())
            && let Ok(whole) = i128::try_from(float.in_units_of(0))
        {
            return Self(Form::Short { decimal: Decimal::from_i128_with_scale(whole, 0), precision: float.precision });
        }
        Self(Form::Long(Rc::new(float)))
    }

    fn checked(float: Float) -> Outcome {
        let most_bits = (DECIMAL_EXPONENT as f64 * std::f64::consts::LOG2_10).ceil() as i64;
        if float.magnitude().abs() > most_bits { Err(NumberError::OutOfRange) } else { Ok(Self::from_float(float)) }
    }

    fn defined(float: Option<Float>) -> Outcome {
        Self::checked(float.ok_or(NumberError::Undefined)?)
    }

    /// A number with the full precision of a literal.
    pub fn literal(decimal: Decimal) -> Self {
        Self(Form::Short {
            decimal: if decimal.scale() == 0 { decimal } else { decimal.normalize() },
            precision: FULL_PRECISION,
        })
    }

    /// A whole number with 64 bits of precision, or as many more as it needs.
    pub fn from_integer(integer: IBig) -> Outcome {
        let bits = u32::try_from((&integer).unsigned_abs().bit_len()).map_err(|_| NumberError::OutOfRange)?;
        Self::checked(Float::from_integer(integer, bits.max(INTEGER_PRECISION)))
    }

    /// A number with 53 bits of precision.
    pub fn from_f64(value: f64) -> Outcome {
        let (negative, precision) = (value.is_sign_negative(), f64::MANTISSA_DIGITS);
        if !value.is_finite() {
            return Self::defined(value.is_infinite().then(|| Float::infinity(negative, precision)));
        }
        let (biased, fraction) = ((value.to_bits() >> 52 & 0x7ff) as i64, value.to_bits() & ((1 << 52) - 1));
        let mantissa = if biased == 0 { fraction } else { fraction | 1 << 52 };
        Self::checked(Float::rounded(negative, mantissa.into(), biased.max(1) - 1075, precision))
    }

    pub fn infinity(negative: bool) -> Self {
        Self::from_float(Float::infinity(negative, f64::MANTISSA_DIGITS))
    }

    fn float(&self) -> Cow<'_, Float> {
        match &self.0 {
            Form::Long(float) => Cow::Borrowed(float),
            Form::Short { decimal, precision } => {
                let (digits, tens) = (UBig::from(decimal.mantissa().unsigned_abs()), -i64::from(decimal.scale()));
                Cow::Owned(Float::scaled(decimal.is_sign_negative(), digits, tens, 0, *precision))
            }
        }
    }

    fn precision(&self) -> u32 {
        match &self.0 {
            Form::Short { precision, .. } => *precision,
            Form::Long(float) => float.precision,
        }
    }

    fn short_whole(&self) -> Option<Decimal> {
        match self.0 {
            Form::Short { decimal, .. } if decimal.scale() == 0 => Some(decimal),
            _ => None,
        }
    }

    /// Whole-number arithmetic, where nothing would be rounded. A zero is left to the binary form
    /// if a negative operand could give it a sign.
    #[inline(always)]
    fn exactly(&self, other: &Self, precision: u32, step: fn(Decimal, Decimal) -> Option<Decimal>) -> Option<Self> {
        let (left, right) = (self.short_whole()?, other.short_whole()?);
        let result = step(left, right).filter(|result| result.scale() == 0)?.mantissa();
        let fits = result.unsigned_abs() >> precision.min(DECIMAL_BITS) == 0;
        let sign_is_plain = result != 0 || (left.is_sign_positive() && right.is_sign_positive());
        let short = || Self(Form::Short { decimal: Decimal::from_i128_with_scale(result, 0), precision });
        (fits && sign_is_plain).then(short)
    }

    pub fn add(&self, other: &Self) -> Outcome {
        let precision = self.precision().max(other.precision());
        let binary = || Self::defined(self.float().sum(&other.float(), precision));
        self.exactly(other, precision, Decimal::checked_add).map_or_else(binary, Ok)
    }

    pub fn subtract(&self, other: &Self) -> Outcome {
        let precision = self.precision().max(other.precision());
        self.exactly(other, precision, Decimal::checked_sub).map_or_else(|| self.add(&other.negate()), Ok)
    }

    /// Works at full precision, and keeps as many bits as the product needs.
    pub fn multiply(&self, other: &Self) -> Outcome {
        let least = self.precision().max(other.precision());
        self.exactly(other, least, Decimal::checked_mul).map(Ok).unwrap_or_else(|| {
            let product = self.float().product(&other.float(), FULL_PRECISION).ok_or(NumberError::Undefined)?;
            Self::checked(Float { precision: least.max(product.mantissa.bit_len() as u32), ..product })
        })
    }

    pub fn divide(&self, other: &Self) -> Outcome {
        let precision = self.precision().max(other.precision());
        Self::defined(self.float().quotient(&other.float(), precision))
    }

    /// `self - other * trunc(self / other)`, each step after the division rounded to the precision of `self`.
    pub fn remainder(&self, other: &Self) -> Outcome {
        if other.is_zero() {
            return Ok(self.clone());
        }
        let precision = self.precision();
        self.exactly(other, precision, Decimal::checked_rem).map(Ok).unwrap_or_else(|| {
            let times = self.divide(other)?.to_integer().ok_or(NumberError::Undefined)?;
            let taken = other.float().product(&Float::from_integer(times, precision), precision);
            Self::defined(taken.and_then(|taken| self.float().sum(&taken.negated(), precision)))
        })
    }

    pub fn negate(&self) -> Self {
        match self.0 {
            Form::Short { decimal, precision } if !decimal.is_zero() => {
                Self(Form::Short { decimal: -decimal, precision })
            }
            _ => Self::from_float(self.float().negated()),
        }
    }

    pub fn abs(&self) -> Self {
        if self.has_minus_sign() { self.negate() } else { self.clone() }
    }

    /// The nearest whole number toward zero, with the same precision. An infinity stays.
    pub fn truncate(&self) -> Self {
        self.to_whole(0)
    }

    pub fn floor(&self) -> Self {
        self.to_whole(if self.has_minus_sign() && !self.is_whole() { -1 } else { 0 })
    }

    pub fn ceil(&self) -> Self {
        self.to_whole(if self.has_minus_sign() || self.is_whole() { 0 } else { 1 })
    }

    fn to_whole(&self, adjustment: i8) -> Self {
        let adjusted = |whole: IBig| Self::from_float(Float::from_integer(whole + adjustment, self.precision()));
        self.to_integer().map_or_else(|| self.clone(), adjusted)
    }

    pub fn is_zero(&self) -> bool {
        match &self.0 {
            Form::Short { decimal, .. } => decimal.is_zero(),
            Form::Long(float) => float.is_zero(),
        }
    }

    pub fn is_whole(&self) -> bool {
        match &self.0 {
            Form::Short { decimal, .. } => decimal.scale() == 0,
            Form::Long(float) => float.is_whole(),
        }
    }

    pub fn is_infinite(&self) -> bool {
        matches!(&self.0, Form::Long(float) if float.infinite)
    }

    /// True for `-0` too.
    pub fn has_minus_sign(&self) -> bool {
        match &self.0 {
            Form::Short { decimal, .. } => decimal.is_sign_negative(),
            Form::Long(float) => float.negative,
        }
    }

    /// The whole part, toward zero. `None` for an infinity.
    pub fn to_integer(&self) -> Option<IBig> {
        match &self.0 {
            Form::Short { decimal, .. } => Some(decimal.trunc().mantissa().into()),
            Form::Long(float) => (!float.infinite).then(|| float.in_units_of(0)),
        }
    }

    /// `None` unless the number is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        match self.short_whole() {
            Some(decimal) => decimal.mantissa().try_into().ok(),
            None => self.to_integer().filter(|_| self.is_whole())?.try_into().ok(),
        }
    }

    /// The nearest 64-bit float, which is infinite if the number is too large for one.
    pub fn to_f64(&self) -> f64 {
        let Digits { digits, point } = self.exact_digits();
        let nearest = format!("0.{}0e{point}", String::from_utf8_lossy(&digits)).parse().unwrap_or(f64::INFINITY);
        let magnitude = if self.is_infinite() { f64::INFINITY } else { nearest };
        if self.has_minus_sign() { -magnitude } else { magnitude }
    }

    /// Every digit of the binary value, without its sign. An infinity has none.
    pub fn exact_digits(&self) -> Digits {
        Digits::exact(&self.float())
    }

    /// The digits that the number prints with, without its sign. An infinity has none.
    pub fn shortest_digits(&self) -> Digits {
        if self.is_infinite() { Digits::default() } else { Digits::shortest(&self.float()) }
    }

    /// About how many bytes a long number takes to print, and nothing for a short one.
    pub(super) fn weight(&self) -> usize {
        match &self.0 {
            Form::Short { .. } => 0,
            Form::Long(float) => (float.magnitude().unsigned_abs() as usize).max(float.mantissa.bit_len()) / 4,
        }
    }

    /// The exact order. It may disagree with `==`, for which fractions are equal if they print alike.
    pub fn compare(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Form::Short { decimal: left, .. }, Form::Short { decimal: right, .. }) => left.cmp(right),
            _ => self.float().compare(&other.float()),
        }
    }
}

impl From<i64> for Number {
    /// A count or an index: 64 bits of precision.
    fn from(whole: i64) -> Self {
        Self(Form::Short { decimal: whole.into(), precision: INTEGER_PRECISION })
    }
}

impl From<usize> for Number {
    fn from(count: usize) -> Self {
        Self(Form::Short { decimal: count.into(), precision: INTEGER_PRECISION })
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        let both_short = matches!((&self.0, &other.0), (Form::Short { .. }, Form::Short { .. }));
        if both_short || self.is_whole() || other.is_whole() {
            self.compare(other).is_eq()
        } else {
            self.to_string() == other.to_string()
        }
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if self.is_whole() { self.to_integer().hash(state) } else { self.to_string().hash(state) }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Form::Short { decimal, .. } => match i64::try_from(decimal.mantissa()) {
                Ok(whole) if decimal.scale() == 0 => write!(out, "{whole}"),
                _ => write!(out, "{decimal}"),
            },
            Form::Long(float) if float.infinite => out.write_str(if float.negative { "-Inf" } else { "+Inf" }),
            Form::Long(float) => write!(out, "{}{}", if float.negative { "-" } else { "" }, Digits::shortest(float)),
        }
    }
}
