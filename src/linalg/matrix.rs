//! A dense layer, `W x + bias`, over float vectors.

use super::kernel::Kernel;
use super::product::{MAX_COLS, PackedWeights, Workspace};
use super::quantise::{quantise, rescale};
use crate::heap::{HeapSize, heap_size};

/// Maps vectors of `cols` inputs to vectors of `rows` outputs. Immutable, so threads share it.
pub(crate) struct Matrix {
    cols: usize,
    weights: Weights,
    bias: Box<[f32]>,
}

heap_size!(Matrix: weights, bias);

enum Weights {
    Int8 {
        packed: PackedWeights,
        scales: Box<[f32]>,
    },
    #[cfg(feature = "offline")]
    Float(Box<[f32]>),
}

impl HeapSize for Weights {
    fn heap_size(&self) -> usize {
        match self {
            Self::Int8 { packed, scales } => packed.heap_size() + scales.heap_size(),
            #[cfg(feature = "offline")]
            Self::Float(values) => values.heap_size(),
        }
    }
}

/// The buffers of [`Matrix::apply`]. One serves any number of matrices.
pub(crate) struct Scratch {
    workspace: Workspace,
    /// The quantisation step of each vector in the workspace.
    steps: Box<[f32]>,
}

heap_size!(Scratch: workspace, steps);

impl Scratch {
    /// Room for matrices of up to `max_rows` by `max_cols`, whatever the batch.
    pub fn new(max_rows: usize, max_cols: usize) -> Self {
        let workspace = Workspace::new(Kernel::native(), max_rows, max_cols);
        Self { steps: vec![0.0; workspace.width()].into(), workspace }
    }
}

impl Matrix {
    /// `weights` is row-major and may hold any `i8`. Each row has one scale and one bias.
    pub fn int8(cols: usize, weights: &[i8], scales: &[f32], bias: &[f32]) -> Result<Self, String> {
        check_shape(bias.len(), cols, weights.len())?;
        if scales.len() != bias.len() {
            return Err(format!("{} scales for {} rows", scales.len(), bias.len()));
        }
        if cols > MAX_COLS {
            return Err(format!("{cols} columns, but sums could overflow beyond {MAX_COLS}"));
        }
        if !scales.iter().chain(bias).all(|x| x.is_finite()) {
            return Err("a scale or a bias is not finite".into());
        }
        let packed = PackedWeights::new(Kernel::native(), cols, weights);
        let weights = Weights::Int8 { packed, scales: scales.into() };
        Ok(Self { cols, weights, bias: bias.into() })
    }

    /// An unquantised matrix, for measuring what int8 loses.
    #[cfg(feature = "offline")]
    pub fn float(cols: usize, weights: &[f32], bias: &[f32]) -> Result<Self, String> {
        check_shape(bias.len(), cols, weights.len())?;
        Ok(Self { cols, weights: Weights::Float(weights.into()), bias: bias.into() })
    }

    pub fn rows(&self) -> usize {
        self.bias.len()
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Writes `W x + bias` to `output` for each of the contiguous vectors in `input`.
    ///
    /// Each vector is quantised on its own, so its result depends neither on the rest of the
    /// batch nor on the kernel. One that holds a NaN or an infinity is quantised to zero.
    ///
    /// # Panics
    ///
    /// If the slices do not hold the same whole number of vectors, or `scratch` is too small.
    pub fn apply(&self, input: &[f32], output: &mut [f32], scratch: &mut Scratch) {
        let (rows, cols) = (self.rows(), self.cols());
        let count = input.len() / cols;
        assert_eq!((input.len(), output.len()), (count * cols, count * rows), "{rows}x{cols}");
        match &self.weights {
            Weights::Int8 { packed, scales } => {
                let Scratch { workspace, steps } = scratch;
                let width = workspace.width();
                for (xs, ys) in input.chunks(width * cols).zip(output.chunks_mut(width * rows)) {
                    let sums = workspace.multiply(packed, xs.len() / cols, |i, levels| {
                        steps[i] = quantise(&xs[i * cols..][..cols], levels);
                    });
                    for ((y, sums), &step) in ys.chunks_exact_mut(rows).zip(sums).zip(&*steps) {
                        rescale(sums, scales, step, &self.bias, y);
                    }
                }
            }
            #[cfg(feature = "offline")]
            Weights::Float(weights) => {
                for (x, y) in input.chunks_exact(cols).zip(output.chunks_exact_mut(rows)) {
                    for ((y, row), bias) in y.iter_mut().zip(weights.chunks(cols)).zip(&self.bias) {
                        *y = super::dot(row, x) + bias;
                    }
                }
            }
        }
    }
}

fn check_shape(rows: usize, cols: usize, weights: usize) -> Result<(), String> {
    if rows == 0 || cols == 0 {
        return Err(format!("a {rows}x{cols} matrix is empty"));
    }
    if rows.checked_mul(cols) != Some(weights) {
        return Err(format!("{weights} weights for a {rows}x{cols} matrix"));
    }
    Ok(())
}
