//! The neural model of Obata et al. (2019, §3.3): an LSTM reads the skip-gram vectors of two morphemes and
//! predicts the third, which is wrong if its probability is at or under a threshold.

mod network;
mod skip_gram;
mod text;
mod trainer;

use network::Network;
use serde::{Deserialize, Serialize};
use text::{Text, UNKNOWN, Vocabulary, WordId};
use thetabox_files::Progress;

use super::{Corpus, Finding, Kind, Options};
use crate::Result;
use crate::japanese::{Dictionary, Splitter};

/// Morphemes whose outputs are computed together.
const AT_ONCE: usize = 64;

#[derive(Serialize, Deserialize)]
pub(super) struct Lstm {
    pub threshold: f32,
    vocabulary: Vocabulary,
    network: Network,
}

impl Lstm {
    /// The paper gives no threshold. This one had the best F on typos injected into held-out text.
    const THRESHOLD: f32 = 3e-6;

    pub fn train(
        corpus: &Corpus,
        dictionary: &Dictionary,
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let text = Text::read(corpus, dictionary, options, progress)?;
        let vectors = skip_gram::train(&text, options, progress)?;
        let network = trainer::train(&text, vectors, options, progress)?;
        Ok(Self { threshold: Self::THRESHOLD, vocabulary: text.vocabulary, network })
    }

    pub fn is_consistent(&self) -> bool {
        self.network.has_words(self.vocabulary.len())
    }

    pub fn check(&self, sentence: &str, splitter: &mut Splitter<'_>) -> Vec<Finding> {
        let (mut ids, mut places) = (vec![UNKNOWN; 2], Vec::new());
        for word in splitter.split(sentence) {
            ids.push(self.vocabulary.id(word.surface()));
            places.push(word.characters());
        }
        let trigrams: Vec<[WordId; 3]> = ids.array_windows().copied().collect();
        let probabilities =
            trigrams.chunks(AT_ONCE).flat_map(|trigrams| self.network.probabilities(trigrams));
        let unlikely =
            places.into_iter().zip(probabilities).filter(|&(_, probability)| probability <= self.threshold);
        unlikely
            .map(|(characters, probability)| Finding {
                characters,
                kind: Kind::UnlikelyWord,
                suggestion: None,
                score: 1.0 - probability,
            })
            .collect()
    }
}
