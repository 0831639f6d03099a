//! The forward and backward pass of one network (equations 6 to 8, and 10 to 12), a strip at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16};
use fearless_simd_macros::simd;
use thetabox_numeric::adam::Step;
use thetabox_numeric::simd::Lanes;

use super::strip::{STRIP, Strip, VECTORS, add_product, tanh, tanh_slope, transpose};
use super::weights::Learned;

/// The weights that all examinees, or all items, share. The fields are in the order of the flat list.
pub(super) struct Layers<'w> {
    pub first_bias: &'w [f32],
    /// For each first-layer unit, its weight into each second-layer unit.
    pub hidden: Vec<&'w [f32]>,
    pub hidden_bias: &'w [f32],
    pub output: &'w [f32],
    pub output_bias: f32,
    hidden_transposed: Vec<Vec<f32>>,
}

impl<'w> Layers<'w> {
    pub fn new(weights: &'w [f32], [first, second]: [usize; 2]) -> Self {
        let (first_bias, rest) = weights.split_at(first);
        let (hidden, rest) = rest.split_at(first * second);
        let (hidden_bias, rest) = rest.split_at(second);
        let hidden: Vec<_> = hidden.chunks(second).collect();
        let hidden_transposed =
            (0..second).map(|unit| hidden.iter().map(|row| row[unit]).collect()).collect();
        Self {
            first_bias,
            hidden,
            hidden_bias,
            output: &rest[..second],
            output_bias: rest[second],
            hidden_transposed,
        }
    }
}

/// One strip's activations, and what the backward pass makes of them.
pub(super) struct Activations {
    first: Vec<Strip>,
    /// The backward pass overwrites these with the gradient at the second layer's inputs.
    second: Vec<Strip>,
    first_gradient: Vec<Strip>,
    transposed: Box<[Strip; STRIP]>,
}

impl Activations {
    pub fn new([first, second]: [usize; 2]) -> Self {
        Self {
            first: vec![Strip::ZERO; first],
            second: vec![Strip::ZERO; second],
            first_gradient: vec![Strip::ZERO; first],
            transposed: Box::new([Strip::ZERO; STRIP]),
        }
    }
}

/// The gradient of [`Layers`], summed over some strips but not yet across lanes.
pub(super) struct Gradient {
    first_bias: Vec<Lanes>,
    /// For each 64 second-layer units, a strip for each first-layer unit.
    hidden: Vec<Strip>,
    hidden_bias: Vec<Lanes>,
    output: Vec<Lanes>,
    output_bias: f32,
}

impl Gradient {
    pub fn zero([first, second]: [usize; 2]) -> Self {
        Self {
            first_bias: vec![Lanes::default(); first],
            hidden: vec![Strip::ZERO; second.div_ceil(STRIP) * first],
            hidden_bias: vec![Lanes::default(); second],
            output: vec![Lanes::default(); second],
            output_bias: 0.0,
        }
    }

    /// The gradient in the order of the flat list of weights.
    pub fn flatten(&self) -> Vec<f32> {
        let (first, second) = (self.first_bias.len(), self.output.len());
        let total = |lanes: &Lanes| lanes.0.iter().sum::<f32>();
        let mut flat = Vec::with_capacity((first + 2) * (second + 1));
        flat.extend(self.first_bias.iter().map(total));
        for unit in 0..first {
            for (part, strips) in self.hidden.chunks(first).enumerate() {
                flat.extend_from_slice(&strips[unit].0[..STRIP.min(second - part * STRIP)]);
            }
        }
        flat.extend(self.hidden_bias.iter().chain(&self.output).map(total));
        flat.push(self.output_bias);
        flat
    }
}

/// The network's output for the strip whose own first-layer weights are `own`.
#[simd]
pub(super) fn forward<S: Simd>(
    simd: S,
    layers: &Layers<'_>,
    own: &[Learned],
    work: &mut Activations,
) -> Strip {
    for ((activation, own), &bias) in work.first.iter_mut().zip(own).zip(layers.first_bias) {
        for vector in 0..VECTORS {
            activation.store(vector, own.value.load(simd, vector) + bias);
        }
    }
    // A pass of its own, so that the short one above has many weights on their way from memory at once.
    for activation in &mut work.first {
        for vector in 0..VECTORS {
            activation.store(vector, tanh(activation.load(simd, vector)));
        }
    }
    for (sum, &bias) in work.second.iter_mut().zip(layers.hidden_bias) {
        sum.0.fill(bias);
    }
    add_product(simd, &layers.hidden_transposed, &work.first, &mut work.second);
    let mut outputs = Strip([layers.output_bias; STRIP]);
    for (unit, &weight) in work.second.iter_mut().zip(layers.output) {
        for vector in 0..VECTORS {
            let activation = tanh(unit.load(simd, vector));
            unit.store(vector, activation);
            outputs.store(vector, activation.mul_add(weight, outputs.load(simd, vector)));
        }
    }
    outputs
}

/// Carries the loss's gradient at the outputs back through the layers that all share, and adds to their `gradient`.
#[simd]
pub(super) fn backward<S: Simd>(
    simd: S,
    layers: &Layers<'_>,
    at_outputs: &Strip,
    work: &mut Activations,
    gradient: &mut Gradient,
) {
    let mut output_bias = f32x16::splat(simd, 0.0);
    for vector in 0..VECTORS {
        output_bias += at_outputs.load(simd, vector);
    }
    gradient.output_bias += output_bias.reduce_sum();
    let sums = gradient.output.iter_mut().zip(&mut gradient.hidden_bias);
    for ((unit, &weight), (output, bias)) in work.second.iter_mut().zip(layers.output).zip(sums) {
        for vector in 0..VECTORS {
            let (activation, at_output) = (unit.load(simd, vector), at_outputs.load(simd, vector));
            let at_input = at_output * weight * tanh_slope(activation);
            unit.store(vector, at_input);
            output.store(activation.mul_add(at_output, output.load(simd)));
            bias.store(bias.load(simd) + at_input);
        }
    }
    for (units, sums) in work.second.chunks(STRIP).zip(gradient.hidden.chunks_mut(work.first.len())) {
        transpose(simd, units, &mut work.transposed);
        add_product(simd, &work.first, &work.transposed[..], sums);
    }
    work.first_gradient.fill(Strip::ZERO);
    add_product(simd, &layers.hidden, &work.second, &mut work.first_gradient);
}

/// Ends the backward pass. Nobody else's loss depends on `own`, so it is updated while it is still in the cache.
#[simd]
pub(super) fn update<S: Simd>(
    simd: S,
    step: &Step,
    work: &Activations,
    own: &mut [Learned],
    gradient: &mut Gradient,
) {
    let units = work.first.iter().zip(&work.first_gradient);
    for ((own, bias), (activation, at_output)) in own.iter_mut().zip(&mut gradient.first_bias).zip(units) {
        for vector in 0..VECTORS {
            let at_input = at_output.load(simd, vector) * tanh_slope(activation.load(simd, vector));
            bias.store(bias.load(simd) + at_input);
            own.descend(simd, step, vector, at_input);
        }
    }
}
