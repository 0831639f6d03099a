//! Pretrained text encoders of the BERT family, which turn text into vectors.

use candle_core::Tensor;
use thetabox::{Error, Progress, Result};

/// A pretrained encoder with its tokenizer.
pub struct Encoder {
    name: String,
    fingerprint: String,
    width: usize,
}

impl Encoder {
    /// A small encoder that reads Japanese, English and some fifty other languages.
    pub const MULTILINGUAL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
    /// The encoder to choose for English essays.
    pub const ENGLISH: &str = "FacebookAI/roberta-base";

    /// Opens a local folder, or a model of the Hugging Face hub, which is downloaded once and then used offline.
    pub fn load(name_or_folder: &str) -> Result<Self> {
        Err(Error::Refused(format!("{name_or_folder}: not written yet")))
    }

    /// What [`load`](Self::load) finds this encoder by, from any working folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The length of each vector.
    pub fn width(&self) -> usize {
        self.width
    }

    /// A hash of the weights, tokenizer and configuration, in hexadecimal.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// A vector for each short text: the mean of the last layer over its tokens.
    pub fn sentence_vectors(&self, _texts: &[&str], _progress: Progress) -> Result<Vec<Vec<f32>>> {
        Err(Error::Refused("not written yet".into()))
    }

    /// The last layer for each short text, as `[tokens, width]`. The opening and closing marks count as tokens.
    #[allow(dead_code)]
    pub(crate) fn token_vectors(&self, _texts: &[&str], _progress: Progress) -> Result<Vec<Tensor>> {
        Err(Error::Refused("not written yet".into()))
    }

    /// A vector for each whole essay, however long. Vectors are kept on disk, and made only once.
    pub fn document_vectors(&self, _texts: &[&str], _progress: Progress) -> Result<Vec<Vec<f32>>> {
        Err(Error::Refused("not written yet".into()))
    }
}
