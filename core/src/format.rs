//! What only the `thetabox` programs need: the parts of the files that they write and read.
//!
//! The files are a promise, and docs/reference/formats.md has their bytes. These names may change in any release.

pub use crate::bank::{
    Band, BankFile, BankLayout, EnemyPair, Entries, FormRules, ItemRecord, ItemShape, MARK_UNITS,
    MAX_OPTIONS, MAX_TOPICS, MAX_WRITTEN_CHARACTERS, MAX_WRITTEN_QUESTIONS, PassageRules, Rules, Scale,
    Secret, Section, Selection, Topic, USUAL_OPTIONS, Unfinished,
};
#[cfg(feature = "parts")]
pub use crate::bank::{FeedbackSection, ItemFeedback, MAX_PARTS, Occasion, OptionList, PartKey, Parts};
pub use crate::encoding::{Record, open, unframe, version_of, write, write_as, written_len};
pub use crate::estimate::{CalibrationError, Dependence, Likelihood};
pub use crate::exam::{ENGINE_VERSION, TopicSummary};
pub use crate::file_kind::Description;
pub use crate::journal::{Edit, Event, Fact, Opening};
pub use crate::model::{CostWeights, Optimiser, Surprise};

pub use crate::seal::{Seal, WrappedKey};
