//! What the paper's networks read.

use std::ops::Range;

use candle_core::Tensor;
use indexmap::IndexSet;
use thetabox_files::Progress;

use crate::encoder::Encoder;
use crate::{Error, Result};

/// The LSTM reads this many tokens of an answer, which bounds the depth of its graph.
const MOST_TOKENS: usize = 128;

/// The frozen encoder's vectors for a question's answers, centred and scaled.
pub struct Vectors {
    pub(super) sentences: Tensor,
    pub(super) tokens: Tensor,
    /// Each answer's rows of `tokens`.
    pub(super) spans: Vec<Range<u32>>,
}

impl Vectors {
    /// Encodes each distinct text once. There must be at least one.
    pub fn new(texts: &[&str], encoder: &Encoder, progress: Progress<'_>) -> Result<Self> {
        let mut distinct = IndexSet::new();
        let places: Vec<_> = texts.iter().map(|&text| distinct.insert_full(text).0).collect();
        Self::joined(&encoder.token_vectors(&Vec::from_iter(distinct), progress)?, &places)
            .map_err(Error::AuditNetwork)
    }

    fn joined(texts: &[Tensor], places: &[usize]) -> candle_core::Result<Self> {
        let (mut means, mut tokens, mut starts) = (Vec::new(), Vec::new(), vec![0]);
        for text in texts {
            let length = text.dim(0)?.min(MOST_TOKENS);
            means.push(text.mean(0)?);
            tokens.push(text.narrow(0, 0, length)?);
            starts.push(starts[starts.len() - 1] + length as u32);
        }
        let sentences: Vec<_> = places.iter().map(|&place| &means[place]).collect();
        Ok(Self {
            sentences: standardised(&Tensor::stack(&sentences, 0)?)?,
            tokens: standardised(&Tensor::cat(&tokens, 0)?)?,
            spans: places.iter().map(|&place| starts[place]..starts[place + 1]).collect(),
        })
    }
}

fn standardised(rows: &Tensor) -> candle_core::Result<Tensor> {
    let centred = rows.broadcast_sub(&rows.mean_keepdim(0)?)?;
    let sd = centred.sqr()?.mean_all()?.to_scalar::<f32>()?.sqrt();
    centred / f64::from(sd.max(1e-3))
}
