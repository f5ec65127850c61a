//! The five operators: on machine words where nothing would be rounded, and else on floats.

use dashu_int::ops::BitTest;

use super::float::Float;
use super::{FULL_PRECISION, Form, Number, NumberError, Outcome};

impl Number {
    /// `None` if the result would be rounded, or is a zero to which a negative operand could give a sign.
    #[inline(always)]
    fn exactly(
        &self,
        other: &Self,
        step: impl FnOnce(i64, i64) -> Option<i64>,
        precision_of: impl FnOnce(u32, u32) -> u32,
    ) -> Option<Self> {
        let Form::Whole { whole: left, precision: left_precision } = self.0 else { return None };
        let Form::Whole { whole: right, precision: right_precision } = other.0 else { return None };
        let (whole, precision) = (step(left, right)?, precision_of(left_precision, right_precision));
        let fits = whole.unsigned_abs().checked_shr(precision).is_none_or(|excess| excess == 0);
        let sign_is_plain = whole != 0 || (left >= 0 && right >= 0);
        if fits && sign_is_plain { Some(Self(Form::Whole { whole, precision })) } else { None }
    }

    fn shared_precision(&self, other: &Self) -> u32 {
        self.precision().max(other.precision())
    }

    #[inline]
    pub fn add(&self, other: &Self) -> Outcome {
        self.exactly(other, i64::checked_add, u32::max).map_or_else(|| self.float_sum(other), Ok)
    }

    #[inline]
    pub fn subtract(&self, other: &Self) -> Outcome {
        self.exactly(other, i64::checked_sub, u32::max).map_or_else(|| self.float_sum(&other.negate()), Ok)
    }

    #[inline]
    pub fn multiply(&self, other: &Self) -> Outcome {
        self.exactly(other, i64::checked_mul, u32::max).map_or_else(|| self.float_product(other), Ok)
    }

    pub fn divide(&self, other: &Self) -> Outcome {
        let evenly = |left: i64, right: i64| (left.checked_rem(right)? == 0).then(|| left / right);
        let rounded = || Self::defined(self.float().quotient(&other.float(), self.shared_precision(other)));
        self.exactly(other, evenly, u32::max).map_or_else(rounded, Ok)
    }

    #[inline]
    pub fn remainder(&self, other: &Self) -> Outcome {
        self.exactly(other, i64::checked_rem, |own, _| own).map_or_else(|| self.float_remainder(other), Ok)
    }

    fn float_sum(&self, other: &Self) -> Outcome {
        Self::defined(self.float().sum(&other.float(), self.shared_precision(other)))
    }

    /// Works at full precision, and keeps as many bits as the product needs.
    fn float_product(&self, other: &Self) -> Outcome {
        let product = self.float().product(&other.float(), FULL_PRECISION).ok_or(NumberError::Undefined)?;
        let precision = self.shared_precision(other).max(product.mantissa.bit_len() as u32);
        Self::checked(Float { precision, ..product })
    }

    /// `self - other * trunc(self / other)`, each step after the division rounded to the precision of `self`.
    fn float_remainder(&self, other: &Self) -> Outcome {
        if other.is_zero() {
            return Ok(self.clone());
        }
        let (times, precision) = (self.divide(other)?.to_integer().ok_or(NumberError::Undefined)?, self.precision());
        let taken = other.float().product(&Float::from_integer(times, precision), precision);
        Self::defined(taken.and_then(|taken| self.float().sum(&taken.negated(), precision)))
    }
}
