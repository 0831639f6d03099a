//! A sitting at a glance.

use super::{Event, Fact};
use crate::bank::{CAN_WRITE, HAS_PARTS};
use crate::{MAX_TYPED, Outcome, Reply, SittingId, StopReason};

/// What a proctor or the office needs to know of one sitting.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Summary {
    /// The sitting's id.
    pub id: SittingId,
    /// The examinee's id, as last corrected. It is `?` if the record of it was lost.
    pub examinee: heapless::String<MAX_TYPED>,
    /// When it began, in seconds since 1970; 0 if the device has no calendar.
    pub unix_time: u32,
    /// The number of answers, pretest questions included.
    pub answered: u16,
    /// The time that it has taken.
    pub seconds: u32,
    /// The time granted beyond the exam's.
    pub extra_seconds: u32,
    /// The part of `extra_seconds` that was granted beforehand, as last corrected.
    pub entitled_seconds: u32,
    /// Whether the examinee has ticked or typed something that has not become an answer.
    pub has_entry: bool,
    /// How it came out, once it has.
    pub outcome: Option<Outcome>,
    /// Why its written part ended, once that has.
    pub closing: Option<StopReason>,
    /// Whether it is under way.
    pub open: bool,
    /// Whether the proctor ruled that it does not count.
    pub void: bool,
    /// Whether the proctor confirmed an export of all that is known of it.
    pub exported: bool,
    /// How often it went on after the kiosk had been off.
    pub interruptions: u16,
    /// How often the proctor stopped the clock.
    pub pauses: u16,
    /// The total length of the pauses whose length is known.
    pub paused_seconds: u32,
    /// The number of its records that are missing.
    pub lost_records: u16,
    /// How often it has moved from one kiosk to another.
    #[cfg(feature = "parts")]
    pub moves: u16,
    /// Whether it was ended here because it went on at another kiosk.
    #[cfg(feature = "parts")]
    pub has_left: bool,
    /// Grows whenever its result code changes.
    pub revision: u16,
}

impl Summary {
    /// Why the last of its parts to end did so.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.closing.or(self.outcome.map(|outcome| outcome.stop_reason))
    }

    pub(crate) fn include(&mut self, fact: Fact<'_>) {
        self.seconds = self.seconds.max(fact.seconds);
        match fact.event {
            Event::Start(opening) => {
                (self.id, self.unix_time, self.extra_seconds) =
                    (opening.id, opening.unix_time, opening.extra_seconds);
                self.entitled_seconds = opening.extra_seconds;
                self.examinee = opening.examinee.try_into().unwrap_or_default();
            }
            Event::Answer { .. } => {
                (self.answered, self.has_entry) = (self.answered.saturating_add(1), false)
            }
            Event::Finish { outcome, .. } => self.outcome = Some(outcome),
            Event::Restart => self.interruptions = self.interruptions.saturating_add(1),
            Event::AddTime(seconds) => self.extra_seconds = self.extra_seconds.saturating_add(seconds),
            Event::CorrectId(examinee) => self.examinee = examinee.try_into().unwrap_or_default(),
            Event::Void => self.void = true,
            Event::Lost(records) => self.lost_records = self.lost_records.saturating_add(records),
            Event::Pause => self.pauses = self.pauses.saturating_add(1),
            Event::PauseLength(seconds) if CAN_WRITE => {
                self.paused_seconds = self.paused_seconds.saturating_add(seconds)
            }
            Event::Entitle(seconds) if CAN_WRITE => {
                let added = self.extra_seconds.saturating_sub(self.entitled_seconds);
                (self.entitled_seconds, self.extra_seconds) = (seconds, seconds.saturating_add(added));
            }
            Event::Exclude(_) | Event::Resume | Event::Exported => {}
            Event::Close(reason) => self.closing = Some(reason),
            #[cfg(feature = "parts")]
            Event::Moved { .. } => self.moves = self.moves.saturating_add(1),
            #[cfg(feature = "parts")]
            Event::Left => self.has_left = true,
            // The events below do not change the result code, so they return without raising the revision.
            Event::Form { id, .. } if HAS_PARTS => return self.id = id,
            Event::Unexported if CAN_WRITE => return self.exported = false,
            Event::Enter { reply, .. } if CAN_WRITE => {
                return self.has_entry = !matches!(reply, Reply::Typed(text) if text.trim().is_empty());
            }
            _ => return,
        }
        self.exported = matches!(fact.event, Event::Exported);
        self.revision = self.revision.saturating_add(u16::from(!self.exported));
    }
}
