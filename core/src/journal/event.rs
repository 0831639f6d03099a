//! What can happen in a sitting. Journals and results are both lists of these.

use serde::{Deserialize, Serialize};

use super::Edit;
use crate::encoding::{Table, Writer};
use crate::{ItemId, Outcome, Reply, SittingId, StopReason};

/// An event, and when it happened.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Fact<'a> {
    /// The examinee's time so far, which stands still in a pause or a power cut.
    pub seconds: u32,
    /// What happened.
    #[serde(borrow)]
    pub event: Event<'a>,
}

/// Something that happened in a sitting. New kinds go at the end, so that old results stay readable.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The sitting began.
    Start(#[serde(borrow)] Opening<'a>),
    /// An item that the examinee had seen before was ruled out.
    Exclude(ItemId),
    /// A question was shown and answered.
    Answer {
        /// The item.
        item: ItemId,
        /// The answer.
        reply: Reply<'a>,
        /// The score given.
        score: u8,
    },
    /// The exam ended, but for any written questions.
    Finish {
        /// The score given, and the reason.
        outcome: Outcome,
        /// The items that count as answered wrongly because it ended too soon.
        forfeited: Table<'a, u16>,
    },
    /// The proctor stopped the clock.
    Pause,
    /// The proctor started it again.
    Resume,
    /// The proctor let the exam go on after the kiosk had been off.
    Restart,
    /// The proctor granted these seconds.
    AddTime(u32),
    /// The proctor corrected the examinee's id to this.
    CorrectId(&'a str),
    /// The proctor ruled that the sitting does not count.
    Void,
    /// This many records are missing here. Only results have it.
    Lost(u16),
    /// The proctor confirmed that all before this was exported. Only journals have it.
    Exported,
    /// Time passed. Only journals have it.
    Tick,
    /// A written answer changed. Only journals have it.
    #[cfg_attr(not(feature = "written"), serde(skip))]
    Edit(#[serde(borrow)] Edit<'a>),
    /// The examinee turned to the written question at this place. Only journals have it.
    #[cfg_attr(not(feature = "written"), serde(skip))]
    Turn(u8),
    /// The written part ended.
    #[cfg_attr(not(feature = "written"), serde(skip))]
    Close(StopReason),
    /// A written answer as it stood at the end, unless it was empty. Only results have it.
    #[cfg_attr(not(feature = "written"), serde(skip))]
    Written {
        /// The question's place among the written ones.
        place: u8,
        /// The answer.
        text: &'a str,
    },
}

/// How a sitting began.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Opening<'a> {
    /// The sitting's id.
    pub id: SittingId,
    /// The version of the selection and scoring rules that ran; 0 if this record was lost.
    pub engine: u16,
    /// The same for all sittings in one journal between two erasures.
    pub journal: u32,
    /// The sitting's number in that journal, from 1. A gap shows the office that a result has not arrived.
    pub sitting: u16,
    /// The device's date and time, in seconds since 1970; 0 if it has no calendar.
    pub unix_time: u32,
    /// Time granted beforehand.
    pub extra_seconds: u32,
    /// The examinee's id, as typed.
    pub examinee: &'a str,
}

impl<'a> Fact<'a> {
    // One copy of the encoder and the decoder serves journals and results.
    #[inline(never)]
    pub(super) fn put(&self, out: &mut Writer<'_>) {
        out.encode(self);
    }

    #[inline(never)]
    pub(super) fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let fact;
        (fact, *bytes) = postcard::take_from_bytes(bytes).ok()?;
        Some(fact)
    }

    /// The bytes that it takes of a sitting's allowance for the proctor's actions.
    pub(crate) fn action_len(&self) -> usize {
        use Event::{AddTime, CorrectId, Pause, Restart, Resume};
        let mut counter = Writer::new(&mut []);
        if matches!(self.event, Pause | Resume | Restart | AddTime(_) | CorrectId(_)) {
            self.put(&mut counter);
        }
        counter.len()
    }
}
