//! The exact integer product, run through tract with buffers that are allocated once.
//!
//! tract copies a partly filled tile through a slow path. So rows are padded to the tile's height
//! and every product is exactly one tile wide; the sums of the padding are never read.

use std::slice::ChunksExact;
use std::sync::Arc;

use tract_data::internal::{Blob, Tensor, ToDim};
use tract_linalg::mmm::{
    AsInputValue, EagerPackedInput, FusedSpec, MMMInputValue, PackedExoticFact, ScratchSpace,
};
use tract_linalg::multithread::{Executor, multithread_tract_scope};
use tract_linalg::pack::{PackedFormat, PackedI8K4};
use zerocopy::IntoBytes;

use super::kernel::{Kernel, Tile};
use crate::heap::HeapSize;

/// The most columns whose products cannot overflow an `i32`.
pub(super) const MAX_COLS: usize = i32::MAX as usize / (128 * 127);

/// Dot-product instructions take columns four at a time.
const GROUP: usize = 4;

/// The most columns that any of tract's kernels reads in one step.
const LONGEST_STEP: usize = 64;

/// The most that any of tract's kernels asks for.
const ALIGNMENT: usize = 256;

/// An int8 matrix in the order its kernel reads it, padded with zeros.
pub(super) struct PackedWeights {
    kernel: &'static Kernel,
    packed: Box<dyn MMMInputValue>,
}

impl HeapSize for PackedWeights {
    fn heap_size(&self) -> usize {
        self.packed.mn() * self.packed.k()
    }
}

impl PackedWeights {
    /// Packs row-major `weights`.
    pub fn new(kernel: &'static Kernel, cols: usize, weights: &[i8]) -> Self {
        let tile = kernel.widest();
        let shape = padded_shape(tile, weights.len() / cols, cols);
        let mut padded = vec![0; shape[0] * shape[1]];
        for (to, row) in padded.chunks_exact_mut(shape[1]).zip(weights.chunks_exact(cols)) {
            to[..cols].copy_from_slice(row);
        }
        let packed = Tensor::from_shape(&shape, &padded).and_then(|tensor| {
            match tile.weight_format().downcast_ref::<PackedI8K4>() {
                // At this format's own alignment, half the loads could straddle two cache lines.
                Some(format) => {
                    PackedI8K4 { align: ALIGNMENT, ..*format }.pack_view(&tensor.view(), 1, 0)
                }
                None => tile.weight_format().prepare_one(&tensor, 1, 0),
            }
        });
        Self { kernel, packed: packed.expect("an int8 kernel packs any int8 matrix") }
    }
}

fn padded_shape(tile: &Tile, rows: usize, cols: usize) -> [usize; 2] {
    [rows.next_multiple_of(tile.height()), cols.next_multiple_of(GROUP)]
}

/// Everything a product writes to.
pub(super) struct Workspace {
    kernel: &'static Kernel,
    /// The largest padded shape that fits.
    capacity: [usize; 2],
    /// One input vector, before it is packed.
    levels: Vec<i8>,
    /// The packed inputs of each of the kernel's tiles.
    panels: Vec<Panel>,
    sums: Tensor,
    tract: Box<dyn ScratchSpace>,
}

impl HeapSize for Workspace {
    fn heap_size(&self) -> usize {
        let panels: usize = self.panels.iter().map(|panel| panel.input.panel_bytes).sum();
        self.levels.heap_size() + panels + self.sums.len() * size_of::<i32>()
    }
}

impl Workspace {
    pub fn new(kernel: &'static Kernel, max_rows: usize, max_cols: usize) -> Self {
        let widest = kernel.widest();
        let [rows, cols] = padded_shape(widest, max_rows.max(1), max_cols.max(1));
        let mut workspace = Self {
            kernel,
            capacity: [rows, cols],
            levels: vec![0; cols],
            panels: kernel.tiles().iter().map(|tile| Panel::new(tile, cols)).collect(),
            sums: Tensor::zero_aligned::<i32>(&[widest.width(), rows], ALIGNMENT)
                .expect("i32 is a plain type"),
            // SAFETY: this only boxes a default value, of the type that all i32 kernels share.
            tract: unsafe { widest.routine.allocate_scratch_space() },
        };
        // tract sizes its scratch on first use.
        let trial = PackedWeights::new(kernel, 1, &[0]);
        for tile in kernel.tiles() {
            let _ = workspace.multiply(&trial, tile.width(), |_, _| ());
        }
        workspace
    }

