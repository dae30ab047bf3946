//! Float loops that the compiler can vectorise without changing their results.
//!
//! Float addition is not associative, so the compiler keeps a plain sum scalar. Here the source
//! spells out [`LANES`] partial results, which fixes the order whatever the register width.

const LANES: usize = 16;

/// Runs `work` compiled for the widest vectors this CPU has. Only inlined code is recompiled, so
/// mark the closure `#[inline(always)]`. Rust never fuses or reorders float operations, so both
/// builds of `work` give the same bits.
#[inline(always)]
pub(super) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the CPU has AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// The inner product of two vectors of one length.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    vectorised(
        #[inline(always)]
        || {
            let (a_blocks, a_tail) = a.as_chunks::<LANES>();
            let (b_blocks, b_tail) = b.as_chunks::<LANES>();
            let mut lanes = [0.0; LANES];
            for (a, b) in a_blocks.iter().zip(b_blocks) {
                lanes = std::array::from_fn(|i| lanes[i] + a[i] * b[i]);
            }
            let blocks = merge(lanes, |x, y| x + y);
            a_tail.iter().zip(b_tail).fold(blocks, |sum, (a, b)| sum + a * b)
        },
    )
}

/// `sum += weight * v`, for two vectors of one length.
pub(crate) fn add_scaled(sum: &mut [f32], weight: f32, v: &[f32]) {
    assert_eq!(sum.len(), v.len());
    vectorised(
        #[inline(always)]
        || sum.iter_mut().zip(v).for_each(|(sum, x)| *sum += weight * x),
    );
}

/// The largest value that is not NaN, or negative infinity if there is none.
pub(crate) fn max(v: &[f32]) -> f32 {
    // One instruction on x86, which `f32::max` is not.
    reduce(v, f32::NEG_INFINITY, |best, x| if x > best { x } else { best })
}

pub(crate) fn sum(v: &[f32]) -> f32 {
    reduce(v, 0.0, |sum, x| sum + x)
}

fn reduce(v: &[f32], identity: f32, op: impl Fn(f32, f32) -> f32 + Copy) -> f32 {
    vectorised(
        #[inline(always)]
        || {
            let (blocks, tail) = v.as_chunks::<LANES>();
            let mut lanes = [identity; LANES];
            for block in blocks {
                lanes = std::array::from_fn(|i| op(lanes[i], block[i]));
            }
            tail.iter().copied().fold(merge(lanes, op), op)
        },
    )
}

/// Folds the upper half of the lanes onto the lower until one is left. If this is inlined, the
/// compiler narrows the caller's loop to the two lanes of the last fold.
#[inline(never)]
fn merge(mut lanes: [f32; LANES], op: impl Fn(f32, f32) -> f32) -> f32 {
    for half in [8, 4, 2, 1] {
        for i in 0..half {
            lanes[i] = op(lanes[i], lanes[i + half]);
        }
    }
    lanes[0]
}
