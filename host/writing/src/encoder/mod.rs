//! Pretrained text encoders of the BERT family, which turn text into vectors.
//!
//! A text's vector depends on that text and the encoder alone: not on the other texts, nor on the number of threads.

mod cache;
mod documents;
mod hub;
pub(crate) mod network;
pub(crate) mod ops;
pub(crate) mod pass;
mod source;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tiny;
pub(crate) mod tokens;
mod weights;

use std::fmt;

use candle_core::Tensor;
use data_encoding::HEXLOWER;
use network::Network;
use ops::{column_sums, floats};
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use thetabox_files::Progress;
use thetabox_files::disk::read_file;
use tokens::{Sequence, Splitter, tidied};
use weights::Config;

use crate::{Error, Result};

/// Sequences are packed up to this many tokens: enough to pay for fetching the weights, few enough to stay in cache.
const BATCH_TOKENS: usize = 768;

/// A pretrained BERT, DistilBERT, RoBERTa or XLM-RoBERTa model, with its tokenizer.
///
/// ```no_run
/// use thetabox_writing::Progress;
/// use thetabox_writing::encoder::Encoder;
///
/// let encoder = Encoder::load(Encoder::MULTILINGUAL, Progress::Hidden)?;
/// let vectors = encoder.sentence_vectors(&["The bulb lights.", "電球がつく。"], Progress::Hidden)?;
/// assert_eq!(vectors[1].len(), encoder.width());
/// # Ok::<(), thetabox_writing::Error>(())
/// ```
pub struct Encoder {
    name: String,
    fingerprint: String,
    splitter: Splitter,
    network: Network,
}

impl Encoder {
    /// A small encoder that reads Japanese, English and some fifty other languages.
    pub const MULTILINGUAL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
    /// The encoder to choose for English essays.
    pub const ENGLISH: &str = "FacebookAI/roberta-base";

    /// Opens a local folder, or a model of the Hugging Face hub, which is downloaded once and then used offline.
    pub fn load(name_or_folder: &str, progress: Progress<'_>) -> Result<Self> {
        let (name, folder) = source::find(name_or_folder, progress)?;
        let [config_path, tokenizer_path, weights_path] =
            [source::CONFIG, source::TOKENIZER, source::WEIGHTS].map(|file| folder.join(file));
        let config = Config::parse(&config_path, &read_file(&config_path)?)?;
        let (tokenizer, weights) = (read_file(&tokenizer_path)?, read_file(&weights_path)?);
        let hash =
            || Sha256::new().chain_update(config.summary()).chain_update(&tokenizer).chain_update(&weights);
        let (splitter, (network, hash)) = rayon::join(
            || Splitter::parse(&tokenizer),
            || rayon::join(|| weights::network(&config, &weights), hash),
        );
        let unusable = |path, cause: &dyn fmt::Display| {
            Error::file(path, format!("this cannot be used ({cause}); replace it with a fresh copy"))
        };
        Ok(Self {
            name,
            fingerprint: HEXLOWER.encode(&hash.finalize()),
            splitter: splitter.map_err(|cause| unusable(&tokenizer_path, &cause))?,
            network: network.map_err(|cause| unusable(&weights_path, &cause))?,
        })
    }

    /// What [`load`](Self::load) finds this encoder by, from any working folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The length of each vector.
    pub fn width(&self) -> usize {
        self.network.width()
    }

    /// A hash of the weights, tokenizer and configuration, in hexadecimal.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// A vector for each short text: the mean of the last layer over its tokens. Text past the encoder's limit,
    /// usually 512 tokens, is not read.
    pub fn sentence_vectors(&self, texts: &[&str], progress: Progress<'_>) -> Result<Vec<Vec<f32>>> {
        self.last_layer(texts, progress, |states| self.mean_row(&floats(&states)))
    }

    /// The last layer for each short text, as `[tokens, width]`. The special tokens at its ends are among them.
    pub(crate) fn token_vectors(&self, texts: &[&str], progress: Progress<'_>) -> Result<Vec<Tensor>> {
        self.last_layer(texts, progress, |states| states)
    }

    pub(crate) fn network(&self) -> &Network {
        &self.network
    }

    /// A prompt and an essay as one sequence of at most `limit` tokens.
    pub(crate) fn pair(&self, prompt: &str, text: &str, limit: usize) -> Result<Sequence> {
        let (prompt, text) = (tidied(prompt), tidied(text));
        self.splitter
            .pair(&prompt, &text, limit.min(self.network.longest()))
            .map_err(|cause| self.failure(cause))
    }

    /// An error from inside the tokenizer or the network.
    pub(crate) fn failure(&self, cause: impl fmt::Display) -> Error {
        Error::EncoderFailed { name: self.name.clone(), cause: cause.to_string() }
    }

    fn last_layer<T: Send>(
        &self,
        texts: &[&str],
        progress: Progress<'_>,
        keep: impl Fn(Tensor) -> T + Sync,
    ) -> Result<Vec<T>> {
        let sequences = texts.par_iter().map(|text| self.splitter.opening(text, self.network.longest()));
        let sequences = sequences.collect::<Result<Vec<_>, _>>().map_err(|cause| self.failure(cause))?;
        let task = progress.task("Reading answers", Some(texts.len() as u64));
        let read = |batch: &[Sequence]| {
            let states = self.network.read(batch, self.network.layers.len(), |_| ());
            let states = states.map_err(|cause| self.failure(cause))?;
            self.check_finite(&floats(&states))?;
            let (mut kept, mut first) = (Vec::new(), 0);
            for sequence in batch {
                kept.push(keep(
                    states.narrow(0, first, sequence.len()).map_err(|cause| self.failure(cause))?,
                ));
                first += sequence.len();
            }
            task.advance(batch.len() as u64)?;
            Ok(kept)
        };
        let kept: Vec<Vec<T>> = batches(&sequences).into_par_iter().map(read).collect::<Result<_>>()?;
        Ok(kept.into_iter().flatten().collect())
    }

    fn mean_row(&self, rows: &[f32]) -> Vec<f32> {
        let count = (rows.len() / self.width()) as f32;
        column_sums(rows, self.width()).iter().map(|sum| sum / count).collect()
    }

    pub(crate) fn check_finite(&self, values: &[f32]) -> Result<()> {
        let finite = values.iter().all(|value| value.is_finite());
        if finite { Ok(()) } else { Err(self.failure("its weights give values that are not numbers")) }
    }
}

#[cfg(test)]
impl Encoder {
    /// A BERT with three layers of random weights, which reads ASCII and kana. Each seed gives another.
    pub(crate) fn for_tests(seed: u64) -> Self {
        Self::tiny("bert", seed)
    }

    fn tiny(family: &str, seed: u64) -> Self {
        use rand::SeedableRng;

        let folder = tempfile::tempdir().unwrap();
        tiny::write(folder.path(), family, &mut thetabox_numeric::random::Generator::seed_from_u64(seed));
        Self::load(folder.path().to_str().unwrap(), Progress::Hidden).unwrap()
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Encoder").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Runs of sequences to read together.
fn batches(sequences: &[Sequence]) -> Vec<&[Sequence]> {
    let (mut batches, mut start, mut tokens) = (Vec::new(), 0, 0);
    for (index, sequence) in sequences.iter().enumerate() {
        tokens += sequence.len();
        if sequences.get(index + 1).is_none_or(|next| tokens + next.len() > BATCH_TOKENS) {
            batches.push(&sequences[start..=index]);
            (start, tokens) = (index + 1, 0);
        }
    }
    batches
}
