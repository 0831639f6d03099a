//! The proctor's actions. None may take the room that an examinee's answers were promised.

use super::Kiosk;
use super::budget::{ACTION_BYTES, SHORT_FACT};
use super::sitting::Hold;
use crate::bank::checked_text;
use crate::journal::Trail;
use crate::{Error, Event, Fact, Store};

impl<S: Store, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Kiosk<'_, S, QUESTIONS, ITEM_WORDS, WIDTH>
{
    pub(super) fn pause(&mut self) -> Result<(), Error> {
        if self.hold()?.is_none() {
            self.act(self.sittings(), Event::Pause)?;
            *self.hold()? = Some(Hold::Paused);
        }
        Ok(())
    }

    pub(super) fn resume(&mut self) -> Result<(), Error> {
        let Some(hold) = *self.hold()? else { return Ok(()) };
        match self.act(self.sittings(), if hold == Hold::Paused { Event::Resume } else { Event::Restart }) {
            // However often the power fails, the exam goes on. Its result shows plenty of interruptions by now.
            Ok(()) | Err(Error::TooManyActions | Error::JournalFull) => *self.hold()? = None,
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub(super) fn add_time(&mut self, seconds: u32) -> Result<(), Error> {
        self.hold()?;
        self.act(self.sittings(), Event::AddTime(seconds))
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
            let (mut trail, seconds) = self.end_of(sitting)?;
            self.journal.write(&mut trail, Fact { seconds, event: Event::Exported })?;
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

    fn hold(&mut self) -> Result<&mut Option<Hold>, Error> {
        self.live.as_mut().map(|live| &mut live.hold).ok_or(Error::NoQuestionPending)
    }

    #[inline(never)]
    fn act(&mut self, sitting: u16, event: Event<'_>) -> Result<(), Error> {
        let (mut trail, seconds) = self.end_of(sitting)?;
        let (fact, longest) = (Fact { seconds, event }, self.bank.longest_exam());
        let questions = self.live.as_ref().map(|live| longest.saturating_sub(live.session.answers().len()));
        let need = self.bank.need(self.sittings(), questions, 1, fact.action_len().max(SHORT_FACT));
        if trail.action_bytes.saturating_add(fact.action_len()) > ACTION_BYTES {
            Err(Error::TooManyActions)
        } else if !self.journal.store.has_room(need)? {
            Err(Error::JournalFull)
        } else if self.is_open(sitting) {
            self.record(event)
        } else {
            self.journal.write(&mut trail, fact)
        }
    }

    /// Where a sitting's next fact goes, and its time.
    fn end_of(&mut self, sitting: u16) -> Result<(Trail, u32), Error> {
        if let Some(live) = self.live.as_ref().filter(|_| self.is_open(sitting)) {
            return Ok((live.trail, live.seconds()));
        }
        let mut seconds = 0;
        let trail = self.journal.read(sitting, &mut |fact| seconds = seconds.max(fact.seconds))?;
        if trail.step == 0 { Err(Error::NoSuchSitting(sitting)) } else { Ok((trail, seconds)) }
    }
}
