//! The decimal digits of a float.

use std::borrow::Cow;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};

use super::float::{Float, power_of_five};

/// The magnitude `0.digits × 10^point`. The digits are ASCII, with no trailing zeros; zero has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digits {
    pub digits: Vec<u8>,
    pub point: i64,
}

impl Digits {
    /// The digits of `integer / 10^scale`.
    fn of(integer: &UBig, scale: i64) -> Self {
        Self::of_sum(integer.to_string().into_bytes(), 0, scale)
    }

    /// The digits of `(digits + carry) / 10^scale`.
    fn of_sum(mut digits: Vec<u8>, mut carry: u64, scale: i64) -> Self {
        for digit in digits.iter_mut().rev() {
            if carry == 0 {
                break;
            }
            carry += u64::from(*digit - b'0');
            (*digit, carry) = (b'0' + (carry % 10) as u8, carry / 10);
        }
        if carry > 0 {
            digits.splice(..0, carry.to_string().into_bytes());
        }
        Self { point: digits.len() as i64 - scale, digits }.trimmed()
    }

    fn trimmed(mut self) -> Self {
        while self.digits.pop_if(|digit| *digit == b'0').is_some() {}
        if self.digits.is_empty() { Self::default() } else { self }
    }

    /// Every digit of a finite float.
    pub(super) fn exact(float: &Float) -> Self {
        let places = float.exponent.unsigned_abs() as usize;
        if float.exponent >= 0 {
            Self::of(&(&float.mantissa << places), 0)
        } else {
            Self::of(&(&float.mantissa * &*power_of_five(places)), places as i64)
        }
    }

    /// The fewest digits that lie within half a last-place unit of a finite float.
    pub(super) fn shortest(float: &Float) -> Self {
        if float.is_zero() {
            return Self::default();
        }
        // In units of half the last place, the float is `middle` and its bounds are one either side.
        let padding = float.precision as usize + 1 - float.mantissa.bit_len();
        let (middle, half_unit) = (&float.mantissa << padding, float.exponent - padding as i64);
        let bounds_count = !middle.bit(1);

        // A few decimal places below the half unit decide the matter, so the rest is never computed.
        let scale = (-half_unit as f64 * std::f64::consts::LOG10_2).ceil() as i64 + 2;
        let (fives, twos) = (power_of_five(scale.unsigned_abs() as usize), half_unit + scale);
        let (mut unit, divisor) = if scale >= 0 { (fives, None) } else { (Cow::Owned(UBig::ONE), Some(fives)) };
        if twos > 0 {
            *unit.to_mut() <<= twos as usize;
        }
        let shift = (-twos).max(0) as usize;
        let split = |scaled: UBig| match &divisor {
            Some(divisor) => scaled.div_rem(&**divisor << shift),
            None => {
                let (fraction, whole) = scaled.split_bits(shift);
                (whole, fraction)
            }
        };
        // The three differ by some hundreds, so only the lowest needs converting to decimal.
        let (lowest, mut fraction) = split((middle - 1u8) * &*unit);
        let mut lowest = lowest.to_string().into_bytes();
        lowest.push(b'0');
        let mut above_lowest = 0;
        let [low, middle, high] = [&UBig::ZERO, &unit, &unit].map(|step| {
            let whole;
            (whole, fraction) = split(std::mem::take(&mut fraction) + step);
            above_lowest += u64::try_from(whole).unwrap_or(0);
            // A final 1 stands for all the digits that were cut off.
            Self::of_sum(lowest.clone(), above_lowest * 10 + u64::from(!fraction.is_zero()), scale + 1)
        });
        middle.shorten_between(&low, &high, bounds_count)
    }

    fn shorten_between(self, low: &Self, high: &Self, bounds_count: bool) -> Self {
        const STRIDE: usize = 8;
        // Where the bounds agree, nothing can be decided.
        let strides = low.digits.as_chunks::<STRIDE>().0.iter().zip(high.digits.as_chunks::<STRIDE>().0);
        let agreed = STRIDE * strides.take_while(|(below, above)| below == above).count();
        for kept in agreed.max(1)..=self.digits.len() {
            let [digit, below, above] = [&self, low, high].map(|number| number.digit(kept as i64 - 1));
            let may_cut = digit != below || (bounds_count && low.digits.len() == kept);
            let may_raise = digit != above && (bounds_count || digit + 1 < above || high.digits.len() > kept);
            match (may_cut, may_raise) {
                (true, true) => return self.rounded(kept as i64),
                (true, false) => return self.cut(kept),
                (false, true) => return self.raised(kept),
                (false, false) => {}
            }
        }
        self
    }

    /// The ASCII digit at a position counted from the first, which is `0` outside the stored ones.
    pub fn digit(&self, position: i64) -> u8 {
        usize::try_from(position).ok().and_then(|position| self.digits.get(position)).copied().unwrap_or(b'0')
    }

    /// Rounds to `kept` leading digits, ties to even.
    pub fn rounded(self, kept: i64) -> Self {
        let Ok(count) = usize::try_from(kept) else { return Self::default() };
        let is_tie = self.digit(kept) == b'5' && self.digits.len() == count + 1;
        let raise = if is_tie { self.digit(kept - 1) % 2 == 1 } else { self.digit(kept) >= b'5' };
        if raise { self.raised(count) } else { self.cut(count) }
    }

    fn cut(mut self, kept: usize) -> Self {
        self.digits.truncate(kept);
        self.trimmed()
    }

    fn raised(mut self, kept: usize) -> Self {
        if kept >= self.digits.len() {
            return self;
        }
        self.digits.truncate(kept);
        while self.digits.pop_if(|digit| *digit == b'9').is_some() {}
        match self.digits.last_mut() {
            Some(digit) => *digit += 1,
            None => return Self { digits: vec![b'1'], point: self.point + 1 },
        }
        self
    }

    /// Plain notation with exactly `places` digits after the point. Round first.
    pub fn plain(&self, places: usize) -> String {
        let mut text = Vec::with_capacity(self.point.max(1) as usize + 1 + places);
        self.push_digits(&mut text, (self.point - 1).min(0), self.point);
        if places > 0 {
            text.push(b'.');
            self.push_digits(&mut text, self.point, self.point + places as i64);
        }
        String::from_utf8(text).unwrap_or_default()
    }

    /// Appends the digits at the positions `from..to`.
    fn push_digits(&self, text: &mut Vec<u8>, from: i64, to: i64) {
        let (start, stored) = (text.len(), |position: i64| position.clamp(0, self.digits.len() as i64) as usize);
        text.resize(start + (to.min(0) - from.min(0)) as usize, b'0');
        text.extend_from_slice(&self.digits[stored(from)..stored(to)]);
        text.resize(start + (to - from) as usize, b'0');
    }

    /// `d.ddde+XX` with exactly `places` digits after the point. Round first.
    pub fn scientific(&self, places: usize) -> String {
        let exponent = if self.digits.is_empty() { 0 } else { self.point - 1 };
        let mantissa = Self { digits: self.digits.clone(), point: 1 }.plain(places);
        format!("{mantissa}e{exponent:+03}")
    }

    /// Like `%g`: scientific below 0.0001 or with more than `widest` digits before the point.
    pub fn general(&self, widest: i64) -> String {
        if !self.digits.is_empty() && (self.point < -3 || self.point > widest) {
            self.scientific(self.digits.len() - 1)
        } else {
            self.in_full()
        }
    }

    /// Plain notation with every digit.
    pub fn in_full(&self) -> String {
        self.plain((self.digits.len() as i64 - self.point).max(0) as usize)
    }
}
