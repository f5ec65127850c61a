//! A binary float of any precision, rounded to nearest even.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::OnceLock;

use dashu_int::ops::{BitTest, DivRem};
use dashu_int::{IBig, Sign, UBig};

/// `mantissa × 2^exponent`, with an odd or zero mantissa, or an infinity.
#[derive(Clone, Debug)]
pub struct Float {
    pub negative: bool,
    pub infinite: bool,
    pub mantissa: UBig,
    pub exponent: i64,
    pub precision: u32,
}

impl Float {
    pub fn infinity(negative: bool, precision: u32) -> Self {
        Self { negative, infinite: true, mantissa: UBig::ZERO, exponent: 0, precision }
    }

    pub fn zero(negative: bool, precision: u32) -> Self {
        Self { negative, infinite: false, mantissa: UBig::ZERO, exponent: 0, precision }
    }

    /// The float nearest to `mantissa × 2^exponent`.
    pub fn rounded(negative: bool, mut mantissa: UBig, mut exponent: i64, precision: u32) -> Self {
        let Some(zeros) = mantissa.trailing_zeros() else { return Self::zero(negative, precision) };
        let excess = mantissa.bit_len().saturating_sub(precision as usize);
        if excess > 0 {
            let half_or_more = mantissa.bit(excess - 1);
            let round_up = half_or_more && (zeros < excess - 1 || mantissa.bit(excess));
            mantissa >>= excess;
            mantissa += u8::from(round_up);
            exponent += excess as i64;
        }
        let zeros = mantissa.trailing_zeros().unwrap_or(0);
        if zeros > 0 {
            mantissa >>= zeros;
        }
        Self { negative, infinite: false, mantissa, exponent: exponent + zeros as i64, precision }
    }

    /// The float nearest to `dividend / divisor × 2^exponent`.
    fn ratio(negative: bool, dividend: &UBig, divisor: &UBig, exponent: i64, precision: u32) -> Self {
        let shift = (precision as usize + 2 + divisor.bit_len()).saturating_sub(dividend.bit_len());
        let (quotient, remainder) = (dividend << shift).div_rem(divisor);
        // One more bit, set if anything is left over, keeps a near tie from rounding as a tie.
        let mantissa = (quotient << 1) + u8::from(!remainder.is_zero());
        Self::rounded(negative, mantissa, exponent - shift as i64 - 1, precision)
    }

    /// The float nearest to `digits × 10^tens × 2^twos`.
    pub fn scaled(negative: bool, digits: UBig, tens: i64, twos: i64, precision: u32) -> Self {
        if tens == 0 {
            return Self::rounded(negative, digits, twos, precision);
        }
        let fives = power_of_five(tens.unsigned_abs() as usize);
        if tens >= 0 {
            Self::rounded(negative, digits * &*fives, tens + twos, precision)
        } else {
            Self::ratio(negative, &digits, &fives, tens + twos, precision)
        }
    }

    pub fn from_integer(integer: IBig, precision: u32) -> Self {
        let (sign, magnitude) = integer.into_parts();
        Self::rounded(sign == Sign::Negative, magnitude, 0, precision)
    }

    pub fn is_zero(&self) -> bool {
        !self.infinite && self.mantissa.is_zero()
    }

    pub fn is_whole(&self) -> bool {
        !self.infinite && self.exponent >= 0
    }

    /// The `n` for which `2^(n-1) <= |self| < 2^n`.
    pub fn magnitude(&self) -> i64 {
        self.exponent + self.mantissa.bit_len() as i64
    }

    /// `self / 2^exponent`, toward zero.
    pub fn in_units_of(&self, exponent: i64) -> IBig {
        let shift = self.exponent - exponent;
        let distance = shift.unsigned_abs() as usize;
        let magnitude = if shift >= 0 { &self.mantissa << distance } else { &self.mantissa >> distance };
        IBig::from_parts(if self.negative { Sign::Negative } else { Sign::Positive }, magnitude)
    }

    pub fn negated(&self) -> Self {
        Self { negative: !self.negative, ..self.clone() }
    }

    /// This and the other operations give `None` where IEEE 754 gives NaN.
    pub fn sum(&self, other: &Self, precision: u32) -> Option<Self> {
        match (self.infinite, other.infinite) {
            (true, true) if self.negative != other.negative => None,
            (true, _) => Some(Self::infinity(self.negative, precision)),
            (_, true) => Some(Self::infinity(other.negative, precision)),
            _ => {
                let exponent = self.exponent.min(other.exponent);
                let (sign, exact) = (self.in_units_of(exponent) + other.in_units_of(exponent)).into_parts();
                let negative = sign == Sign::Negative || (self.negative && other.negative);
                Some(Self::rounded(negative, exact, exponent, precision))
            }
        }
    }

    pub fn product(&self, other: &Self, precision: u32) -> Option<Self> {
        let negative = self.negative != other.negative;
        if self.infinite || other.infinite {
            return (!self.is_zero() && !other.is_zero()).then(|| Self::infinity(negative, precision));
        }
        Some(Self::rounded(negative, &self.mantissa * &other.mantissa, self.exponent + other.exponent, precision))
    }

    pub fn quotient(&self, other: &Self, precision: u32) -> Option<Self> {
        let negative = self.negative != other.negative;
        if (self.infinite && other.infinite) || (self.is_zero() && other.is_zero()) {
            None
        } else if self.infinite || other.is_zero() {
            Some(Self::infinity(negative, precision))
        } else if other.infinite {
            Some(Self::zero(negative, precision))
        } else {
            Some(Self::ratio(negative, &self.mantissa, &other.mantissa, self.exponent - other.exponent, precision))
        }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let rank = |float: &Self| {
            let size = if float.infinite { 2 } else { i8::from(!float.is_zero()) };
            if float.negative { -size } else { size }
        };
        rank(self).cmp(&rank(other)).then_with(|| {
            let exponent = self.exponent.min(other.exponent);
            self.in_units_of(exponent).cmp(&other.in_units_of(exponent))
        })
    }
}

/// Every step between decimal and binary needs one, so those that ordinary fractions need are kept.
pub fn power_of_five(exponent: usize) -> Cow<'static, UBig> {
    static KEPT: [OnceLock<UBig>; 200] = [const { OnceLock::new() }; 200];
    let compute = || UBig::from(5u8).pow(exponent);
    KEPT.get(exponent).map_or_else(|| Cow::Owned(compute()), |kept| Cow::Borrowed(kept.get_or_init(compute)))
}
