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
mod error;
mod estimate;
mod exam;
pub mod format;
mod math;
mod model;

pub use bank::{
    Bank, Grade, ItemId, MAX_OPTIONS, MAX_TOPICS, Question, Rules, ScaleScore, Selection, Topic, Unfinished,
};
pub use error::Error;
pub use estimate::{Estimate, Likelihood, Method, Posterior, Response};
pub use exam::{
    Answer, Outcome, Report, Session, SittingId, Step, StopReason, TopicSummary, words_for_items,
};
pub use model::{CostWeights, Curve, ModelKind, Network, Optimiser, Prior, Surprise};
