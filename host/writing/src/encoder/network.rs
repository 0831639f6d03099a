//! The transformer that BERT, DistilBERT, RoBERTa and XLM-R share.

use candle_core::{Device, Result, Tensor};
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::ops::{Attention, Dropout, Gelu, LayerNorm, Linear};
use super::tokens::Sequence;

/// Clones share their weights.
#[derive(Clone)]
pub(crate) struct Network {
    pub embeddings: Embeddings,
    pub layers: Vec<Layer>,
}

/// The source of dropout masks.
pub(crate) enum Noise {
    /// For inference.
    Off,
    On {
        share: f32,
        seeds: Xoshiro256PlusPlus,
    },
}

impl Noise {
    fn next(&mut self) -> Option<Dropout> {
        match self {
            Self::Off => None,
            Self::On { share, seeds } => Some(Dropout { share: *share, seed: seeds.next_u32() }),
        }
    }

    pub fn apply(&mut self, values: Tensor) -> Result<Tensor> {
        match self.next() {
            Some(dropout) => values.apply_op1(dropout),
            None => Ok(values),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Dense {
    /// `[outputs, inputs]`
    pub weights: Tensor,
    pub biases: Tensor,
}

impl Dense {
    pub fn forward(&self, inputs: &Tensor) -> Result<Tensor> {
        inputs.apply_op3(&self.weights, &self.biases, Linear)
    }

    pub fn parameters(&mut self) -> [&mut Tensor; 2] {
        [&mut self.weights, &mut self.biases]
    }
}

#[derive(Clone)]
pub(super) struct Norm {
    pub gains: Tensor,
    pub biases: Tensor,
    pub epsilon: f32,
}

impl Norm {
    fn forward(&self, inputs: &Tensor) -> Result<Tensor> {
        inputs.apply_op3(&self.gains, &self.biases, LayerNorm { epsilon: self.epsilon })
    }

    fn parameters(&mut self) -> [&mut Tensor; 2] {
        [&mut self.gains, &mut self.biases]
    }
}

#[derive(Clone)]
pub(crate) struct Embeddings {
    pub words: Tensor,
    pub(super) positions: Tensor,
    pub(super) segments: Tensor,
    pub(super) norm: Norm,
}

impl Embeddings {
    /// The sequences' tokens, end to end, as `[tokens, width]`.
    pub fn forward(&self, sequences: &[Sequence], noise: &mut Noise) -> Result<Tensor> {
        let rows = |table: &Tensor, of: &dyn Fn(&Sequence) -> Vec<u32>| {
            table.index_select(&Tensor::from_iter(sequences.iter().flat_map(of), &Device::Cpu)?, 0)
        };
        // A model with one kind of segment reads both parts of a pair as that kind.
        let last_segment = self.segments.dim(0)? as u32 - 1;
        let words = rows(&self.words, &|sequence| sequence.tokens.clone())?;
        let positions = rows(&self.positions, &|sequence| (0..sequence.len() as u32).collect())?;
        let segments = rows(&self.segments, &|sequence| {
            sequence.segments.iter().map(|&segment| segment.min(last_segment)).collect()
        })?;
        noise.apply(self.norm.forward(&((words + segments)? + positions)?)?)
    }

    pub fn parameters(&mut self) -> impl Iterator<Item = &mut Tensor> {
        [&mut self.words, &mut self.positions, &mut self.segments].into_iter().chain(self.norm.parameters())
    }
}

#[derive(Clone)]
pub(crate) struct Layer {
    pub(super) heads: usize,
    /// Queries, keys and values in one product.
    pub(super) project: Dense,
    pub(super) merge: Dense,
    pub(super) attention_norm: Norm,
    pub(super) expand: Dense,
    pub(super) contract: Dense,
    pub(super) output_norm: Norm,
}

impl Layer {
    /// `states` holds sequences of these `lengths`, end to end.
    pub fn forward(&self, states: &Tensor, lengths: &[usize], noise: &mut Noise) -> Result<Tensor> {
        self.feed_forward(states, &self.attend(states, lengths, noise)?, noise)
    }

    /// The output for the opening token of one sequence, at a third of the cost of them all.
    pub fn forward_opening(&self, states: &Tensor, noise: &mut Noise) -> Result<Tensor> {
        let attended = self.attend(states, &[states.dim(0)?], noise)?;
        self.feed_forward(&states.narrow(0, 0, 1)?, &attended.narrow(0, 0, 1)?, noise)
    }

    fn attend(&self, states: &Tensor, lengths: &[usize], noise: &mut Noise) -> Result<Tensor> {
        let attention = Attention { heads: self.heads, lengths: lengths.to_vec(), dropout: noise.next() };
        self.project.forward(states)?.apply_op1(attention)
    }

    fn feed_forward(&self, states: &Tensor, attended: &Tensor, noise: &mut Noise) -> Result<Tensor> {
        let states = self.attention_norm.forward(&(noise.apply(self.merge.forward(attended)?)? + states)?)?;
        let change = self.contract.forward(&self.expand.forward(&states)?.apply_op1(Gelu)?)?;
        self.output_norm.forward(&(noise.apply(change)? + states)?)
    }

    pub fn parameters(&mut self) -> impl Iterator<Item = &mut Tensor> {
        let dense = [&mut self.project, &mut self.merge, &mut self.expand, &mut self.contract];
        let norms = [&mut self.attention_norm, &mut self.output_norm];
        dense.into_iter().flat_map(Dense::parameters).chain(norms.into_iter().flat_map(Norm::parameters))
    }
}

impl Network {
    /// The states after the lowest `depth` layers, with no dropout. `inspect` sees each layer's on the way.
    pub fn read(
        &self,
        sequences: &[Sequence],
        depth: usize,
        mut inspect: impl FnMut(&Tensor),
    ) -> Result<Tensor> {
        let lengths: Vec<usize> = sequences.iter().map(Sequence::len).collect();
        let mut states = self.embeddings.forward(sequences, &mut Noise::Off)?;
        for layer in &self.layers[..depth] {
            states = layer.forward(&states, &lengths, &mut Noise::Off)?;
            inspect(&states);
        }
        Ok(states)
    }

    pub fn width(&self) -> usize {
        self.embeddings.words.dims()[1]
    }

    /// The most tokens that a sequence can have.
    pub fn longest(&self) -> usize {
        self.embeddings.positions.dims()[0]
    }
}
