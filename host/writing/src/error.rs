//! The one error of every tool.

use std::io;
use std::path::{Path, PathBuf};

use thetabox_files::Place;
use thetabox_files::text::{counted, quoted};

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a tool could not do its work. No message names an option or a command: a front end adds its own remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum Error {
    /// A file could not be read or written, or the work was cancelled.
    #[error(transparent)]
    File(#[from] thetabox_files::Error),
    /// A model's file is damaged, or of another kind.
    #[error(transparent)]
    Core(#[from] thetabox_core::Error),

    #[error("there is no home folder for the dictionary; set THETABOX_DICTIONARY to a file")]
    NoHomeFolder,
    #[error("{}: the Japanese dictionary is not installed", .0.display())]
    NoDictionary(PathBuf),
    #[error("{}: the Japanese dictionary is damaged", .0.display())]
    DamagedDictionary(PathBuf),
    #[error("the dictionary could not be downloaded ({0})")]
    DictionaryDownload(io::Error),

    #[error("there is no encoder folder {0:?}")]
    NoEncoderFolder(String),
    #[error("the encoder {name} is not on this computer, and could not be downloaded ({cause})")]
    EncoderDownload { name: String, cause: io::Error },
    #[error("the encoder {name} failed ({cause}); check that its files belong together")]
    EncoderFailed { name: String, cause: String },

    #[error("{method} uses no encoder")]
    AuditUsesNoEncoder { method: String },
    #[error("a network could not be trained: {0}")]
    AuditNetwork(candle_core::Error),

    #[error("{0}: this column cannot be a trait")]
    NotATrait(Place),
    /// `others` are the headings that were passed over.
    #[error("{}: no column holds scores; give each trait a column of a marker's scores, as numbers", path.display())]
    NoScoreColumn { path: PathBuf, others: Vec<String> },
    /// `traits` are all the headings that might be traits.
    #[error("{place}: this may not be a score")]
    AmbiguousTrait { place: Place, traits: Vec<String> },
    #[error("no row of the table has the question {}", quoted(.0))]
    UnknownQuestion(String),
    #[error("there is no trait to learn")]
    NoTraits,
    #[error("{} has scores for {}, and needs {needed}; score more", quoted(.name), counted(*.scored, "essay"))]
    TooFewScores { name: String, scored: usize, needed: usize },
    #[error("every score for {} is {score}; add essays with other scores", quoted(.name))]
    EqualScores { name: String, score: f64 },
    #[error(
        "{} needs {needed} scored essays, from questions with at least {per_question} each that are not all equal; \
         score more, or if all questions share one scale, delete the `question` column",
        quoted(.name)
    )]
    TooFewPerQuestion { name: String, needed: usize, per_question: usize },
    #[error("these essays are in neither Japanese nor English, the two that can be scored")]
    UnknownLanguage,
    #[error("there cannot be {folds} folds; give 2 to {essays}, the number of different essays")]
    Folds { folds: usize, essays: usize },
    #[error("with one of {folds} folds held out, {cause}")]
    InFold { folds: usize, cause: Box<Error> },

    #[error("the bert model needs an encoder")]
    BertNeedsEncoder,
    #[error("only the joint and the bert model use an encoder")]
    EncoderUnused,
    #[error("only the joint model counts typos")]
    TyposUnused,
    #[error("typos are counted in Japanese, and these essays are in English")]
    TyposInEnglish,
    #[error("this essay model was trained with the encoder {0}")]
    TrainedWithEncoder(String),
    #[error("this essay model was trained with other weights than {given} has now")]
    TrainedWithOtherEncoder { trained: String, given: String },
    #[error("this essay model was trained without an encoder")]
    TrainedWithoutEncoder,
    #[error("this essay model was trained with a typo model")]
    TrainedWithTypos,
    #[error("this essay model was trained with another typo model")]
    TrainedWithOtherTypos,
    #[error("this essay model was trained without a typo model")]
    TrainedWithoutTypos,
    #[error("the parts of this essay model do not fit together; train it again")]
    InconsistentEssayModel,

    #[error("the top {top} layers cannot be trained; {encoder} has {layers}, so give 1 to {layers}")]
    TopLayers { top: usize, layers: usize, encoder: String },
    #[error("fine-tuning needs at least one epoch")]
    NoEpochs,
    #[error("the learning rate is {0}; it must lie between 0 and 1, as 5e-5 does")]
    LearningRate(f64),
    #[error("fine-tuning needs scored essays for every trait")]
    UnscoredTrait,
    #[error("fine-tuning overflowed; try a lower learning rate")]
    Overflow,
    #[error("the model was fine-tuned from another encoder than {0}; use that one, or train again")]
    TunedFromOtherEncoder(String),
    #[error("a bert model cannot say what moved a score; train the joint model for that")]
    BertGivesNoFeedback,

    #[error("the threshold is {0}; give one from 0 to 1")]
    Threshold(f32),
    #[error("there is too little text to train an LSTM on; give it more")]
    CorpusTooSmall,
    #[error("no sentence there has room for a typo")]
    NoRoomForTypos,
    #[error("the typo model's parts do not fit together; train it again")]
    InconsistentTypoModel,
}

impl Error {
    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        thetabox_files::Error::io(path, cause).into()
    }

    pub(crate) fn file(path: &Path, message: impl ToString) -> Self {
        thetabox_files::Error::file(path, message).into()
    }
}
