//! A copy of what the examinee last ticked or typed for a question.

use super::Entry;
use crate::{ItemId, MAX_TYPED, Reply};

/// The bytes kept of typed text. It exceeds `MAX_TYPED`, so text that is cut to fit is still refused as too long.
pub(super) const LONGEST_ENTRY: usize = MAX_TYPED + MAX_TYPED / 2;

/// A copy of the latest [`Event::Enter`](crate::journal::Event::Enter).
#[derive(Clone)]
pub(super) struct Entered {
    pub item: ItemId,
    pub option: Option<u8>,
    pub text: EntryText,
    /// Whether `text` is a [`Reply::Parts`].
    is_in_parts: bool,
}

#[cfg(feature = "parts")]
type EntryText = alloc::string::String;
#[cfg(not(feature = "parts"))]
type EntryText = heapless::String<{ if crate::bank::CAN_WRITE { LONGEST_ENTRY } else { 0 } }>;

impl Entered {
    pub fn new(item: ItemId, reply: Reply<'_>) -> Self {
        let (option, text) = match reply {
            Reply::Option(option) => (Some(option), Default::default()),
            Reply::Typed(text) | Reply::Parts(text) => (None, text.parse().unwrap_or_default()),
        };
        Self { item, option, text, is_in_parts: matches!(reply, Reply::Parts(_)) }
    }

    pub fn reply(&self) -> Reply<'_> {
        match self.option {
            Some(option) => Reply::Option(option),
            None if self.is_in_parts => Reply::Parts(&self.text),
            None => Reply::Typed(self.text.trim()),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.option.is_none() && self.text.trim().is_empty()
    }

    /// The entry as the screen shows it, with the options in this `order`.
    pub fn shown(&self, order: &[u8]) -> Option<Entry<'_>> {
        Some(match self.option {
            Some(option) => Entry::Choice(order.iter().position(|&shown| shown == option)? as u8),
            None => Entry::Text(&self.text),
        })
    }
}
