//! A transformer's steps as candle operations, each with its gradient.
//!
//! candle-nn's fused softmax and layer norm have no backward pass, so they would silently stop gradients, and
//! candle's elementwise operations are scalar. These are vectorised, and serve inference and training alike.

mod attention;
mod dropout;
mod gelu;
pub(crate) mod lanes;
mod linear;
mod norm;
mod product;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::ops::{Deref, Range};

use candle_core::{CpuStorage, Device, InplaceOp1, Layout, Result, Storage, Tensor};

pub(super) use attention::Attention;
pub(super) use dropout::Dropout;
pub(super) use gelu::Gelu;
pub(super) use linear::Linear;
pub(super) use norm::LayerNorm;

fn span(layout: &Layout) -> Range<usize> {
    let (start, end) = layout.contiguous_offsets().expect("no step makes a strided tensor");
    start..end
}

/// An operation's argument.
fn argument<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    Ok(&storage.as_slice()?[span(layout)])
}

/// A tensor's values, without a copy.
pub(crate) fn floats(tensor: &Tensor) -> impl Deref<Target = [f32]> {
    struct Borrowed<Guard>(Guard, Range<usize>);

    impl<Guard: Deref<Target = Storage>> Deref for Borrowed<Guard> {
        type Target = [f32];

        fn deref(&self) -> &[f32] {
            match &*self.0 {
                Storage::Cpu(CpuStorage::F32(values)) => &values[self.1.clone()],
                _ => unreachable!("weights become f32 on the CPU as they are loaded"),
            }
        }
    }

    let (storage, layout) = tensor.storage_and_layout();
    Borrowed(storage, span(layout))
}

/// Changes a tensor's values in place, and so those of its clones.
pub(crate) fn change_floats(tensor: &Tensor, change: impl FnOnce(&mut [f32])) -> Result<()> {
    struct Change<F>(Cell<Option<F>>);

    impl<F: FnOnce(&mut [f32])> InplaceOp1 for Change<F> {
        fn name(&self) -> &'static str {
            "change"
        }

        fn cpu_fwd(&self, storage: &mut CpuStorage, layout: &Layout) -> Result<()> {
            match (storage, self.0.take()) {
                (CpuStorage::F32(values), Some(change)) => change(&mut values[span(layout)]),
                _ => unreachable!("weights are f32, and the operation runs once"),
            }
            Ok(())
        }
    }

    tensor.inplace_op1(&Change(Cell::new(Some(change))))
}

/// `values` as the gradient of `tensor`.
fn gradient_of(tensor: &Tensor, values: Vec<f32>) -> Result<Option<Tensor>> {
    Tensor::from_vec(values, tensor.shape(), &Device::Cpu).map(Some)
}

/// The sum of the rows.
pub(super) fn column_sums(values: &[f32], width: usize) -> Vec<f32> {
    let mut sums = vec![0.0; width];
    for row in values.chunks_exact(width) {
        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }
    sums
}
