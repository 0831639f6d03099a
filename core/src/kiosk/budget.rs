//! The most memory and storage that a sitting can take, known before it starts.

use crate::journal::{Need, RECORD_OVERHEAD, RESULT_OVERHEAD};
use crate::{Bank, MAX_TYPED};

// The longest encodings of facts, with four bytes of time each.
const START: usize = 44 + MAX_TYPED;
const ANSWER: usize = 11;
/// Without its forfeited items, which stand in for longer answers.
const FINISH: usize = 18;
pub(super) const SHORT_FACT: usize = 8;
/// What the proctor's actions may add to one result: some eighty pauses, or four corrections to the longest id.
pub(super) const ACTION_BYTES: usize = 288;
/// The number of actions for which storage is set aside. Further ones are taken while there is room.
const ACTIONS: usize = 12;

impl Bank<'_> {
    /// The bytes of workspace that a [`Kiosk`](crate::Kiosk) needs: a record, and a question or a result.
    pub fn workspace_len(&self) -> usize {
        self.record_len() + self.result_len(0).max(self.longest_question())
    }

    /// In whole words of any flash.
    pub(super) fn record_len(&self) -> usize {
        (RECORD_OVERHEAD + START.max(FINISH + 2 * self.longest_exam()) + 31) & !31
    }

    pub(super) fn result_len(&self, excluded: usize) -> usize {
        RESULT_OVERHEAD + START + ACTION_BYTES + SHORT_FACT * excluded + self.ending_len(self.longest_exam())
    }

    /// What a new sitting needs, in a journal that holds `sittings` already.
    pub(super) fn need_to_start(&self, sittings: u16, excluded: usize) -> Need {
        let bytes = START + ACTION_BYTES + SHORT_FACT * excluded;
        self.need(sittings.saturating_add(1), Some(self.longest_exam()), 1 + ACTIONS + excluded, bytes)
    }

    /// These records and bytes of facts, all that is still to come of an open sitting with `questions` left, and a
    /// confirmation for every sitting, so that a full journal can always be erased.
    pub(super) fn need(&self, sittings: u16, questions: Option<usize>, records: usize, bytes: usize) -> Need {
        let records = records + usize::from(sittings) + questions.map_or(0, |questions| questions + 2);
        let bytes =
            bytes + SHORT_FACT * usize::from(sittings) + questions.map_or(0, |left| self.ending_len(left));
        Need { records, bytes: bytes + records * RECORD_OVERHEAD, largest: self.record_len() }
    }

    /// The answers to `questions`, the finish, and a voiding.
    fn ending_len(&self, questions: usize) -> usize {
        ANSWER * questions + MAX_TYPED * questions.min(self.layout.typed.into()) + FINISH + SHORT_FACT
    }
}
