//! The written questions. Unless the form is free, they begin once the others are over and their score is stored.

use super::{Kiosk, Writing};
use crate::bank::CAN_WRITE;
use crate::journal::{Edit, Event};
use crate::{Error, Outcome, StopReason, Store};

impl<S: Store, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Kiosk<'_, S, QUESTIONS, ITEM_WORDS, WIDTH>
{
    /// Whether the open sitting is at a written question.
    #[inline(always)]
    pub fn is_writing(&self) -> bool {
        CAN_WRITE && self.live.as_ref().is_some_and(|live| live.is_writing())
    }

    pub(super) fn writing(&mut self, place: u8) -> Result<Writing<'_>, Error> {
        let (limit, count) = (self.limit(place)?, self.bank.written_questions());
        let mut blank = heapless::Vec::new();
        for place in (0..count).filter(|&place| self.drafts.text(place).trim().is_empty()) {
            let _ = blank.push(place);
        }
        Ok(Writing {
            sitting: self.sittings(),
            seconds_left: self.seconds_left(),
            place,
            limit,
            blank,
            answer: self.drafts.text(place),
            question: self.bank.reveal_written(place, &self.journal.key, self.scratch.vacated())?,
        })
    }

    pub(super) fn write(&mut self, place: u8, text: &str) -> Result<(), Error> {
        let limit = self.limit(place)?;
        if text.chars().count() > limit.into() {
            return Err(Error::TooLong { limit });
        }
        let Some(edit) = Edit::between(place, self.drafts.text(place), text) else { return Ok(()) };
        self.record_if_room(Event::Edit(edit), edit.text.len())?;
        self.drafts.apply(edit);
        Ok(())
    }

    pub(super) fn turn(&mut self, place: u8) -> Result<(), Error> {
        self.limit(place)?;
        self.record_if_room(Event::Turn(place), 0)
    }

    pub(super) fn hand_in(&mut self) -> Result<(), Error> {
        #[cfg(feature = "parts")]
        if self.sheet().is_some() && self.is_asking() {
            return self.record(Event::HandIn(StopReason::HandedIn));
        }
        self.limit(0)?;
        self.close(StopReason::HandedIn)
    }

    /// When the time runs out or the proctor ends the exam, the text so far is the answer.
    pub(super) fn close_if_over(&mut self) -> Result<(), Error> {
        match self.live.as_ref().filter(|live| live.is_writing()) {
            Some(live) if live.ended => self.close(StopReason::Unfinished),
            Some(_) if self.seconds_left() == Some(0) => self.close(StopReason::Time),
            _ => Ok(()),
        }
    }

    pub(super) fn close(&mut self, stop_reason: StopReason) -> Result<(), Error> {
        self.record(Event::Close(stop_reason))?;
        self.done = self.live.take().and_then(|live| live.scored).map(|it| Outcome { stop_reason, ..it });
        self.drafts.clear();
        Ok(())
    }

    /// The most characters in an answer, if the examinee can write it now.
    fn limit(&self, place: u8) -> Result<u16, Error> {
        // In a free form, the last key may arrive after the examinee has left the question.
        let can_write = (self.is_writing() || self.bank.is_free()) && self.is_asking();
        self.bank.written_limits().get(place.into()).filter(|_| can_write).ok_or(Error::NoQuestionPending)
    }

    /// An examinee can edit without limit, so an edit is refused if it would leave no room to end the sitting.
    pub(super) fn record_if_room(&mut self, event: Event<'_>, text_len: usize) -> Result<(), Error> {
        let need = self.bank.need_to_edit(self.sittings(), self.questions_left(), text_len);
        if self.journal.store.has_room(need)? { self.record(event) } else { Err(Error::JournalFull) }
    }
}
