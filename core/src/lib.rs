#![doc = include_str!("../README.md")]
#![no_std]
#![deny(missing_docs)]
#![cfg_attr(
    not(test),
    deny(
        clippy::indexing_slicing,
        clippy::unwrap_used,
        clippy::expect_used,
        clippy::panic,
        clippy::unreachable
    )
)]

mod bank;
mod encoding;
mod error;
mod estimate;
mod exam;
mod file_kind;
#[doc(hidden)]
pub mod format;
mod journal;
mod kiosk;
mod math;
mod model;
mod provision;
mod seal;

pub use bank::{
    Bank, Capability, Grade, Image, Input, ItemId, MAX_OPTIONS, MAX_TOPICS, MAX_TYPED,
    MAX_WRITTEN_CHARACTERS, MAX_WRITTEN_QUESTIONS, Marking, Question, Reply, Rules, ScaleScore, Selection,
    Topic, Unfinished, WrittenQuestion,
};
pub use encoding::{Code, Record, Table};
pub use error::Error;
pub use estimate::{CalibrationError, Estimate, Likelihood, Method, Posterior, Response};
pub use exam::{
    Answer, ENGINE_VERSION, Outcome, Receipt, Report, Session, SittingId, Step, StopReason, TopicSummary,
    words_for_items,
};
pub use file_kind::FileKind;
#[cfg(feature = "flash")]
pub use journal::FlashStore;
pub use journal::{Edit, Event, Fact, Need, Opening, SealedResult, Store, Summary, Transcript};
pub use kiosk::{Admission, Asking, Command, Entry, Kiosk, Screen, Writing};
pub use model::{CostWeights, Curve, ModelKind, Network, Optimiser, Prior, Surprise};
pub use provision::{Provision, UnlockCode};
#[cfg(feature = "passphrase")]
pub use seal::StretchBlock;
pub use seal::{Key, Stretch, WrappedKey};