    /// The most vectors that one call to [`Self::multiply`] takes.
    pub fn width(&self) -> usize {
        self.kernel.widest().width()
    }

    /// Multiplies `weights` by `count` vectors and yields the sums of each, followed by padding.
    /// `fill(i, levels)` writes vector `i`, within ±127, to the start of `levels`.
    pub fn multiply(
        &mut self,
        weights: &PackedWeights,
        count: usize,
        mut fill: impl FnMut(usize, &mut [i8]),
    ) -> ChunksExact<'_, i32> {
        let (rows, cols) = (weights.packed.mn(), weights.packed.k());
        assert!(std::ptr::eq(self.kernel, weights.kernel), "weights packed for another kernel");
        assert!(rows <= self.capacity[0] && cols <= self.capacity[1], "scratch is too small");
        let (tile, panel) = (self.kernel.tiles().iter().zip(&mut self.panels))
            .find(|(tile, _)| tile.width() >= count)
            .expect("no more vectors than the widest tile takes");

        // Whatever an earlier product left in the padding columns meets zero weights.
        let levels = &mut self.levels[..cols];
        for vector in 0..count {
            fill(vector, levels);
            panel.set(vector, levels);
        }
        panel.input.fact.k = cols;

        // SAFETY: both operands are packed as this tile reads them and have `cols` columns.
        // `sums` holds `rows` of `i32` for each vector of the widest tile, as asserted above,
        // and nothing else borrows it.
        let sums = unsafe {
            let layout = tile.routine.c_from_data_and_strides(size_of::<i32>(), 1, rows as isize);
            let program = [
                FusedSpec::AddMatMul {
                    a: AsInputValue::Borrowed(&*weights.packed),
                    b: AsInputValue::Borrowed(&panel.input),
                    packing: tile.packing,
                },
                FusedSpec::Store(layout.wrap(&self.sums.view_mut())),
            ];
            // Without an executor named for this thread, tract takes a global lock to find one.
            multithread_tract_scope(Executor::SingleThread, || {
                tile.routine.run_with_scratch_space(rows, tile.width(), &mut *self.tract, &program)
            })
            .expect("every kernel runs a plain product");
            self.sums.as_slice_unchecked::<i32>()
        };
        sums[..count * rows].chunks_exact(rows)
    }
}

/// A tile's input vectors, interleaved. tract's packers allocate, so this one refills in place.
struct Panel {
    input: EagerPackedInput,
    /// Whether the vectors take turns by [`GROUP`] columns rather than by one.
    grouped: bool,
}

impl Panel {
    fn new(tile: &Tile, cols: usize) -> Self {
        let (format, width) = (tile.input_format(), tile.width());
        let grouped = format.is::<PackedI8K4>();
        assert!(grouped || format.is::<PackedFormat>(), "unknown packing {format}");
        // Kernels may load a step past the last column.
        let panel_bytes = (cols + LONGEST_STEP) * width;
        let zeros = Blob::from_bytes_alignment(&vec![0; panel_bytes], ALIGNMENT);
        let format = tile.routine.packings()[tile.packing].1.clone();
        let input = EagerPackedInput {
            fact: PackedExoticFact { format, mn: width.to_dim(), k: cols },
            packed: Arc::new(zeros.expect("the alignment is a power of two")),
            panel_bytes,
            mn: width,
        };
        Self { input, grouped }
    }

    fn set(&mut self, vector: usize, levels: &[i8]) {
        let width = self.input.mn;
        let panel = Arc::get_mut(&mut self.input.packed).expect("a panel is never shared");
        if self.grouped {
            interleave::<GROUP>(levels.as_bytes(), panel, vector, width);
        } else {
            interleave::<1>(levels.as_bytes(), panel, vector, width);
        }
    }
}

/// Copies each run of `N` bytes to place `vector` among `width` such runs.
fn interleave<const N: usize>(bytes: &[u8], panel: &mut [u8], vector: usize, width: usize) {
    let turns = panel.as_chunks_mut::<N>().0.chunks_exact_mut(width);
    for (turn, run) in turns.zip(bytes.as_chunks::<N>().0) {
        turn[vector] = *run;
    }
}
