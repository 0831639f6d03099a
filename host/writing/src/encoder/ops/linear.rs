//! A fully connected layer.

use candle_core::{CpuStorage, CustomOp3, Layout, Result, Shape, Tensor};

use super::product::{Matrix, add_product};
use super::{argument, column_sums, floats, gradient_of};

/// Takes inputs `[rows, in]`, weights `[out, in]` and biases `[out]`.
pub(crate) struct Linear;

impl CustomOp3 for Linear {
    fn name(&self) -> &'static str {
        "linear"
    }

    fn cpu_fwd(
        &self,
        inputs: &CpuStorage,
        inputs_layout: &Layout,
        weights: &CpuStorage,
        weights_layout: &Layout,
        biases: &CpuStorage,
        biases_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (rows, width) = inputs_layout.shape().dims2()?;
        let inputs = Matrix::new(argument(inputs, inputs_layout)?, width);
        let weights = Matrix::new(argument(weights, weights_layout)?, width);
        let biases = argument(biases, biases_layout)?;
        let mut outputs = biases.repeat(rows);
        add_product(inputs, weights.transposed(), &mut outputs, biases.len());
        Ok((CpuStorage::F32(outputs), (rows, biases.len()).into()))
    }

    fn bwd(
        &self,
        inputs: &Tensor,
        weights: &Tensor,
        biases: &Tensor,
        _: &Tensor,
        by_outputs: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let (outputs, width) = weights.dims2()?;
        let by_outputs = floats(by_outputs);
        let slopes = Matrix::new(&by_outputs, outputs);
        let gradient = |tensor: &Tensor, slopes: Matrix<'_>, other: &Tensor| {
            let mut sums = vec![0.0; tensor.elem_count()];
            add_product(slopes, Matrix::new(&floats(other), width), &mut sums, width);
            gradient_of(tensor, sums)
        };
        Ok((
            gradient(inputs, slopes, weights)?,
            gradient(weights, slopes.transposed(), inputs)?,
            gradient_of(biases, column_sums(&by_outputs, outputs))?,
        ))
    }
}
