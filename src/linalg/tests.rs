use fastrand::Rng;

use super::kernel::Kernel;
use super::product::{MAX_COLS, PackedWeights, Workspace};
use super::quantise::quantise;
use super::*;

/// Rows by columns: whole tiles, ragged ones, and shapes from the networks.
const SHAPES: [(usize, usize); 9] =
    [(1, 1), (258, 384), (3, 2), (8, 4), (15, 7), (16, 64), (17, 65), (65, 131), (384, 128)];

fn floats(rng: &mut Rng, len: usize) -> Vec<f32> {
    (0..len).map(|_| rng.f32() * 2.0 - 1.0).collect()
}

fn bits(v: &[f32]) -> Vec<u32> {
    v.iter().map(|x| x.to_bits()).collect()
}

/// A random matrix, with the float weights and the bias that it stands for.
fn layer(rng: &mut Rng, rows: usize, cols: usize) -> (Matrix, Vec<f32>, Vec<f32>) {
    let levels: Vec<i8> = (0..rows * cols).map(|_| rng.i8(..)).collect();
    let scales: Vec<f32> = (0..rows).map(|_| rng.f32() / 128.0).collect();
    let bias = floats(rng, rows);
    let weights = levels.iter().enumerate().map(|(i, &w)| f32::from(w) * scales[i / cols]);
    (Matrix::int8(cols, &levels, &scales, &bias).unwrap(), weights.collect(), bias)
}

fn apply(matrix: &Matrix, input: &[f32]) -> Vec<f32> {
    let mut output = vec![f32::NAN; input.len() / matrix.cols() * matrix.rows()];
    matrix.apply(input, &mut output, &mut Scratch::new(matrix.rows(), matrix.cols()));
    output
}

/// Checks every runnable kernel against a scalar product, on weights and inputs from `draw`.
fn assert_exact(shapes: &[(usize, usize)], mut draw: impl FnMut() -> i8) {
    let (max_rows, max_cols) = shapes.iter().fold((0, 0), |a, b| (b.0.max(a.0), b.1.max(a.1)));
    for kernel in Kernel::runnable().leak().iter() {
        // Shared between shapes, so that each product meets the leftovers of the last.
        let mut workspace = Workspace::new(kernel, max_rows, max_cols);
        for &(rows, cols) in shapes {
            let weights: Vec<i8> = (0..rows * cols).map(|_| draw()).collect();
            let inputs: Vec<Vec<i8>> =
                (0..17).map(|_| (0..cols).map(|_| draw().max(-127)).collect()).collect();
            let expected: Vec<_> = inputs.iter().map(|x| scalar_product(&weights, x)).collect();
            let packed = PackedWeights::new(kernel, cols, &weights);
            for count in 1..=inputs.len() {
                let mut found = Vec::new();
                for batch in inputs[..count].chunks(workspace.width()) {
                    let sums = workspace.multiply(&packed, batch.len(), |i, levels| {
                        levels[..cols].copy_from_slice(&batch[i]);
                    });
                    found.extend(sums.map(|sums| sums[..rows].to_vec()));
                }
                assert!(found == expected[..count], "{} {rows}x{cols}x{count}", kernel.name());
            }
        }
    }
}

fn scalar_product(weights: &[i8], x: &[i8]) -> Vec<i32> {
    let row_sum = |row: &[i8]| row.iter().zip(x).map(|(&w, &x)| i32::from(w) * i32::from(x)).sum();
    weights.chunks(x.len()).map(row_sum).collect()
}

#[test]
fn every_kernel_is_exact() {
    let mut rng = Rng::with_seed(1);
    assert_exact(&SHAPES, || rng.i8(..));
}

#[test]
fn every_kernel_is_exact_at_the_extremes() {
    let mut rng = Rng::with_seed(2);
    assert_exact(&SHAPES, || [-128, -127, 0, 127][rng.usize(..4)]);
    assert_exact(&[(17, 65)], || 127);
    assert_exact(&[(17, 65), (1, MAX_COLS)], || -128);
}

#[test]
fn quantising_rounds_to_the_nearest_level() {
    let mut rng = Rng::with_seed(3);
    for magnitude in [1e-25, 1e-3, 1.0, 1e9, f32::MAX] {
        let input: Vec<f32> = floats(&mut rng, 203).iter().map(|x| x * magnitude).collect();
        let mut levels = vec![0; input.len()];
        let step = quantise(&input, &mut levels);
        assert_eq!(levels.iter().map(|level| level.unsigned_abs()).max(), Some(127));
        for (x, &level) in input.iter().zip(&levels) {
            assert!((x / step - f32::from(level)).abs() < 0.5001, "{x} became {level} * {step}");
        }
    }
}

#[test]
fn apply_is_close_to_a_float_product() {
    let mut rng = Rng::with_seed(4);
    for (rows, cols) in SHAPES {
        let (matrix, weights, bias) = layer(&mut rng, rows, cols);
        let input = floats(&mut rng, 11 * cols);
        // About six standard deviations of the rounding noise, at the largest scale.
        let tolerance = (cols as f32).sqrt() / 127.0;
        for (x, y) in input.chunks(cols).zip(apply(&matrix, &input).chunks(rows)) {
            for ((row, bias), y) in weights.chunks(cols).zip(&bias).zip(y) {
                assert!((dot(row, x) + bias - y).abs() < tolerance, "{rows}x{cols}");
            }
        }
    }
}

