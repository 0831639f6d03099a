//! The state of the sitting that is under way, which its stored facts can always rebuild.

#[cfg(feature = "parts")]
use super::answer_sheet::AnswerSheet;
use super::entered::Entered;
use crate::bank::CAN_WRITE;
use crate::journal::{Cursor, Event, Fact};
use crate::{Answer, Error, ItemId, Outcome, Session, Step, StopReason};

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
    /// The entry for the question on the screen, unless there is a `sheet`.
    pub entered: Option<Entered>,
    /// The questions and entries of a free form.
    #[cfg(feature = "parts")]
    pub sheet: Option<AnswerSheet>,
    /// The items whose key has been shown.
    #[cfg(feature = "parts")]
    pub checked: alloc::vec::Vec<ItemId>,
    /// Each sound that was started, once for each time.
    #[cfg(feature = "parts")]
    pub played: alloc::vec::Vec<u16>,
    /// The number of the last order from a hub that was carried out.
    #[cfg(feature = "parts")]
    pub obeyed: u32,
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
            sheet: None,
            #[cfg(feature = "parts")]
            checked: alloc::vec::Vec::new(),
            #[cfg(feature = "parts")]
            played: alloc::vec::Vec::new(),
            #[cfg(feature = "parts")]
            obeyed: 0,
            paused_at: None,
            held_ms: 0,
            entitled_seconds: 0,
            elapsed_ms: 0,
        }
    }

    pub fn seconds(&self) -> u32 {
        self.elapsed_ms / 1000
    }

    /// Whether the question that is due is a written one.
    #[inline(always)]
    pub fn is_writing(&self) -> bool {
        #[cfg(feature = "parts")]
        if let Some(sheet) = &self.sheet {
            return sheet.shown.is_none();
        }
        CAN_WRITE && self.scored.is_some()
    }

    /// The number of the item that is due, from 1.
    #[inline(always)]
    pub fn number(&self) -> usize {
        #[cfg(feature = "parts")]
        if let Some(shown) = self.sheet.as_ref().and_then(|sheet| sheet.shown) {
            return shown + 1;
        }
        self.session.answers().len() + 1
    }

    /// The number of answers, which in a free form are its entries.
    #[inline(always)]
    pub fn answered(&self) -> usize {
        #[cfg(feature = "parts")]
        if let Some(sheet) = &self.sheet {
            return sheet.lines.iter().filter(|line| line.is_answered || line.has_entry()).count();
        }
        self.session.answers().len()
    }

    pub fn pending(&mut self) -> Result<ItemId, Error> {
        #[cfg(feature = "parts")]
        if let Some(sheet) = &self.sheet {
            let shown = sheet.shown.and_then(|shown| sheet.lines.get(shown)).filter(|_| self.hold.is_none());
            return shown.map(|line| line.item).ok_or(Error::NoQuestionPending);
        }
        match self.session.step() {
            Step::Ask(item) if self.hold.is_none() && !self.is_writing() => Ok(item),
            _ => Err(Error::NoQuestionPending),
        }
    }

    #[inline(always)]
    pub fn entry(&self, item: ItemId) -> Option<&Entered> {
        #[cfg(feature = "parts")]
        if let Some(sheet) = &self.sheet {
            return sheet.line(item)?.entry.as_ref();
        }
        self.entered.as_ref().filter(|entered| CAN_WRITE && entered.item == item)
    }

    /// Whether an item's answer can no longer be changed.
    #[cfg(feature = "parts")]
    pub fn is_final(&self, item: ItemId) -> bool {
        self.checked.contains(&item) || self.session.answers().iter().any(|answer| answer.item == item)
    }

    /// Lays out a free form. The items that the examinee has seen before must be excluded by now.
    #[cfg(feature = "parts")]
    pub fn lay_out(&mut self, bank: &crate::Bank<'_>) {
        if self.sheet.is_none() && bank.is_free() {
            self.sheet = Some(AnswerSheet::new(self.session.steps_to_come()));
        }
    }

    /// The only way in which a stored fact takes effect, so a recovered sitting is the one that was cut off.
    #[inline(never)]
    pub fn absorb(&mut self, Fact { seconds, event }: Fact<'_>) -> Result<(), Error> {
        self.elapsed_ms = self.elapsed_ms.max(seconds.saturating_mul(1000));
        self.session.tick(seconds);
        #[cfg(feature = "parts")]
        if let Some(sheet) = &mut self.sheet {
            sheet.absorb(seconds, event);
        }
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
            #[cfg(feature = "parts")]
            Event::Visit(crate::Place::Written(place)) => self.place = place,
            #[cfg(feature = "parts")]
            Event::Check(item) => self.checked.push(item),
            #[cfg(feature = "parts")]
            Event::Left => self.ended = true,
            #[cfg(feature = "parts")]
            Event::Obeyed(order) => self.obeyed = order,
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
