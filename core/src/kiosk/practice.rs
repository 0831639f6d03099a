//! A practice, in which the examinee checks an answer and is shown its key.

use super::Kiosk;
use super::entered::Entered;
use crate::journal::Event;
use crate::{Error, Feedback, ItemId, Store};

impl<S: Store, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Kiosk<'_, S, QUESTIONS, ITEM_WORDS, WIDTH>
{
    /// Refuses the entry on the screen if it could not be confirmed, with the reason. A blank one passes.
    pub fn check_entry(&mut self) -> Result<(), Error> {
        self.shown_entry()?.map_or(Ok(()), |entry| self.marked(entry, true).map(drop))
    }

    /// Whether the answer to the item on the screen can no longer be changed.
    pub fn is_final(&mut self) -> bool {
        self.live.as_mut().is_some_and(|live| live.pending().is_ok_and(|item| live.is_final(item)))
    }

    /// The key and the author's feedback for the item on the screen, once it has been [checked](crate::Command::Check).
    pub fn feedback(&mut self) -> Result<Option<Feedback>, Error> {
        match self.live.as_mut().map(|live| live.pending()) {
            Some(Ok(item)) => self.feedback_on(item),
            _ => Ok(None),
        }
    }

    pub(super) fn feedback_on(&mut self, item: ItemId) -> Result<Option<Feedback>, Error> {
        let checked = self.live.as_ref().filter(|live| live.checked.contains(&item));
        let Some(entry) = checked.and_then(|live| live.entry(item).cloned()) else { return Ok(None) };
        let (answer, _) = self.marked(entry, false)?;
        self.bank.feedback(answer.item, answer.reply(), &self.journal.key).map(Some)
    }

    pub(super) fn check_answer(&mut self) -> Result<(), Error> {
        let entry = self.shown_entry()?.filter(|_| self.bank.is_practice());
        let (Entered { item, .. }, _) = self.marked(entry.ok_or(Error::NoQuestionPending)?, true)?;
        if self.is_final() { Ok(()) } else { self.record_if_room(Event::Check(item), 0) }
    }

    /// Once the key has been shown, the answer is the entry that was checked, whatever is sent.
    pub(super) fn confirm_checked(&mut self, item: ItemId) -> Result<(), Error> {
        let live = self.live()?;
        let is_answered = live.session.answers().iter().any(|answer| answer.item == item);
        let (entry, seconds) = (live.entry(item).filter(|_| !is_answered).cloned(), live.seconds());
        self.count_entry(entry.ok_or(Error::NoQuestionPending)?, seconds)
    }

    fn shown_entry(&mut self) -> Result<Option<Entered>, Error> {
        let live = self.live()?;
        let item = live.pending()?;
        Ok(live.entry(item).filter(|entry| !entry.is_blank()).cloned())
    }
}
