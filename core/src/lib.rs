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

#[cfg(feature = "unicode")]
extern crate alloc;

mod bank;
mod capability;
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

#[cfg(feature = "parts")]
pub use bank::{Arrangement, Feedback, PartInput, Remark, Verdict};
pub use bank::{
    Bank, Grade, Image, Input, ItemId, MAX_TYPED, Marking, Marks, Place, Question, Reply, ScaleScore,
    WrittenQuestion,
};
pub use capability::Capability;
pub use encoding::{Code, Table};
pub use error::Error;
pub use estimate::{Estimate, Method, Posterior, Response};
pub use exam::{Answer, Outcome, Receipt, Report, Session, SittingId, Step, StopReason, words_for_items};
pub use file_kind::FileKind;
#[cfg(feature = "flash")]
pub use journal::FlashStore;
pub use journal::{Need, SealedResult, Store, Summary, Transcript};
pub use kiosk::{Admission, Asking, Command, Entry, Kiosk, Screen, Writing};
#[cfg(feature = "parts")]
pub use kiosk::{Completion, Listed, ShownParts, WORKSPACE_FOR_MOVES};
pub use model::{Curve, ModelKind, Network, Prior};
pub use provision::{Provision, UnlockCode};
#[cfg(feature = "passphrase")]
pub use seal::StretchBlock;
pub use seal::{Key, Stretch};
