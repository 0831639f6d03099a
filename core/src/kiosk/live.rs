//! The state of the sitting that is under way, which its stored facts can always rebuild.

use super::Entry;
use crate::bank::CAN_WRITE;
use crate::journal::{Cursor, Event, Fact};
use crate::{Answer, Error, ItemId, MAX_TYPED, Outcome, Reply, Session, Step, StopReason};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hold {
    Paused,
    Interrupted,
}

pub(super) struct Live<'a, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize> {
    pub session: Session<'a, QUESTIONS, ITEM_WORDS, WIDTH>,
    pub cursor: Cursor,
    pub hold: Option<Hold>,
    /// Whether the proctor has ended the sitting early.
    pub ended: bool,
    /// How the other questions came out, once the written ones have begun.
    pub scored: Option<Outcome>,
    /// The written question on the screen.
    pub place: u8,
    pub entered: Option<Entered>,
    /// Each sound that was started, once for each time.
    #[cfg(feature = "parts")]
    pub played: alloc::vec::Vec<u16>,
    /// When the present pause began, in seconds since 1970.
    pub paused_at: Option<u32>,
    /// How long the present pause has lasted by the steady clock.
    pub held_ms: u32,
    /// The time granted beforehand.
    entitled_seconds: u32,
    pub elapsed_ms: u32,
}

impl<'a, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Live<'a, QUESTIONS, ITEM_WORDS, WIDTH>
{
    #[inline(always)]
    pub fn new(session: Session<'a, QUESTIONS, ITEM_WORDS, WIDTH>, cursor: Cursor) -> Self {
        Self {
            session,
            cursor,
            hold: None,
            ended: false,
            scored: None,
            place: 0,
            entered: None,
            #[cfg(feature = "parts")]
            played: alloc::vec::Vec::new(),
            paused_at: None,
            held_ms: 0,
            entitled_seconds: 0,
            elapsed_ms: 0,
        }
    }

    pub fn seconds(&self) -> u32 {
        self.elapsed_ms / 1000
    }

    #[inline(always)]
    pub fn is_writing(&self) -> bool {
        CAN_WRITE && self.scored.is_some()
    }

    pub fn pending(&mut self) -> Result<ItemId, Error> {
        match self.session.step() {
            Step::Ask(item) if self.hold.is_none() && !self.is_writing() => Ok(item),
            _ => Err(Error::NoQuestionPending),
        }
    }

    /// The only way in which a stored fact takes effect, so a recovered sitting is the one that was cut off.
    #[inline(never)]
    pub fn absorb(&mut self, Fact { seconds, event }: Fact<'_>) -> Result<(), Error> {
        self.elapsed_ms = self.elapsed_ms.max(seconds.saturating_mul(1000));
        self.session.tick(seconds);
        match event {
            Event::Start(opening) => self.entitle(opening.extra_seconds),
            Event::Entitle(seconds) if CAN_WRITE => self.entitle(seconds),
            Event::Exclude(item) => self.session.exclude(item),
            Event::Answer { item, reply, score } => {
                self.entered = None;
                self.session.restore(Answer::of(item, reply, score))?;
            }
            Event::Enter { item, reply } if CAN_WRITE => self.entered = Some(Entered::new(item, reply)),
            Event::PausedAt(unix_time) if CAN_WRITE => self.paused_at = Some(unix_time),
            Event::PauseLength(_) | Event::Resume | Event::Restart if CAN_WRITE => self.paused_at = None,
            Event::AddTime(seconds) => self.session.add_time(seconds),
            Event::Void => self.ended = true,
            Event::Finish { outcome, .. } if CAN_WRITE => self.begin_writing(outcome),
            Event::Turn(place) if CAN_WRITE => self.place = place,
            #[cfg(feature = "parts")]
            Event::Play(sound) => self.played.push(sound),
            _ => {}
        }
        Ok(())
    }

    fn entitle(&mut self, seconds: u32) {
        if CAN_WRITE {
            self.session.remove_time(core::mem::replace(&mut self.entitled_seconds, seconds));
        }
        self.session.add_time(seconds);
    }

    pub fn begin_writing(&mut self, scored: Outcome) {
        self.scored = Some(scored);
        self.ended |= scored.stop_reason == StopReason::Unfinished;
    }
}

/// The bytes kept of typed text. It exceeds `MAX_TYPED`, so text that is cut to fit is still refused as too long.
pub(super) const LONGEST_ENTRY: usize = MAX_TYPED + MAX_TYPED / 2;

/// A copy of the latest [`Event::Enter`].
#[derive(Clone)]
pub(super) struct Entered {
    pub item: ItemId,
    pub option: Option<u8>,
    pub text: EntryText,
}

#[cfg(feature = "parts")]
type EntryText = alloc::string::String;
#[cfg(not(feature = "parts"))]
type EntryText = heapless::String<{ if CAN_WRITE { LONGEST_ENTRY } else { 0 } }>;

impl Entered {
    pub fn new(item: ItemId, reply: Reply<'_>) -> Self {
        match reply {
            Reply::Option(option) => Self { item, option: Some(option), text: Default::default() },
            Reply::Typed(text) | Reply::Parts(text) => {
                Self { item, option: None, text: text.parse().unwrap_or_default() }
            }
        }
    }

    /// The entry as the screen shows it, if it belongs to `item`, whose options are in this `order`.
    pub fn shown(&self, item: ItemId, order: &[u8]) -> Option<Entry<'_>> {
        let entry = match self.option {
            Some(option) => Entry::Choice(order.iter().position(|&shown| shown == option)? as u8),
            None => Entry::Text(&self.text),
        };
        (item == self.item).then_some(entry)
    }
}
