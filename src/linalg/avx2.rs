//! An int8 kernel for AVX2 without VNNI, where tract's own is several times slower.
//!
//! `maddubs` multiplies unsigned bytes by signed ones, so the weight's sign moves onto the input:
//! `w * x = |w| * (x * sign w)`. It adds pairs of products in 16 bits, which is exact because
//! inputs stay within ±127 and 2 * 128 * 127 < 2^15.

use std::arch::x86_64::*;

use tract_linalg::mmm::{DynKernel, FusedKerSpec, OutputStoreKer};
use tract_linalg::pack::{PackedI8K4, Packing};

use super::kernel::Tile;

/// Rows in one register: eight 32-bit sums, or eight groups of four weights.
const LANES: usize = 8;

/// Tiles of `HEIGHT` rows (8 or 16), narrowest first, or `None` on a CPU without AVX2. Beyond
/// four vectors the sums no longer fit in registers.
pub(super) fn tiles<const HEIGHT: usize>() -> Option<Vec<Tile>> {
    is_x86_feature_detected!("avx2").then(|| {
        vec![tile::<HEIGHT, 1>(), tile::<HEIGHT, 2>(), tile::<HEIGHT, 3>(), tile::<HEIGHT, 4>()]
    })
}

fn tile<const HEIGHT: usize, const WIDTH: usize>() -> Tile {
    const { assert!(HEIGHT == LANES || HEIGHT == 2 * LANES) };
    let name = format!("reask_avx2_i32_{HEIGHT}x{WIDTH}");
    // The constructor insists on a plain packing, which is never used.
    let (a, b) = (i8::packing(HEIGHT), i8::packing(WIDTH));
    let kernel = DynKernel::<HEIGHT, WIDTH, i32>::new(&name, run::<HEIGHT, WIDTH>, a, b)
        .with_packing(PackedI8K4::new(HEIGHT), PackedI8K4::new(WIDTH));
    Tile { routine: kernel.mmm(), packing: 1 }
}

/// Runs tract's program for one tile. Returns 0, or 1 for any program but a plain product stored
/// as contiguous vectors of `i32`.
///
/// # Safety
///
/// The CPU has AVX2, and the pointers in `program` cover a whole tile.
#[target_feature(enable = "avx2")]
unsafe fn run<const HEIGHT: usize, const WIDTH: usize>(program: &[FusedKerSpec<i32>]) -> isize {
    use FusedKerSpec::{AddMatMul, Clear, Done, Store};
    let &[Clear, AddMatMul { k, pa, pb, packing: 1 }, Store(to), Done] = program else { return 1 };
    let OutputStoreKer { ptr, row_byte_stride: 4, col_byte_stride, item_size: 4 } = to else {
        return 1;
    };
    let stride = col_byte_stride as usize / size_of::<i32>();
    // SAFETY: packing 1 holds `k` columns in groups of four, and `to` is a whole tile of `i32`.
    unsafe { multiply::<HEIGHT, WIDTH>(k.div_ceil(4), pa.cast(), pb.cast(), ptr.cast(), stride) };
    0
}

/// # Safety
///
/// `weights` points to `groups * HEIGHT` groups of four bytes, `inputs` to `groups * WIDTH`, and
/// `output` to `WIDTH` vectors of `HEIGHT` sums, `stride` apart.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn multiply<const HEIGHT: usize, const WIDTH: usize>(
    groups: usize,
    weights: *const i32,
    inputs: *const i32,
    output: *mut i32,
    stride: usize,
) {
    let ones = _mm256_set1_epi16(1);
    // For each vector, a register for each part of `LANES` rows.
    let mut sums = [[_mm256_setzero_si256(); 2]; WIDTH];
    for group in 0..groups {
        for part in 0..HEIGHT / LANES {
            // SAFETY: `group < groups`, and the part ends within the group's `HEIGHT` rows.
            let w =
                unsafe { _mm256_loadu_si256(weights.add(group * HEIGHT + part * LANES).cast()) };
            let magnitudes = _mm256_abs_epi8(w);
            for (vector, sums) in sums.iter_mut().enumerate() {
                // SAFETY: `group < groups` and `vector < WIDTH`.
                let x = unsafe { inputs.add(group * WIDTH + vector).read_unaligned() };
                let signed = _mm256_sign_epi8(_mm256_set1_epi32(x), w);
                let pairs = _mm256_maddubs_epi16(magnitudes, signed);
                sums[part] = _mm256_add_epi32(sums[part], _mm256_madd_epi16(pairs, ones));
            }
        }
    }
    for (vector, sums) in sums.iter().enumerate() {
        for (part, &sum) in sums[..HEIGHT / LANES].iter().enumerate() {
            // SAFETY: `vector < WIDTH`, and the part ends within the vector's `HEIGHT` sums.
            unsafe { _mm256_storeu_si256(output.add(vector * stride + part * LANES).cast(), sum) };
        }
    }
}
