//! From floats to int8 before a product, and from integer sums back to floats after it.

use super::vector::vectorised;

/// The largest quantised input. -128 stays unused because the AVX2 kernel negates inputs.
const LIMIT: f32 = 127.0;

/// Below this, `LIMIT / peak` could overflow.
const SMALLEST_PEAK: f32 = 1e-30;

/// 1.5 * 2^23. Adding it rounds a small float to the nearest integer, ties to even, and leaves
/// that integer in the low bits. Unlike `round` and a saturating cast, this vectorises everywhere.
const ROUNDER: f32 = 12_582_912.0;

/// Fills `levels` so that `input` is about `step * levels`, and returns `step`. A vector that is
/// vanishingly small, or holds a NaN or an infinity, becomes zero.
pub(super) fn quantise(input: &[f32], levels: &mut [i8]) -> f32 {
    vectorised(
        #[inline(always)]
        || {
            // Magnitudes sort as their bits do, with infinity and NaN on top.
            let peak = f32::from_bits(input.iter().map(|x| x.abs().to_bits()).fold(0, u32::max));
            if !(SMALLEST_PEAK..=f32::MAX).contains(&peak) {
                levels.fill(0);
                return 0.0;
            }
            let gain = LIMIT / peak;
            for (level, x) in levels.iter_mut().zip(input) {
                *level = (x * gain + ROUNDER).to_bits() as i8;
            }
            peak / LIMIT
        },
    )
}

/// `output = sums * scales * step + bias`, where `step` came from [`quantise`].
pub(super) fn rescale(sums: &[i32], scales: &[f32], step: f32, bias: &[f32], output: &mut [f32]) {
    vectorised(
        #[inline(always)]
        || {
            for (((y, &sum), scale), bias) in output.iter_mut().zip(sums).zip(scales).zip(bias) {
                *y = sum as f32 * scale * step + bias;
            }
        },
    );
}
