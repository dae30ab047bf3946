//! Chooses the int8 kernel for the CPU at run time.

use std::sync::LazyLock;

use tract_data::prelude::DatumType;
use tract_linalg::MmmDispatch;
use tract_linalg::mmm::{MMMInputFormat, MatMatMul, Query, Suitable};

#[cfg(target_arch = "x86_64")]
use super::avx2;

/// tract's kernels for dot-product instructions, best first. Left to itself, tract can rank AMX
/// and SME above them, whose large tiles our batches would leave mostly empty, or SVE2, whose
/// kernel has no dot product.
const DOT_PRODUCT_KERNELS: [&str; 3] =
    ["avx512vnni_mmm_i32_8x8", "avxvnni_mmm_i32_8x8", "arm64simd_mmm_i32_8x8_dot"];

/// A routine that multiplies `height` rows of weights by `width` input vectors at a time.
pub(super) struct Tile {
    pub routine: Box<dyn MatMatMul>,
    /// Which of the routine's packings is int8 by int8.
    pub packing: usize,
}

impl Tile {
    pub fn height(&self) -> usize {
        self.routine.mr()
    }

    pub fn width(&self) -> usize {
        self.routine.nr()
    }

    pub fn weight_format(&self) -> &(dyn MMMInputFormat + 'static) {
        &*self.routine.packings()[self.packing].0
    }

    pub fn input_format(&self) -> &(dyn MMMInputFormat + 'static) {
        &*self.routine.packings()[self.packing].1
    }
}

impl From<Suitable> for Tile {
    fn from((routine, packing, _extractor): Suitable) -> Self {
        Self { routine, packing }
    }
}

/// Tiles that all read the same packed weights, narrowest first.
pub(super) struct Kernel {
    tiles: Vec<Tile>,
}

impl Kernel {
    /// The best kernel for this CPU.
    pub fn native() -> &'static Self {
        static NATIVE: LazyLock<Kernel> = LazyLock::new(Kernel::choose);
        &NATIVE
    }

    fn choose() -> Self {
        let named = |name| tract_tiles().find(|tile| tile.routine.name() == name);
        if let Some(tile) = DOT_PRODUCT_KERNELS.into_iter().find_map(named) {
            return Self::around(tile);
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(tiles) = avx2::tiles::<16>() {
            return Self { tiles };
        }
        let pick = MmmDispatch::native().pick(&query());
        Self::around(pick.expect("tract has a portable int8 kernel").into())
    }

    /// One of tract's tiles, after any narrow ones of ours that can share its weights: tract has
    /// none on x86, and would spend a whole tile on a single vector.
    fn around(tile: Tile) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(mut tiles) = avx2::tiles::<8>() {
            tiles.retain(|ours| ours.width() <= 2 && ours.weight_format() == tile.weight_format());
            tiles.push(tile);
            return Self { tiles };
        }
        Self { tiles: vec![tile] }
    }

    /// Every kernel this CPU can run, including those it would never choose.
    #[cfg(test)]
    pub fn runnable() -> Vec<Self> {
        let mut kernels: Vec<Self> = tract_tiles().map(|tile| Self { tiles: vec![tile] }).collect();
        #[cfg(target_arch = "x86_64")]
        {
            kernels.extend(avx2::tiles::<16>().map(|tiles| Self { tiles }));
            // Our widest tile of eight rows stands in for tract's VNNI one.
            kernels.extend(avx2::tiles::<8>().and_then(|mut tiles| tiles.pop()).map(Self::around));
        }
        kernels.push(Self::choose());
        kernels
    }

    #[cfg(any(test, feature = "offline"))]
    pub fn name(&self) -> &str {
        self.widest().routine.name()
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    pub fn widest(&self) -> &Tile {
        self.tiles.last().expect("a kernel has a tile")
    }
}

fn tract_tiles() -> impl Iterator<Item = Tile> {
    MmmDispatch::native().suitable(&query()).into_iter().map(Tile::from)
}

/// An int8 product with a small batch. An extractor would repack the weights on every call.
fn query() -> Query {
    Query { allow_extractor: false, ..Query::plain(DatumType::I32, None, None, Some(8)) }
}