#[test]
fn a_vector_ignores_its_batch() {
    let mut rng = Rng::with_seed(5);
    for (rows, cols) in SHAPES {
        let (matrix, ..) = layer(&mut rng, rows, cols);
        let mut input = floats(&mut rng, 37 * cols);
        (input[0], input[2 * cols]) = (1e6, f32::NAN);
        let alone: Vec<f32> = input.chunks(cols).flat_map(|x| apply(&matrix, x)).collect();
        for count in (0..=17).chain([37]) {
            assert_eq!(bits(&apply(&matrix, &input[..count * cols])), bits(&alone[..count * rows]));
        }
    }
}

#[test]
fn degenerate_inputs_give_the_bias() {
    let (matrix, _, bias) = layer(&mut Rng::with_seed(6), 5, 2);
    for input in [[0.0, -0.0], [1e-44, 0.0], [1.0, f32::NAN], [f32::NEG_INFINITY, 1.0]] {
        assert_eq!(apply(&matrix, &input), bias);
    }
}

#[test]
fn malformed_matrices_are_refused() {
    assert!(Matrix::int8(0, &[], &[1.0], &[0.0]).is_err());
    assert!(Matrix::int8(2, &[], &[], &[]).is_err());
    assert!(Matrix::int8(2, &[1, 2, 3], &[1.0], &[0.0]).is_err());
    assert!(Matrix::int8(2, &[1, 2], &[1.0, 1.0], &[0.0]).is_err());
    assert!(Matrix::int8(2, &[1, 2], &[f32::NAN], &[0.0]).is_err());
    assert!(Matrix::int8(usize::MAX, &[1, 2], &[1.0; 2], &[0.0; 2]).is_err());
    assert!(Matrix::int8(MAX_COLS + 1, &vec![0; MAX_COLS + 1], &[1.0], &[0.0]).is_err());
}

#[test]
#[should_panic(expected = "scratch is too small")]
fn a_small_scratch_is_caught() {
    let (matrix, ..) = layer(&mut Rng::with_seed(7), 100, 8);
    matrix.apply(&[0.0; 8], &mut [0.0; 100], &mut Scratch::new(1, 8));
}

#[test]
#[cfg(feature = "offline")]
fn a_float_matrix_is_not_quantised() {
    let matrix = Matrix::float(2, &[1.0, 2.0, 3.0, 4.0], &[0.5, -0.5]).unwrap();
    assert_eq!(apply(&matrix, &[1024.0, 0.25, 0.0, 1.0]), [1025.0, 3072.5, 2.5, 3.5]);
    assert!(Matrix::float(2, &[1.0], &[0.0]).is_err());
}

#[test]
fn activations_match_libm() {
    let inputs: Vec<f32> = (-2000..=2000).map(|i| i as f32 / 25.0).collect();
    let assert_close = |ours: fn(&mut [f32]), reference: fn(f32) -> f32, floor: f32| {
        let mut outputs = inputs.clone();
        ours(&mut outputs);
        for (&x, y) in inputs.iter().zip(outputs) {
            let expected = reference(x);
            assert!((y - expected).abs() <= 2e-6 * expected.abs().max(floor), "{x} gave {y}");
        }
    };
    assert_close(sigmoid, |x| 1.0 / (1.0 + libm::expf(-x)), 1.0);
    assert_close(tanh, libm::tanhf, 1.0);
    assert_close(exp, libm::expf, 0.0);
}

#[test]
fn exp_of_a_masked_score_is_zero() {
    let mut scores = [f32::NEG_INFINITY, f32::MIN, -1e4];
    exp(&mut scores);
    assert_eq!(scores, [0.0; 3]);
}

#[test]
fn activations_ignore_alignment_and_length() {
    let inputs: Vec<f32> = floats(&mut Rng::with_seed(8), 200).iter().map(|x| x * 9.0).collect();
    for activation in [sigmoid, tanh, exp] {
        let mut whole = inputs.clone();
        activation(&mut whole);
        for start in 0..17 {
            for len in [0, 1, 7, 33, 180] {
                let mut part = inputs.clone();
                activation(&mut part[start..][..len]);
                assert_eq!(bits(&part[start..][..len]), bits(&whole[start..][..len]));
            }
        }
    }
}

#[test]
fn vector_loops_match_plain_ones() {
    let mut rng = Rng::with_seed(9);
    for len in 0..70 {
        // Small integers add exactly in any order.
        let mut integers = || (0..len).map(|_| f32::from(rng.i8(..))).collect::<Vec<_>>();
        let (a, b) = (integers(), integers());
        assert_eq!(dot(&a, &b), a.iter().zip(&b).map(|(a, b)| a * b).sum::<f32>());
        assert_eq!(sum(&a), a.iter().sum::<f32>());
        assert_eq!(max(&a), a.iter().copied().fold(f32::NEG_INFINITY, f32::max));
        let mut total = a.clone();
        add_scaled(&mut total, 0.5, &b);
        assert!(total.into_iter().eq(a.iter().zip(&b).map(|(a, b)| a + 0.5 * b)));
    }
    assert_eq!(max(&[f32::NAN, -1.0, f32::NAN]), -1.0);
}

#[test]
fn matrices_are_shared_and_scratch_moves() {
    warm_up();
    let (matrix, ..) = layer(&mut Rng::with_seed(10), 20, 3);
    let (input, mut output, mut scratch) = ([1.0, 2.0, 3.0], [0.0; 20], Scratch::new(20, 3));
    std::thread::scope(|scope| {
        scope.spawn(|| matrix.apply(&input, &mut output, &mut scratch));
    });
    assert_eq!(apply(&matrix, &input), output, "{}", kernel_name());
}
