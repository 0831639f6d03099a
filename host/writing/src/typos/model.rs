//! A trained detector of any method, and its file.

use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use thetabox_files::Progress;
use thetabox_files::disk::{read_file, write_file};

use super::edits;
use super::finding::surest_apart;
use super::lstm::Lstm;
use super::sentence::{Sentence, sentences};
use super::trigram::Trigram;
use super::{Corpus, Finding, Method, Options, SoundWords};
use crate::japanese::{Dictionary, Splitter};
use crate::model_file::{self, TYPO_MODEL};
use crate::{Error, Result};

/// A trained typo detector.
///
/// ```no_run
/// use thetabox_writing::Progress;
/// use thetabox_writing::japanese::Dictionary;
/// use thetabox_writing::typos::{Corpus, Model, Options, SoundWords};
///
/// let dictionary = Dictionary::installed()?;
/// let model = Model::train(&Corpus::open(&["corpus.txt.xz"])?, &dictionary, &Options::default(), Progress::Hidden)?;
/// let text = "図書館で本をを借りた。";
/// for finding in model.check(text, &dictionary, &SoundWords::default()) {
///     println!("{}: {:?}", finding.kind.description(), finding.applied(text));
/// }
/// # Ok::<(), thetabox_writing::Error>(())
/// ```
pub struct Model {
    detector: Detector,
    fingerprint: OnceLock<u64>,
}

/// The body of a file, where a variant's position is its number: add new ones at the end.
#[derive(Serialize, Deserialize)]
enum Detector {
    Trigram(Trigram),
    Lstm(Lstm),
    Edits(edits::Detector),
}

impl Detector {
    /// The typos of a normalised sentence, in its own characters. A finding with no characters inserts.
    fn check(&self, sentence: &str, splitter: &mut Splitter<'_>) -> Vec<Finding> {
        match self {
            Self::Edits(edits) => edits.check(sentence, splitter),
            Self::Trigram(trigram) => trigram.check(sentence, splitter),
            Self::Lstm(lstm) => lstm.check(sentence, splitter),
        }
    }

    /// Whether the sizes of a file's parts agree, so that checking cannot go out of bounds.
    fn is_consistent(&self) -> bool {
        match self {
            Self::Edits(edits) => edits.is_consistent(),
            Self::Trigram(_) => true,
            Self::Lstm(lstm) => lstm.is_consistent(),
        }
    }
}

impl Model {
    /// Learns what sound text looks like.
    pub fn train(
        corpus: &Corpus,
        dictionary: &Dictionary,
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let detector = match options.method {
            Method::Edits => {
                Detector::Edits(edits::Detector::train(corpus, dictionary, options.seed, progress)?)
            }
            Method::Trigram => Detector::Trigram(Trigram::train(corpus, dictionary, progress)?),
            Method::Lstm => Detector::Lstm(Lstm::train(corpus, dictionary, options, progress)?),
        };
        progress.check()?;
        Ok(Self { detector, fingerprint: OnceLock::new() })
    }

    /// Reads a model file.
    pub fn load(path: &Path) -> Result<Self> {
        Self::from_bytes(&read_file(path)?).map_err(|error| Error::file(path, error))
    }

    /// Decodes and checks the contents of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (detector, checksum): (Detector, _) = model_file::open(TYPO_MODEL, bytes)?;
        if !detector.is_consistent() {
            return Err(Error::InconsistentTypoModel);
        }
        Ok(Self { detector, fingerprint: checksum.into() })
    }

    /// Writes a model file, atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        Ok(write_file(path, &self.to_bytes()?)?)
    }

    /// The contents of the model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(model_file::framed(TYPO_MODEL, &self.detector)?)
    }

    /// The checksum of the model's file, which tells it from other models.
    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let bytes = self.to_bytes().unwrap_or_default();
            bytes.last_chunk().copied().map_or(0, u64::from_le_bytes)
        })
    }

    /// How it finds typos.
    pub fn method(&self) -> Method {
        match self.detector {
            Detector::Edits(_) => Method::Edits,
            Detector::Trigram(_) => Method::Trigram,
            Detector::Lstm(_) => Method::Lstm,
        }
    }

    /// The default flags what scores at least this. The paper's models flag a morpheme whose probability is at or
    /// under it.
    pub fn threshold(&self) -> f32 {
        match &self.detector {
            Detector::Edits(edits) => edits.threshold,
            Detector::Trigram(trigram) => trigram.threshold,
            Detector::Lstm(lstm) => lstm.threshold,
        }
    }

    /// Changes the [`threshold`](Self::threshold), which lies between 0 and 1.
    pub fn set_threshold(&mut self, threshold: f32) -> Result<()> {
        if !(0.0..=1.0).contains(&threshold) {
            return Err(Error::Threshold(threshold));
        }
        match &mut self.detector {
            Detector::Edits(edits) => edits.threshold = threshold,
            Detector::Trigram(trigram) => trigram.threshold = threshold,
            Detector::Lstm(lstm) => lstm.threshold = threshold,
        }
        self.fingerprint.take();
        Ok(())
    }

    /// The typos in a text, in order. No two overlap, so all their suggestions can be taken.
    pub fn check(&self, text: &str, dictionary: &Dictionary, sound: &SoundWords) -> Vec<Finding> {
        let sentences: Vec<Sentence<'_>> = sentences(text).collect();
        let findings = sentences.par_iter().with_min_len(8).map_init(
            || dictionary.splitter(),
            |splitter, sentence| {
                let found = self.detector.check(&sentence.text, splitter).into_iter();
                let unsound = found.filter(|finding| !sound.covers(&sentence.text, &finding.characters));
                surest_apart(unsound.map(|finding| sentence.place(finding)).collect())
            },
        );
        findings.flatten_iter().collect()
    }

    /// Typos per 100 characters other than spaces; 0 for an empty text.
    pub fn typos_per_100_characters(&self, text: &str, dictionary: &Dictionary, sound: &SoundWords) -> f32 {
        per_100_characters(self.check(text, dictionary, sound).len(), text)
    }
}

pub(super) fn per_100_characters(typos: usize, text: &str) -> f32 {
    let characters =
        super::sentence::normalised(text).chars().filter(|letter| !letter.is_whitespace()).count();
    100.0 * typos as f32 / characters.max(1) as f32
}
