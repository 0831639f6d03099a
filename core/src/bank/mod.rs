//! A packed exam, read in place.

#[cfg(feature = "parts")]
mod feedback;
mod file;
mod form;
mod layout;
mod marking;
mod marks;
mod needs;
#[cfg(feature = "parts")]
mod parts;
mod passage_sections;
mod passages;
#[cfg(feature = "parts")]
mod presentation;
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

#[cfg(feature = "parts")]
pub use feedback::{Feedback, FeedbackSection, ItemFeedback, Occasion, Remark, Verdict};
pub use file::{BankFile, Secret};
pub use form::{FormRules, Place};
pub use layout::{
    Band, BankLayout, EnemyPair, Entries, ItemRecord, ItemShape, MAX_OPTIONS, MAX_TOPICS, MAX_TYPED,
    MAX_WRITTEN_CHARACTERS, MAX_WRITTEN_QUESTIONS, USUAL_OPTIONS,
};
pub(crate) use layout::{CAN_ASSEMBLE, CAN_WRITE, HAS_PARTS};
pub use marking::Marking;
pub(crate) use marking::checked_text;
pub use marks::{MARK_UNITS, Marks};
#[cfg(feature = "parts")]
pub use parts::{Arrangement, MAX_PARTS, OptionList, PartInput, PartKey, Parts};
pub use passage_sections::PassageRules;
pub use question::{Image, Input, Question, Reply};
pub use rules::{Rules, Selection, Unfinished};
pub use scale::{Grade, Scale, ScaleScore};
pub use sections::Section;
pub use view::{Bank, ItemId, Topic};
pub use written::WrittenQuestion;
