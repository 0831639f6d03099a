//! An answer that is ticked or typed, and not yet confirmed. It is stored, and counts if the exam is cut short.

use super::live::{Entered, LONGEST_ENTRY};
use super::{Entry, Kiosk};
use crate::journal::Event;
use crate::{Error, Reply, Store};

impl<S: Store, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Kiosk<'_, S, QUESTIONS, ITEM_WORDS, WIDTH>
{
    pub(super) fn enter(&mut self, number: usize, entry: Entry<'_>) -> Result<(), Error> {
        let is_shown = self.is_asking() && !self.is_writing();
        let Some(live) = self.live.as_mut().filter(|it| is_shown && it.session.answers().len() + 1 == number)
        else {
            return Ok(());
        };
        let item = live.pending()?;
        let reply = match entry {
            Entry::Choice(place) => {
                let question = self.bank.reveal(item, &self.journal.key, self.buffer)?;
                let order = live.session.option_order(item, &question);
                let option = order.get(usize::from(place));
                Reply::Option(*option.ok_or(Error::NoSuchOption { options: order.len() })?)
            }
            #[cfg(feature = "parts")]
            Entry::Text(text)
                if self.bank.reveal(item, &self.journal.key, self.buffer)?.input() == crate::Input::Parts =>
            {
                let lines: alloc::vec::Vec<_> =
                    text.split('\n').take(self.bank.most_parts()).map(cut_to_fit).collect();
                let reply = Reply::Typed(&lines.join("\n"));
                return self.record_if_room(Event::Enter { item, reply }, self.bank.reply_len());
            }
            Entry::Text(text) => Reply::Typed(cut_to_fit(text)),
        };
        self.record_if_room(Event::Enter { item, reply }, LONGEST_ENTRY)
    }

    /// Makes the entry the answer, unless confirming it would have been refused. The parts that can be read always count.
    #[inline(never)]
    pub(super) fn count_entry(&mut self) -> Result<(), Error> {
        let Some(Entered { item, option, text }) = self.live.as_ref().and_then(|live| live.entered.clone())
        else {
            return Ok(());
        };
        #[cfg(feature = "parts")]
        if self.answer_parts(item, &text, false)? {
            return Ok(());
        }
        let reply = option.map_or(Reply::Typed(text.trim()), Reply::Option);
        let score = self.bank.reveal(item, &self.journal.key, self.buffer)?.score(reply);
        score.map_or(Ok(()), |score| self.record(Event::Answer { item, reply, score }))
    }
}

fn cut_to_fit(text: &str) -> &str {
    (0..=LONGEST_ENTRY).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}
