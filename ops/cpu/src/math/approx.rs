//! `f32` functions without calls or branches, so that loops over them vectorise.

#[inline(always)]
fn polynomial<const N: usize>(x: f32, highest_first: [f32; N]) -> f32 {
    let mut sum = highest_first[0];
    for coefficient in &highest_first[1..] {
        sum = sum * x + coefficient;
    }
    sum
}

/// Within 3e-7 of the true value, relatively. Results below 1e-38 are zero, so that a softmax
/// hands no subnormal numbers to the matrix multiply after it.
#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    // ln 2 in two parts, the first short enough for its multiples to be exact.
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = (std::f64::consts::LN_2 - LN_2_HIGH as f64) as f32;
    const LEAST: f32 = -86.9;
    // Twice the Taylor series, against a power of two that is one too low: 2^128 is no `f32`.
    const SERIES: [f32; 7] = [
        1.0 / 360.0,
        1.0 / 60.0,
        1.0 / 12.0,
        1.0 / 3.0,
        1.0,
        2.0,
        2.0,
    ];

    let bounded = x.clamp(LEAST, 89.0);
    let shifted = bounded * std::f32::consts::LOG2_E + ROUNDER;
    let power = shifted - ROUNDER;
    let rest = bounded - power * LN_2_HIGH - power * LN_2_LOW;
    let half_scale = f32::from_bits(shifted.to_bits().wrapping_add(126) << 23);
    let value = polynomial(rest, SERIES) * half_scale;
    if x < LEAST { 0.0 } else { value }
}

#[inline(always)]
pub(crate) fn tanh(x: f32) -> f32 {
    // Lambert's continued fraction x / (1 + x^2 / (3 + x^2 / (5 + ..))), cut after 21.
    const ABOVE: [f32; 6] = [
        1.0,
        2145.0,
        675_675.0,
        64_324_260.0,
        1.964_187_3e9,
        1.374_931e10,
    ];
    const BELOW: [f32; 6] = [
        66.0,
        45_045.0,
        7_567_560.0,
        4.135_131e8,
        6.547_290_6e9,
        1.374_931e10,
    ];
    let x = x.clamp(-9.0, 9.0);
    (x * polynomial(x * x, ABOVE) / polynomial(x * x, BELOW)).clamp(-1.0, 1.0)
}

#[inline(always)]
pub(crate) fn erf(x: f32) -> f32 {
    const SERIES: [f32; 5] = [1.0 / 216.0, -1.0 / 42.0, 0.1, -1.0 / 3.0, 1.0];
    // Abramowitz and Stegun's formula 7.1.26.
    const TAIL: [f32; 6] = [
        1.061_405_4,
        -1.453_152,
        1.421_413_8,
        -0.284_496_72,
        0.254_829_6,
        0.0,
    ];
    let near_zero = std::f32::consts::FRAC_2_SQRT_PI * x * polynomial(x * x, SERIES);
    let tail = polynomial(1.0 / (1.0 + 0.327_591_1 * x.abs()), TAIL) * exp(-x * x);
    if x.abs() < 0.4 {
        near_zero
    } else {
        (1.0 - tail).copysign(x)
    }
}
