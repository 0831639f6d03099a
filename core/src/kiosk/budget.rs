//! The most memory and storage that a sitting can take, known before it starts.

use super::entered::LONGEST_ENTRY;
use crate::bank::{CAN_WRITE, HAS_PARTS};
use crate::journal::{Drafts, Need, RECORD_OVERHEAD, RESULT_OVERHEAD};
use crate::{Bank, Capability, MAX_TYPED};

// The most bytes that each kind of fact takes, including four for its time.
const START: usize = 44 + MAX_TYPED;
const ANSWER: usize = 11;
/// This leaves out the forfeited items, each of which takes less than the answer that it replaces.
const FINISH: usize = 18;
pub(super) const SHORT_FACT: usize = 8;
/// This leaves out the form's items.
const FORM: usize = 24;
/// An edit, or a written answer, without its text.
const EDIT: usize = 16;
/// Storage is set aside for an edit every so many characters of each limit. Further ones are taken while there is room.
const CHARACTERS_PER_EDIT: usize = 2;
/// What the proctor's actions may add to one result: some twenty pauses, or four corrections to the longest id.
pub(super) const ACTION_BYTES: usize = 288;
/// The part of `ACTION_BYTES` that pauses may not use, so that the proctor can still add time.
pub(super) const GRANT_BYTES: usize = 48;
/// The number of actions for which storage is set aside. Further ones are taken while there is room.
const ACTIONS: usize = 12;

impl Bank<'_> {
    /// The bytes of workspace that a [`Kiosk`](crate::Kiosk) needs: a record, the written answers, and a question
    /// or a result.
    pub fn workspace_len(&self) -> usize {
        self.record_len()
            + Drafts::len(self.written_limits())
            + self.result_len(0).max(self.longest_question())
    }

    /// The bytes of records that a [`Kiosk`](crate::Kiosk) wants room for before it starts a first sitting.
    /// A store's own overhead comes on top.
    pub fn journal_len(&self) -> usize {
        self.need_to_start(0, 0).bytes
    }

    /// The bytes of the longest record, rounded up to 32, the widest word of any flash.
    pub(super) fn record_len(&self) -> usize {
        // One record can replace a whole answer, so that no power cut leaves half of a change.
        let edit = self.fold_limits(|most, limit| most.max(EDIT + Drafts::text_len(limit)));
        let reply = if HAS_PARTS { ANSWER + self.reply_len() } else { 0 };
        (RECORD_OVERHEAD
            + START.max(edit).max(reply).max(self.form_len()).max(FINISH + 2 * self.longest_exam())
            + 31)
            & !31
    }

    /// The bytes of the longest result, and of the written answers while they are rebuilt from their edits.
    pub(super) fn result_len(&self, excluded: usize) -> usize {
        let written = 2 * Drafts::len(self.written_limits()) + EDIT * self.written_limits().len();
        let facts = START + ACTION_BYTES + SHORT_FACT * excluded + self.ending_len(self.longest_exam());
        RESULT_OVERHEAD + facts + written
    }

    /// What a new sitting needs, in a journal that holds `sittings` already.
    pub(super) fn need_to_start(&self, sittings: u16, excluded: usize) -> Need {
        let edits = self.fold_limits(|sum, limit| sum + 1 + usize::from(limit) / CHARACTERS_PER_EDIT);
        let written = EDIT * edits + Drafts::len(self.written_limits());
        let bytes = START + ACTION_BYTES + SHORT_FACT * excluded + written + self.form_len();
        self.need(
            sittings.saturating_add(1),
            Some(self.longest_exam()),
            1 + ACTIONS + excluded + edits + usize::from(self.is_free()),
            bytes,
        )
    }

    pub(super) fn need_to_edit(&self, sittings: u16, questions: Option<usize>, text_len: usize) -> Need {
        self.need(sittings, questions, 1, EDIT + text_len)
    }

    /// What the store needs for `records` more facts of `bytes` in all. It includes the rest of an open sitting with
    /// `questions` left, and an export's confirmation for every sitting, so that a full journal can always be erased.
    pub(super) fn need(&self, sittings: u16, questions: Option<usize>, records: usize, bytes: usize) -> Need {
        let records =
            records + usize::from(sittings) + questions.map_or(0, |left| left + 2 + self.closings());
        let bytes =
            bytes + SHORT_FACT * usize::from(sittings) + questions.map_or(0, |left| self.ending_len(left));
        Need { records, bytes: bytes + records * RECORD_OVERHEAD, largest: self.record_len() }
    }

    /// The bytes for the answers to `questions`, the finish, the end of a free form or written part, and a voiding.
    fn ending_len(&self, questions: usize) -> usize {
        let answers = ANSWER * questions + self.reply_len() * questions.min(self.layout.typed.into());
        answers + FINISH + SHORT_FACT * (1 + self.closings())
    }

    /// The bytes of the longest reply. One in parts may be stored as it stands when the time runs out.
    #[inline(always)]
    pub(super) fn reply_len(&self) -> usize {
        if HAS_PARTS && self.needs(Capability::Parts) {
            (LONGEST_ENTRY + 1) * self.most_parts() + 1
        } else {
            MAX_TYPED
        }
    }

    #[inline(always)]
    fn form_len(&self) -> usize {
        if self.is_free() { FORM + 2 * self.longest_exam() } else { 0 }
    }

    #[inline(always)]
    fn fold_limits(&self, step: impl FnMut(usize, u16) -> usize) -> usize {
        if CAN_WRITE { self.written_limits().iter().fold(0, step) } else { 0 }
    }

    #[inline(always)]
    fn closings(&self) -> usize {
        usize::from(self.written_questions() > 0) + usize::from(self.is_free())
    }
}
