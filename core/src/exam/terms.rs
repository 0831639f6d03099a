//! What a session takes and gives.

use core::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Estimate, ItemId};

/// Names one sitting, and seeds all its random draws. The caller draws it, and never uses it twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct SittingId(pub [u8; 16]);

// Serialised as a byte string, because serde's code for an array handles each element apart and takes more flash.
impl Serialize for SittingId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for SittingId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer)?
            .try_into()
            .map(Self)
            .map_err(|_| de::Error::custom("not 16 bytes"))
    }
}

impl fmt::Display for SittingId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}

/// An item that was shown, and the examinee's answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Answer {
    /// The item.
    pub item: ItemId,
    /// The position in the bank of the option chosen, unless the answer was typed or only its score was given.
    pub option: Option<u8>,
    /// The score earned.
    pub score: u8,
}

/// What happens next in an exam.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// Show this item and wait for its answer.
    Ask(ItemId),
    /// The exam is over.
    Stop(StopReason),
}

/// Why an exam ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum StopReason {
    /// It reached `max_items`.
    Length,
    /// It reached the target standard error.
    Precision,
    /// No item was left to ask.
    NoItemLeft,
    /// It was finished while a question was still due.
    Unfinished,
    /// No item left had enough information, or only the calibration's error kept the exam from its goal.
    NoUsefulItem,
    /// The grade was certain enough.
    Grade,
    /// The time ran out.
    Time,
    /// The examinee handed in the written answers, or a free form with blanks in it.
    HandedIn,
}

impl StopReason {
    /// The name in tables.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Length => "length",
            Self::Precision => "precision",
            Self::NoItemLeft => "no-item-left",
            Self::Unfinished => "unfinished",
            Self::NoUsefulItem => "no-useful-item",
            Self::Grade => "grade",
            Self::Time => "time",
            Self::HandedIn => "handed-in",
        }
    }
}

/// How an exam came out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The ability, by the bank's method. In a form with no model it is the marks earned, with no error.
    pub estimate: Estimate,
    /// Why the exam ended.
    pub stop_reason: StopReason,
}
