//! The arithmetic of the hot path, without allocation.
//!
//! A tract plan allocates at every step, so the networks call `tract-linalg`'s kernels directly.
//! tract does not promise that this layer is stable, which is why no other module names it.
//!
//! [`Matrix::apply`] quantises its input (`quantise`), multiplies in integers (`product`) with
//! the best kernel for the CPU (`kernel`, `avx2`), and scales the sums back. Integer sums are
//! exact and float sums have a fixed order, so every CPU gives the same bits. Only the
//! activations differ, in their last bits, between instruction sets.

mod activation;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod kernel;
mod matrix;
mod product;
mod quantise;
#[cfg(test)]
mod tests;
mod vector;

use std::cell::Cell;

pub(crate) use activation::{exp, sigmoid, tanh};
pub(crate) use matrix::{Matrix, Scratch};
pub(crate) use vector::{add_scaled, dot, max, sum};

/// Makes the allocations that tract would otherwise make on this thread's first product and
/// activation. Later calls on the same thread only read a flag.
pub(crate) fn warm_up() {
    thread_local!(static WARM: Cell<bool> = const { Cell::new(false) });
    if WARM.replace(true) {
        return;
    }
    // tract's thread-local buffers grow with the kernel's tile, never with the data, so the
    // smallest inputs are enough. A new workspace runs every tile once.
    product::Workspace::new(kernel::Kernel::native(), 1, 1);
    for activation in [sigmoid, tanh, exp] {
        activation(&mut [0.0]);
    }
}

/// The name of the int8 kernel chosen for this CPU.
#[cfg(any(test, feature = "offline"))]
pub(crate) fn kernel_name() -> &'static str {
    kernel::Kernel::native().name()
}
