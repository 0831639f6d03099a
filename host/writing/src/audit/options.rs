//! How to audit.

use std::fmt;

use serde::Serialize;

use crate::encoder::Encoder;

/// A way to find suspect marks. All but the first two are those of Yokoo et al., and need an encoder.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// The chance of a slip, given all the other marks
    #[default]
    Consensus,
    /// Logistic regression on character and word n-grams
    Ngram,
    /// Where a network on the sentence vector disagrees with the marker
    BertNn,
    /// Where an LSTM on the token vectors disagrees with the marker
    LstmNn,
    /// BERT-NN's suspects with a high softmax value
    #[serde(rename = "method-1")]
    Method1,
    /// LSTM-NN's suspects with a high softmax value
    #[serde(rename = "method-1-lstm")]
    Method1Lstm,
    /// LSTM-NN's suspects with a low softmax value from BERT-NN trained on all answers
    #[serde(rename = "method-2")]
    Method2,
}

impl Method {
    /// Whether it is one of the paper's.
    pub fn needs_encoder(self) -> bool {
        !matches!(self, Self::Consensus | Self::Ngram)
    }
}

/// Its name in tables and JSON, such as `method-1`.
impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Which answers to flag for a second look.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Flag {
    /// Those that the method picks: for the default, a suspicion of 0.2 or more.
    #[default]
    ByMethod,
    /// This many of the most suspect.
    Top(usize),
    /// Those with at least this suspicion.
    AtLeast(f64),
}

/// The settings of [`audit`](super::audit).
#[derive(Debug, Clone, Copy)]
pub struct Options<'a> {
    /// The way to find suspects.
    pub method: Method,
    /// Which of them to flag.
    pub flag: Flag,
    /// The encoder of the paper's methods; `None` loads [`Encoder::MULTILINGUAL`] for them.
    pub encoder: Option<&'a Encoder>,
    /// The softmax value at which methods 1 and 2 cut their suspects.
    pub softmax: f64,
    /// The seed of folds and starting weights. The default method draws nothing.
    pub seed: u64,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { method: Method::default(), flag: Flag::default(), encoder: None, softmax: 0.9, seed: 0 }
    }
}
