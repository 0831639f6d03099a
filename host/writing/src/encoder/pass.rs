//! One run through a network. A training pass draws dropout masks, and records each step to send gradients back.
//!
//! candle's own backward pass adds each gradient to fresh zeros on a pool of spinning threads. With an essay
//! already on every core, that takes half as long again as the training itself.

use std::collections::HashMap;

use candle_core::{CustomOp1, CustomOp3, Device, Result, Tensor, TensorId};
use rand::{Rng, SeedableRng};
use thetabox_numeric::random::Generator;

use super::ops::{Dropout, floats};

/// From the gradient of a step's output to those of its inputs.
type Backward = Box<dyn FnOnce(&Tensor) -> Result<Vec<Option<Tensor>>>>;

struct Step {
    inputs: Vec<TensorId>,
    output: TensorId,
    backward: Backward,
}

pub(crate) struct Pass(Option<Training>);

struct Training {
    dropout: f32,
    seeds: Generator,
    steps: Vec<Step>,
}

impl Pass {
    pub fn inference() -> Self {
        Self(None)
    }

    /// `dropout` is the share of values to drop.
    pub fn training(dropout: f32, seed: u64) -> Self {
        Self(Some(Training { dropout, seeds: Generator::seed_from_u64(seed), steps: Vec::new() }))
    }

    /// Sends the `gradient` of `output` back, and returns the gradients of the weights and other inputs.
    pub fn gradients(self, output: &Tensor, gradient: Tensor) -> Result<HashMap<TensorId, Tensor>> {
        let mut gradients = HashMap::from([(output.id(), gradient)]);
        for step in self.0.into_iter().flat_map(|training| training.steps).rev() {
            let Some(by_output) = gradients.remove(&step.output) else { continue };
            for (input, gradient) in step.inputs.into_iter().zip((step.backward)(&by_output)?) {
                let gradient = gradient.expect("each operation has a gradient for each input");
                let total = match gradients.get(&input) {
                    Some(earlier) => sum(earlier, &gradient)?,
                    None => gradient,
                };
                gradients.insert(input, total);
            }
        }
        Ok(gradients)
    }

    pub(super) fn apply(&mut self, input: &Tensor, operation: impl CustomOp1 + 'static) -> Result<Tensor> {
        let output = input.apply_op1_no_bwd(&operation)?;
        self.record([input], output, move |[input], output, by| Ok(vec![operation.bwd(input, output, by)?]))
    }

    pub(super) fn apply3(
        &mut self,
        inputs: [&Tensor; 3],
        operation: impl CustomOp3 + 'static,
    ) -> Result<Tensor> {
        let output = inputs[0].apply_op3_no_bwd(inputs[1], inputs[2], &operation)?;
        self.record(inputs, output, move |[first, second, third], output, by| {
            Ok(<[_; 3]>::from(operation.bwd(first, second, third, output, by)?).into())
        })
    }

    pub(super) fn add(&mut self, left: &Tensor, right: &Tensor) -> Result<Tensor> {
        self.record([left, right], sum(left, right)?, |_, _, by| Ok(vec![Some(by.clone()); 2]))
    }

    pub(super) fn rows(&mut self, table: &Tensor, rows: impl IntoIterator<Item = u32>) -> Result<Tensor> {
        let rows = Tensor::from_iter(rows, &Device::Cpu)?;
        self.record([table], table.index_select(&rows, 0)?, move |[table], _, by| {
            Ok(vec![Some(table.zeros_like()?.index_add(&rows, by, 0)?)])
        })
    }

    pub fn tanh(&mut self, input: &Tensor) -> Result<Tensor> {
        self.record([input], input.tanh()?, |_, output, by| Ok(vec![Some((by * (1.0 - output.sqr()?)?)?)]))
    }

    pub fn drop_out(&mut self, values: Tensor) -> Result<Tensor> {
        match self.next_dropout() {
            Some(dropout) => self.apply(&values, dropout),
            None => Ok(values),
        }
    }

    pub(super) fn next_dropout(&mut self) -> Option<Dropout> {
        self.0.as_mut().map(|training| Dropout { share: training.dropout, seed: training.seeds.next_u32() })
    }

    /// `backward` takes the inputs, the output and the output's gradient.
    fn record<const INPUTS: usize>(
        &mut self,
        inputs: [&Tensor; INPUTS],
        output: Tensor,
        backward: impl FnOnce(&[Tensor; INPUTS], &Tensor, &Tensor) -> Result<Vec<Option<Tensor>>> + 'static,
    ) -> Result<Tensor> {
        if let Some(training) = &mut self.0 {
            let (kept_inputs, kept_output) = (inputs.map(Tensor::clone), output.clone());
            training.steps.push(Step {
                inputs: inputs.map(Tensor::id).into(),
                output: output.id(),
                backward: Box::new(move |by| backward(&kept_inputs, &kept_output, by)),
            });
        }
        Ok(output)
    }
}

/// Adds two tensors on this thread, where candle would use its own pool.
fn sum(left: &Tensor, right: &Tensor) -> Result<Tensor> {
    let sums = floats(left).iter().zip(&*floats(right)).map(|(left, right)| left + right).collect();
    Tensor::from_vec(sums, left.shape(), &Device::Cpu)
}
