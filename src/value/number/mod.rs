//! Terraform's one number type: a binary float that carries its own precision.
//!
//! Whole numbers and short literals have forms that need no allocation. Any step that could round
//! goes through the binary form, so the forms can never be told apart.

mod arithmetic;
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

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use rust_decimal::Decimal;

pub use digits::Digits;
use float::Float;

use crate::limits::DECIMAL_EXPONENT;

const FULL_PRECISION: u32 = 512;
const INTEGER_PRECISION: u32 = 64;

#[derive(Clone, Debug)]
pub struct Number(Form);

#[derive(Clone, Debug)]
#[repr(u32)]
enum Form {
    /// Below `2^precision` in size, and never negative zero.
    Whole {
        precision: u32,
        whole: i64,
    },
    /// The 512-bit float nearest to `digits / 10^places`. The last digit is not zero, and is after the point.
    Fraction {
        places: u32,
        digits: i64,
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
        let fits = float.is_whole() && float.magnitude() <= i64::from(float.precision.min(i64::BITS));
        if fits
            && !(float.negative && float.is_zero())
            && let Ok(whole) = i64::try_from(float.in_units_of(0))
        {
            return Self(Form::Whole { whole, precision: float.precision });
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

    /// A whole number with the full precision of a literal.
    #[inline]
    pub fn literal(whole: i128) -> Self {
        match i64::try_from(whole) {
            Ok(whole) => Self(Form::Whole { whole, precision: FULL_PRECISION }),
            Err(_) => Self::from_float(Float::from_integer(whole.into(), FULL_PRECISION)),
        }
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
        match self.0 {
            Form::Long(ref float) => Cow::Borrowed(float),
            Form::Whole { whole, precision } => Cow::Owned(Float::from_integer(whole.into(), precision)),
            Form::Fraction { digits, places } => {
                let (magnitude, tens) = (digits.unsigned_abs().into(), -i64::from(places));
                Cow::Owned(Float::scaled(digits < 0, magnitude, tens, 0, FULL_PRECISION))
            }
        }
    }

    fn precision(&self) -> u32 {
        match &self.0 {
            Form::Whole { precision, .. } => *precision,
            Form::Fraction { .. } => FULL_PRECISION,
            Form::Long(float) => float.precision,
        }
    }

    /// The short forms as decimals, which order and print as their floats do.
    fn decimal(&self) -> Option<Decimal> {
        match self.0 {
            Form::Whole { whole, .. } => Some(whole.into()),
            Form::Fraction { digits, places } => Some(Decimal::new(digits, places)),
            Form::Long(_) => None,
        }
    }

    pub fn negate(&self) -> Self {
        match self.0 {
            Form::Whole { whole, precision } if whole != 0 && whole != i64::MIN => {
                Self(Form::Whole { whole: -whole, precision })
            }
            Form::Fraction { digits, places } if digits != i64::MIN => Self(Form::Fraction { digits: -digits, places }),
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
            Form::Whole { whole, .. } => *whole == 0,
            Form::Fraction { .. } => false,
            Form::Long(float) => float.is_zero(),
        }
    }

    pub fn is_whole(&self) -> bool {
        match &self.0 {
            Form::Whole { .. } => true,
            Form::Fraction { .. } => false,
            Form::Long(float) => float.is_whole(),
        }
    }

    pub fn is_infinite(&self) -> bool {
        matches!(&self.0, Form::Long(float) if float.infinite)
    }

    /// True for `-0` too.
    pub fn has_minus_sign(&self) -> bool {
        match &self.0 {
            Form::Whole { whole: digits, .. } | Form::Fraction { digits, .. } => *digits < 0,
            Form::Long(float) => float.negative,
        }
    }

    /// The whole part, toward zero. `None` for an infinity.
    pub fn to_integer(&self) -> Option<IBig> {
        match &self.0 {
            Form::Long(float) => (!float.infinite).then(|| float.in_units_of(0)),
            _ => Some(self.decimal()?.trunc().mantissa().into()),
        }
    }

    /// `None` unless the number is whole and fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Form::Whole { whole, .. } => Some(whole),
            _ => self.is_whole().then(|| self.to_integer())??.try_into().ok(),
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
    #[inline]
    pub(super) fn weight(&self) -> usize {
        match &self.0 {
            Form::Whole { .. } | Form::Fraction { .. } => 0,
            Form::Long(float) => (float.magnitude().unsigned_abs() as usize).max(float.mantissa.bit_len()) / 4,
        }
    }

    /// The exact order. It may disagree with `==`, for which fractions are equal if they print alike.
    #[inline]
    pub fn compare(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Form::Whole { whole: left, .. }, Form::Whole { whole: right, .. }) => left.cmp(right),
            _ => self.compare_any(other),
        }
    }

    fn compare_any(&self, other: &Self) -> Ordering {
        match (self.decimal(), other.decimal()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.float().compare(&other.float()),
        }
    }

    /// Hands over the text that the number prints as. For a whole number, it allocates nothing.
    #[inline]
    pub fn with_text<T>(&self, read: impl FnOnce(&str) -> T) -> T {
        match self.0 {
            Form::Whole { whole, .. } => read(itoa::Buffer::new().format(whole)),
            _ => read(&self.text()),
        }
    }

    fn text(&self) -> String {
        match &self.0 {
            Form::Long(float) if float.infinite => if float.negative { "-Inf" } else { "+Inf" }.to_owned(),
            Form::Long(float) if float.negative => format!("-{}", Digits::shortest(float).in_full()),
            Form::Long(float) => Digits::shortest(float).in_full(),
            _ => self.decimal().unwrap_or_default().to_string(),
        }
    }
}

impl From<i64> for Number {
    /// A count or an index: 64 bits of precision.
    fn from(whole: i64) -> Self {
        Self(Form::Whole { whole, precision: INTEGER_PRECISION })
    }
}

impl From<usize> for Number {
    fn from(count: usize) -> Self {
        let long = |_| Self::from_float(Float::from_integer(count.into(), INTEGER_PRECISION));
        i64::try_from(count).map_or_else(long, Self::from)
    }
}

impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let has_long = matches!((&self.0, &other.0), (Form::Long(_), _) | (_, Form::Long(_)));
        if has_long && !self.is_whole() && !other.is_whole() {
            self.text() == other.text()
        } else {
            self.compare(other).is_eq()
        }
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.to_i64() {
            Some(whole) => whole.hash(state),
            None if self.is_whole() => self.to_integer().hash(state),
            None => self.text().hash(state),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_text(|text| out.write_str(text))
    }
}
