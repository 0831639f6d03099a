//! The proctor's actions. None may use the storage that is set aside for the examinee's answers.

use super::Kiosk;
use super::budget::{ACTION_BYTES, GRANT_BYTES, SHORT_FACT};
use super::live::{Hold, Live};
use crate::bank::{CAN_WRITE, checked_text};
use crate::journal::{Cursor, Event, Fact};
use crate::{Error, Store};

impl<'a, S: Store, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Kiosk<'a, S, QUESTIONS, ITEM_WORDS, WIDTH>
{
    pub(super) fn pause(&mut self) -> Result<(), Error> {
        if self.live()?.hold.is_some() {
            return Ok(());
        }
        self.act_if_room(Event::Pause)?;
        let live = self.live()?;
        (live.hold, live.held_ms) = (Some(Hold::Paused), 0);
        self.unix_time.filter(|_| CAN_WRITE).map_or(Ok(()), |now| self.act_if_room(Event::PausedAt(now)))
    }

    pub(super) fn resume(&mut self) -> Result<(), Error> {
        let Some(hold) = self.live()?.hold else { return Ok(()) };
        if CAN_WRITE && let Some((now, then)) = self.unix_time.zip(self.live()?.paused_at) {
            // The steady clock may stop while a device sleeps, and the calendar may be set back.
            let steady = self.live()?.held_ms / 1000;
            self.act_if_room(Event::PauseLength(now.saturating_sub(then).max(steady)))?;
        }
        self.act_if_room(if hold == Hold::Paused { Event::Resume } else { Event::Restart })?;
        self.live()?.hold = None;
        Ok(())
    }

    /// Stores a pause or resumption if there is room, and skips it if not, so that an exam can always pause and resume.
    fn act_if_room(&mut self, event: Event<'_>) -> Result<(), Error> {
        if CAN_WRITE && self.live()?.cursor.action_bytes > ACTION_BYTES - GRANT_BYTES {
            return Ok(());
        }
        match self.act(self.sittings(), event) {
            Err(Error::TooManyActions | Error::JournalFull) => Ok(()),
            noted => noted,
        }
    }

    pub(super) fn grant(&mut self, time: Event<'_>) -> Result<(), Error> {
        self.live()?;
        self.act(self.sittings(), time)
    }

    pub(super) fn correct_id(&mut self, sitting: u16, examinee: &str) -> Result<(), Error> {
        self.act(sitting, Event::CorrectId(checked_text(examinee)?))
    }

    pub(super) fn void(&mut self, sitting: u16) -> Result<(), Error> {
        if self.is_open(sitting) {
            self.record(Event::Void)
        } else if self.summary(sitting)?.void {
            Ok(())
        } else {
            self.act(sitting, Event::Void)
        }
    }

    #[inline(never)]
    pub(super) fn confirm_export(&mut self, sitting: u16, revision: u16) -> Result<(), Error> {
        let summary = self.summary(sitting)?;
        if summary.open || summary.revision != revision {
            return Err(Error::NotExported(sitting));
        }
        if !summary.exported {
            let (mut cursor, seconds) = self.end_of(sitting)?;
            self.journal.write(&mut cursor, Fact { seconds, event: Event::Exported })?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn erase(&mut self) -> Result<(), Error> {
        if self.live.is_some() {
            return Err(Error::Busy);
        }
        for sitting in 1..=self.sittings() {
            if !self.summary(sitting)?.exported {
                return Err(Error::NotExported(sitting));
            }
        }
        self.done = None;
        self.journal.erase()
    }

    pub(super) fn live(&mut self) -> Result<&mut Live<'a, QUESTIONS, ITEM_WORDS, WIDTH>, Error> {
        self.live.as_mut().ok_or(Error::NoQuestionPending)
    }

    #[inline(never)]
    pub(super) fn act(&mut self, sitting: u16, event: Event<'_>) -> Result<(), Error> {
        let (mut cursor, seconds) = self.end_of(sitting)?;
        let fact = Fact { seconds, event };
        let need =
            self.bank.need(self.sittings(), self.questions_left(), 1, fact.action_len().max(SHORT_FACT));
        if cursor.action_bytes.saturating_add(fact.action_len()) > ACTION_BYTES {
            Err(Error::TooManyActions)
        } else if !self.journal.store.has_room(need)? {
            Err(Error::JournalFull)
        } else if self.is_open(sitting) {
            self.record(event)
        } else {
            self.journal.write(&mut cursor, fact)
        }
    }

    /// The most that the open sitting can still ask, written questions aside.
    pub(super) fn questions_left(&self) -> Option<usize> {
        let live = self.live.as_ref()?;
        Some(if CAN_WRITE && live.scored.is_some() {
            0
        } else {
            self.bank.longest_exam().saturating_sub(live.session.answers().len())
        })
    }

    /// Where a sitting's next fact goes, and its time.
    fn end_of(&mut self, sitting: u16) -> Result<(Cursor, u32), Error> {
        if let Some(live) = self.live.as_ref().filter(|_| self.is_open(sitting)) {
            return Ok((live.cursor, live.seconds()));
        }
        let mut seconds = 0;
        let cursor = self.journal.read(sitting, &mut |fact| seconds = seconds.max(fact.seconds))?;
        if cursor.step == 0 { Err(Error::NoSuchSitting(sitting)) } else { Ok((cursor, seconds)) }
    }
}
