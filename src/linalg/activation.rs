//! tract's vectorised activations, in place.
//!
//! tract sends the unaligned ends of a slice through the same kernel as its middle, so a value's
//! result does not depend on where it lies.

use std::sync::LazyLock;

use tract_linalg::Func;
use tract_linalg::element_wise::ElementWise;

/// Searching tract's registry allocates, so each kernel is looked up once.
type Activation = LazyLock<Box<dyn ElementWise<f32>>>;

pub(crate) fn sigmoid(v: &mut [f32]) {
    static SIGMOID: Activation = LazyLock::new(|| look_up(Func::Sigmoid));
    run(&SIGMOID, v);
}

pub(crate) fn tanh(v: &mut [f32]) {
    static TANH: Activation = LazyLock::new(|| look_up(Func::Tanh));
    run(&TANH, v);
}

pub(crate) fn exp(v: &mut [f32]) {
    static EXP: Activation = LazyLock::new(|| look_up(Func::Exp));
    run(&EXP, v);
}

fn look_up(func: Func) -> Box<dyn ElementWise<f32>> {
    func.ew_f32().expect("tract has a portable kernel for every activation")
}

fn run(activation: &Activation, v: &mut [f32]) {
    activation.run(v).expect("an activation accepts any slice");
}
