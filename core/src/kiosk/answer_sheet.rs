//! The state of a free form: its questions, what is entered for each, and where the examinee is.

use alloc::vec::Vec;

use super::entered::Entered;
use crate::bank::Unfinished;
use crate::journal::Event;
use crate::{Answer, Bank, Error, ItemId, Outcome, Place, Session, Step, StopReason};

pub(super) struct AnswerSheet {
    /// The items, in the order of their numbers.
    pub lines: Vec<Line>,
    /// The position of the line on the screen, unless a written question is there.
    pub shown: Option<usize>,
    pub flagged: Vec<Place>,
    /// Why the form has no more questions than these.
    pub last_stop: StopReason,
    /// Why it ended, once it has. No entry changes after that.
    pub handed_in: Option<StopReason>,
}

pub(super) struct Line {
    pub item: ItemId,
    pub entry: Option<Entered>,
    /// When the entry last changed.
    pub seconds: u32,
    /// Whether the session has its answer.
    pub is_answered: bool,
}

impl Line {
    fn blank(item: ItemId) -> Self {
        Self { item, entry: None, seconds: 0, is_answered: false }
    }

    pub fn has_entry(&self) -> bool {
        self.entry.as_ref().is_some_and(|entry| !entry.is_blank())
    }
}

impl AnswerSheet {
    pub fn new(steps: impl Iterator<Item = Step>) -> Self {
        let (mut lines, mut last_stop) = (Vec::new(), StopReason::Length);
        for step in steps {
            match step {
                Step::Ask(item) => lines.push(Line::blank(item)),
                Step::Stop(reason) => last_stop = reason,
            }
        }
        let shown = lines.first().map(|_| 0);
        Self { lines, shown, flagged: Vec::new(), last_stop, handed_in: None }
    }

    pub fn line(&self, item: ItemId) -> Option<&Line> {
        self.lines.iter().find(|line| line.item == item)
    }

    pub fn is_all_answered(&self) -> bool {
        self.lines.iter().all(|line| line.is_answered)
    }

    pub fn absorb(&mut self, seconds: u32, event: Event<'_>) {
        match event {
            Event::Form { items, .. } => self.lines = items.iter().map(ItemId).map(Line::blank).collect(),
            Event::Enter { item, reply } => self.change(item, |line| {
                (line.entry, line.seconds) = (Some(Entered::new(item, reply)), seconds);
            }),
            Event::Answer { item, .. } => {
                self.change(item, |line| line.is_answered = true);
                self.shown = self.lines.iter().position(|line| !line.is_answered);
            }
            Event::Visit(Place::Item(number)) => self.shown = self.position(number).or(self.shown),
            Event::Visit(Place::Written(_)) | Event::Turn(_) => self.shown = None,
            Event::Flag { place, is_on } => {
                self.flagged.retain(|&flagged| flagged != place);
                self.flagged.extend(is_on.then_some(place));
            }
            Event::HandIn(reason) => self.handed_in = Some(reason),
            _ => {}
        }
    }

    /// Scores the form with its blanks as wrong answers. Those after the last answer may not have been reached, so they
    /// follow the rule for unfinished exams, unless the examinee handed in.
    pub fn conclude<const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>(
        &self,
        bank: &Bank<'_>,
        session: &mut Session<'_, QUESTIONS, ITEM_WORDS, WIDTH>,
    ) -> Result<Outcome, Error> {
        // With written questions, the close says how the sitting ended.
        let is_told = |reason| reason != StopReason::HandedIn && bank.written_questions() == 0;
        let stop_reason = self
            .handed_in
            .filter(|&reason| !self.is_all_answered() || is_told(reason))
            .unwrap_or(self.last_stop);
        let reached = if bank.rules().unfinished == Unfinished::Wrong || stop_reason == StopReason::HandedIn {
            self.lines.len()
        } else {
            self.lines.iter().rposition(|line| line.is_answered).unwrap_or(0)
        };
        for line in self.lines.iter().take(reached).filter(|line| !line.is_answered) {
            session.restore(Answer { item: line.item, option: None, score: 0 })?;
        }
        Ok(Outcome { estimate: session.estimate_by(bank.rules().method)?, stop_reason })
    }

    /// The position of the line with this number.
    pub fn position(&self, number: u16) -> Option<usize> {
        usize::from(number).checked_sub(1).filter(|&position| position < self.lines.len())
    }

    fn change(&mut self, item: ItemId, change: impl FnOnce(&mut Line)) {
        if let Some(line) = self.lines.iter_mut().find(|line| line.item == item) {
            change(line);
        }
    }
}
