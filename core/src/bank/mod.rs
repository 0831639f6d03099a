//! A packed exam, read in place.

mod capabilities;
mod file;
mod layout;
mod question;
mod rules;
mod scale;
mod secrets;
mod sections;
mod typed;
#[cfg(feature = "passphrase")]
mod unlock;
mod view;
mod written;

pub use file::{BankFile, Secret};
pub(crate) use layout::CAN_WRITE;
pub use layout::{
    Band, BankLayout, EnemyPair, Entries, ItemRecord, ItemShape, MAX_TOPICS, MAX_WRITTEN_CHARACTERS,
    MAX_WRITTEN_QUESTIONS,
};
pub(crate) use question::checked_text;
pub use question::{Image, Input, MAX_OPTIONS, MAX_TYPED, Marking, Question, Reply};
pub use rules::{Rules, Selection, Unfinished};
pub use scale::{Grade, Scale, ScaleScore};
pub use sections::{Capability, Section};
pub use view::{Bank, ItemId, Topic};
pub use written::WrittenQuestion;
