//! An answer that is ticked or typed, and not yet confirmed. It is stored, and counts if the exam is cut short.

use super::entered::{Entered, LONGEST_ENTRY};
use super::{Entry, Kiosk};
use crate::journal::{Event, Fact};
use crate::{Error, Reply, Store};

impl<S: Store, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Kiosk<'_, S, QUESTIONS, ITEM_WORDS, WIDTH>
{
    pub(super) fn enter(&mut self, number: usize, entry: Entry<'_>) -> Result<(), Error> {
        let is_shown = self.is_asking() && !self.is_writing();
        let Some(live) = self.live.as_mut().filter(|it| is_shown && it.number() == number) else {
            return Ok(());
        };
        let item = live.pending()?;
        #[cfg(feature = "parts")]
        if live.is_final(item) {
            return Ok(());
        }
        let reply = match entry {
            Entry::Choice(place) => {
                let question = self.scratch.question(self.bank, item, &mut self.journal.cipher)?;
                let order = live.session.option_order(item, &question);
                let option = order.get(usize::from(place));
                Reply::Option(*option.ok_or(Error::NoSuchOption { options: order.len() })?)
            }
            #[cfg(feature = "parts")]
            Entry::Text(text)
                if self.scratch.question(self.bank, item, &mut self.journal.cipher)?.input()
                    == crate::Input::Parts =>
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

    /// Makes an entry the answer, as of `seconds`, unless it cannot be marked.
    #[inline(never)]
    pub(super) fn count_entry(&mut self, entry: Entered, seconds: u32) -> Result<(), Error> {
        let Some(Ok((answer, score))) = (!entry.is_blank()).then(|| self.marked(entry, false)) else {
            return Ok(());
        };
        self.record_fact(Fact {
            seconds,
            event: Event::Answer { item: answer.item, reply: answer.reply(), score },
        })
    }

    /// An entry as its answer is stored, and its score. The parts that can be read count, unless it `is_confirmed`:
    /// then the examinee can still put the others right.
    #[cfg_attr(not(feature = "parts"), expect(unused_variables))]
    pub(super) fn marked(&mut self, entry: Entered, is_confirmed: bool) -> Result<(Entered, u8), Error> {
        let question = self.scratch.question(self.bank, entry.item, &mut self.journal.cipher)?;
        #[cfg(feature = "parts")]
        if let (crate::Marking::Parts(bytes), Some(live)) = (question.marking, &self.live) {
            let parts = crate::bank::Parts::decode(bytes)?;
            let text = parts.unshuffled(&entry.text, &live.session.list_orders(entry.item, &parts));
            let reply = Reply::Parts(&text);
            let score = if is_confirmed { question.score(reply) } else { question.score_stored(reply) };
            return Ok((Entered::new(entry.item, reply), score?));
        }
        question.score(entry.reply()).map(|score| (entry, score))
    }
}

fn cut_to_fit(text: &str) -> &str {
    (0..=LONGEST_ENTRY).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}
