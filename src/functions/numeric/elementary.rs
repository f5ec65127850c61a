//! Logarithms and powers with the last bit that Terraform gives on x86-64.
//!
//! Other maths libraries round differently, and the difference shows in the printed answer. So the
//! order of the floating-point operations here matters.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

/// Reduces to `2^k × m` with `m` near 1, where `ln m = 2 artanh((m - 1) / (m + 1))` converges fast.
pub fn ln(x: f64) -> f64 {
    const LN_2: (f64, f64) = (0.6931471803691238, 1.9082149292705877e-10);
    const ODD_TERMS: [f64; 4] = [0.14798198605116586, 0.1818357216161805, 0.2857142874366239, 0.6666666666666735];
    const EVEN_TERMS: [f64; 3] = [0.15313837699209373, 0.22222198432149784, 0.3999999999940942];
    if x <= 0.0 || !x.is_finite() {
        return libm::log(x);
    }
    // Terraform reads a subnormal number as if it had a leading 1, so its logarithms stop near -709.
    let (mantissa, twos) = if x.is_subnormal() { (0.5 + x / f64::MIN_POSITIVE / 2.0, -1022) } else { libm::frexp(x) };
    let (mantissa, twos) = if mantissa <= FRAC_1_SQRT_2 { (mantissa * 2.0, twos - 1) } else { (mantissa, twos) };
    let (excess, twos) = (mantissa - 1.0, f64::from(twos));
    let ratio = excess / (2.0 + excess);
    let square = ratio * ratio;
    let fourth = square * square;
    let polynomial = |terms: &[f64]| terms.iter().fold(0.0, |total, term| total * fourth + term);
    let tail = square * polynomial(&ODD_TERMS) + fourth * polynomial(&EVEN_TERMS);
    let half_square = 0.5 * excess * excess;
    twos * LN_2.0 - ((half_square - (ratio * (half_square + tail) + twos * LN_2.1)) - excess)
}

/// Shibata's method: a Taylor series for `e^(r/16) - 1`, whose argument is then doubled four times.
fn exp(x: f64) -> f64 {
    const LN_2: (f64, f64) = (0.693147180559663, 2.8235290563031577e-13);
    const FACTORIALS: [f64; 8] = [40320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0];
    let twos = (x * LOG2_E).round_ties_even();
    let small = (-twos).mul_add(LN_2.1, (-twos).mul_add(LN_2.0, x)) / 16.0;
    let series = small * FACTORIALS.iter().fold(0.0f64, |total, factorial| total.mul_add(small, 1.0 / factorial));
    let half_way = (0..3).fold(series, |less_one, _| less_one * (less_one + 2.0));
    libm::ldexp(half_way.mul_add(half_way + 2.0, 1.0), twos as i32)
}

/// The whole part of the exponent is done by squaring, and its fraction through `exp` and `ln`.
pub fn power(base: f64, exponent: f64) -> f64 {
    const SURE_OVERFLOW: i32 = 1 << 12;
    if base == 0.0 || !base.is_finite() || exponent.abs() >= i64::MAX as f64 {
        return libm::pow(base, exponent);
    }
    if exponent.abs() == 0.5 {
        return if exponent > 0.0 { base.sqrt() } else { 1.0 / base.sqrt() };
    }
    let (whole, fraction) = (exponent.abs() as u64, exponent.abs().fract());
    let (whole, fraction) = if fraction > 0.5 { (whole + 1, fraction - 1.0) } else { (whole, fraction) };
    if fraction != 0.0 && base < 0.0 {
        return f64::NAN;
    }
    // Powers of two are kept apart, so that nothing overflows before the last step.
    let mut product = (if fraction == 0.0 { 1.0 } else { exp(fraction * ln(base)) }, 0);
    let mut square = libm::frexp(base);
    for bit in 0..u64::BITS - whole.leading_zeros() {
        if square.1.abs() > SURE_OVERFLOW {
            product.1 += square.1;
            break;
        }
        if whole >> bit & 1 == 1 {
            product = (product.0 * square.0, product.1 + square.1);
        }
        let (mantissa, twos) = libm::frexp(square.0 * square.0);
        square = (mantissa, 2 * square.1 + twos);
    }
    if exponent < 0.0 { libm::ldexp(1.0 / product.0, -product.1) } else { libm::ldexp(product.0, product.1) }
}
