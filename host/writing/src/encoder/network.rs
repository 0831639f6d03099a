//! The transformer that BERT, DistilBERT, RoBERTa and XLM-R share.

use candle_core::{Result, Tensor};

use super::ops::{Attention, Gelu, LayerNorm, Linear};
use super::pass::Pass;
use super::tokens::Sequence;

/// Clones share their weights.
#[derive(Clone)]
pub(crate) struct Network {
    pub embeddings: Embeddings,
    pub layers: Vec<Layer>,
}

#[derive(Clone)]
pub(crate) struct Dense {
    /// `[outputs, inputs]`
    pub weights: Tensor,
    pub biases: Tensor,
}

impl Dense {
    pub fn forward(&self, inputs: &Tensor, pass: &mut Pass) -> Result<Tensor> {
        pass.apply3([inputs, &self.weights, &self.biases], Linear)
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
    fn forward(&self, inputs: &Tensor, pass: &mut Pass) -> Result<Tensor> {
        pass.apply3([inputs, &self.gains, &self.biases], LayerNorm { epsilon: self.epsilon })
    }

    fn residual(&self, states: &Tensor, change: Tensor, pass: &mut Pass) -> Result<Tensor> {
        let change = pass.drop_out(change)?;
        self.forward(&pass.add(states, &change)?, pass)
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
    pub fn forward(&self, sequences: &[Sequence], pass: &mut Pass) -> Result<Tensor> {
        // A model with one kind of segment reads both parts of a pair as that kind.
        let last_segment = self.segments.dim(0)? as u32 - 1;
        let segments = sequences.iter().flat_map(|sequence| &sequence.segments);
        let segments = pass.rows(&self.segments, segments.map(|&segment| segment.min(last_segment)))?;
        let words = pass.rows(&self.words, sequences.iter().flat_map(|sequence| sequence.tokens.clone()))?;
        let positions =
            pass.rows(&self.positions, sequences.iter().flat_map(|sequence| 0..sequence.len() as u32))?;
        let placeless = pass.add(&words, &segments)?;
        let states = self.norm.forward(&pass.add(&placeless, &positions)?, pass)?;
        pass.drop_out(states)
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
    pub fn forward(&self, states: &Tensor, lengths: &[usize], pass: &mut Pass) -> Result<Tensor> {
        self.feed_forward(states, &self.attend(states, lengths, pass)?, pass)
    }

    /// The output for the opening token of one sequence, at a third of the cost of every token's.
    pub fn forward_opening(&self, states: &Tensor, pass: &mut Pass) -> Result<Tensor> {
        let attended = self.attend(states, &[states.dim(0)?], pass)?;
        self.feed_forward(&pass.rows(states, [0])?, &pass.rows(&attended, [0])?, pass)
    }

    fn attend(&self, states: &Tensor, lengths: &[usize], pass: &mut Pass) -> Result<Tensor> {
        let attention =
            Attention { heads: self.heads, lengths: lengths.to_vec(), dropout: pass.next_dropout() };
        let projections = self.project.forward(states, pass)?;
        pass.apply(&projections, attention)
    }

    fn feed_forward(&self, states: &Tensor, attended: &Tensor, pass: &mut Pass) -> Result<Tensor> {
        let states = self.attention_norm.residual(states, self.merge.forward(attended, pass)?, pass)?;
        let expanded = self.expand.forward(&states, pass)?;
        let change = self.contract.forward(&pass.apply(&expanded, Gelu)?, pass)?;
        self.output_norm.residual(&states, change, pass)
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
        let mut states = self.embeddings.forward(sequences, &mut Pass::inference())?;
        for layer in &self.layers[..depth] {
            states = layer.forward(&states, &lengths, &mut Pass::inference())?;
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
