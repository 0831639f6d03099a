//! Questions in parts, and the count of a sound's plays.

use alloc::vec::Vec;

use super::Kiosk;
use crate::bank::Parts;
use crate::{Arrangement, Error, Marking, PartInput, Store};

/// The parts of a question as the examinee sees them. They hold no key.
///
/// Answer with [`Command::Type`](crate::Command::Type) and a line for each part. The line is what was typed, or the
/// capital letter of each ticked option's place on the screen, or empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ShownParts<'s> {
    /// How they are laid out.
    pub arrangement: Arrangement,
    /// The lists of options, each in the order to show it. An option comes with its position in the bank, which the
    /// examinee must not see.
    pub lists: Vec<Vec<(u8, &'s str)>>,
    /// Each part's prompt, and how it is answered.
    pub parts: Vec<(&'s str, PartInput)>,
}

impl<S: Store, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Kiosk<'_, S, QUESTIONS, ITEM_WORDS, WIDTH>
{
    /// The parts of the question on the screen, if its input is [`Parts`](crate::Input::Parts).
    pub fn parts(&mut self) -> Result<Option<ShownParts<'_>>, Error> {
        let live = self.live.as_mut().ok_or(Error::NoQuestionPending)?;
        let item = live.pending()?;
        let Marking::Parts(bytes) = self.scratch.question(self.bank, item, &mut self.journal.cipher)?.marking
        else {
            return Ok(None);
        };
        let parts = Parts::decode(bytes)?;
        let lists = parts.lists.iter().zip(live.session.list_orders(item, &parts)).map(|(list, order)| {
            order
                .iter()
                .filter_map(|&position| Some((position, *list.options.get(usize::from(position))?)))
                .collect()
        });
        Ok(Some(ShownParts {
            arrangement: parts.arrangement,
            lists: lists.collect(),
            parts: parts.parts.iter().map(|(prompt, key)| (*prompt, key.input())).collect(),
        }))
    }

    /// How often the open sitting has [played](crate::Command::Play) a sound.
    pub fn plays(&self, sound: u16) -> usize {
        self.live.iter().flat_map(|live| &live.played).filter(|&&played| played == sound).count()
    }
}
