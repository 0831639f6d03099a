//! The part of the model that learns: the encoder's top layers, or all of it, under a small network.

use std::collections::HashMap;

use candle_core::{Device, Result, Tensor, bail};
use thetabox_numeric::random::{Generator, normal};

use crate::encoder::network::{Dense, Embeddings, Layer, Network};
use crate::encoder::ops::{change_floats, floats};
use crate::encoder::pass::Pass;
use crate::encoder::tokens::Sequence;

/// The SD with which BERT's own weights are initialised.
const INITIAL_SD: f32 = 0.02;

pub(super) struct Regressor<'a> {
    base: &'a Network,
    /// Present when the whole encoder learns.
    embeddings: Option<Embeddings>,
    /// Each token's row in `embeddings`. Other tokens get no gradient, and can be most of the encoder's weights.
    rows: HashMap<u32, u32>,
    layers: Vec<Layer>,
    hidden: Dense,
    /// A row for each trait.
    output: Dense,
}

impl<'a> Regressor<'a> {
    /// Copies what is to learn from `base`. It can read sequences of the tokens in `vocabulary`.
    pub fn new(
        base: &'a Network,
        top_layers: Option<usize>,
        vocabulary: &[u32],
        traits: usize,
        random: &mut Generator,
    ) -> Result<Self> {
        let mut embeddings = top_layers.is_none().then(|| base.embeddings.clone());
        if let Some(Embeddings { words, .. }) = &mut embeddings {
            *words = words.index_select(&Tensor::new(vocabulary, &Device::Cpu)?, 0)?;
        }
        let frozen = top_layers.map_or(0, |top| base.layers.len().saturating_sub(top));
        let mut dense = |outputs: usize| {
            let draws = (0..outputs * base.width()).map(|_| normal(random, 0.0, INITIAL_SD));
            let weights = Tensor::from_vec(draws.collect(), (outputs, base.width()), &Device::Cpu)?;
            Tensor::new(vec![0.0_f32; outputs], &Device::Cpu).map(|biases| Dense { weights, biases })
        };
        let mut regressor = Self {
            base,
            embeddings,
            rows: vocabulary.iter().copied().zip(0..).collect(),
            layers: base.layers[frozen..].to_vec(),
            hidden: dense(base.width())?,
            output: dense(traits)?,
        };
        for parameter in regressor.parameters() {
            *parameter = parameter.force_contiguous()?;
        }
        Ok(regressor)
    }

    /// Always in the same order, with the word embeddings first if they learn.
    pub fn parameters(&mut self) -> impl Iterator<Item = &mut Tensor> {
        let embeddings = self.embeddings.iter_mut().flat_map(Embeddings::parameters);
        let layers = self.layers.iter_mut().flat_map(Layer::parameters);
        embeddings.chain(layers).chain(self.hidden.parameters()).chain(self.output.parameters())
    }

    pub fn weights(&mut self) -> Vec<Vec<f32>> {
        self.parameters().map(|parameter| floats(parameter).to_vec()).collect()
    }

    /// Takes [`weights`](Self::weights) that were learnt with all but the last `new_words` of this vocabulary.
    pub fn set_weights(&mut self, weights: &[Vec<f32>], new_words: usize) -> Result<()> {
        let mut sizes: Vec<usize> = self.parameters().map(|parameter| parameter.elem_count()).collect();
        if self.embeddings.is_some() {
            sizes[0] -= new_words * self.base.width();
        }
        if !weights.iter().map(Vec::len).eq(sizes) {
            bail!("the fine-tuned weights have other sizes");
        }
        self.parameters().zip(weights).try_for_each(|(parameter, saved)| {
            change_floats(parameter, |values| values[..saved.len()].copy_from_slice(saved))
        })
    }

    /// What the lowest layer that learns reads. Frozen layers have no dropout, so it is the same in every epoch.
    pub fn lower_states(&self, sequence: &Sequence, pass: &mut Pass) -> Result<Tensor> {
        let Some(embeddings) = &self.embeddings else {
            let frozen = self.base.layers.len() - self.layers.len();
            return self.base.read(std::slice::from_ref(sequence), frozen, |_| ());
        };
        let tokens = sequence.tokens.iter().map(|token| self.rows[token]).collect();
        embeddings.forward(&[Sequence { tokens, segments: sequence.segments.clone() }], pass)
    }

    /// A standardised score for each trait, as `[1, traits]`.
    pub fn scores(&self, mut states: Tensor, pass: &mut Pass) -> Result<Tensor> {
        let Some((top, others)) = self.layers.split_last() else { bail!("no layer is fine-tuned") };
        for layer in others {
            states = layer.forward(&states, &[states.dim(0)?], pass)?;
        }
        let hidden = self.hidden.forward(&top.forward_opening(&states, pass)?, pass)?;
        let hidden = pass.tanh(&hidden)?;
        self.output.forward(&pass.drop_out(hidden)?, pass)
    }
}
