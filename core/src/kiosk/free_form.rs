//! A form in which the examinee moves freely. Its entries become answers only when it ends, so its result is like
//! that of any other exam.

use alloc::vec::Vec;

use super::Kiosk;
use super::answer_sheet::{AnswerSheet, Line};
use crate::journal::Event;
use crate::{Error, Place, SittingId, StopReason, Store, Table, Verdict};

/// A question in the list of a free form.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Listed {
    /// What to [visit](crate::Command::Visit) to show it.
    pub place: Place,
    /// How much of it is answered.
    pub completion: Completion,
    /// Whether the examinee has flagged it.
    pub is_flagged: bool,
    /// Whether it was answered for good, with [`Choose`](crate::Command::Choose) or [`Type`](crate::Command::Type).
    pub is_confirmed: bool,
    /// In a practice, how its answer came out, once that is checked.
    pub verdict: Option<Verdict>,
    /// Whether it is the one on the screen.
    pub is_shown: bool,
}

/// How much of a question is answered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Completion {
    /// Nothing is ticked or typed.
    Blank,
    /// A part is blank, or what is typed cannot be marked, such as words in place of a number.
    Incomplete,
    /// All of it.
    Answered,
}

impl<S: Store, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Kiosk<'_, S, QUESTIONS, ITEM_WORDS, WIDTH>
{
    /// Every question of the open sitting, written ones too, in the order to show them. It is empty unless the form
    /// is [free](crate::Bank::is_free).
    pub fn list(&mut self) -> Vec<Listed> {
        let items = |sheet: &AnswerSheet| Vec::from_iter(sheet.lines.iter().map(|line| line.item));
        let places = self.sheet().map(|sheet| self.bank.list_order(&items(sheet))).unwrap_or_default();
        let shown = self.live.as_ref().map(|live| match live.is_writing() {
            true => Place::Written(live.place),
            false => Place::Item(live.number() as u16),
        });
        let listed = |place| Listed {
            place,
            is_shown: shown == Some(place),
            is_confirmed: self.line_at(place).is_some_and(|line| line.is_answered),
            completion: self.completion(place),
            verdict: self
                .line_at(place)
                .map(|line| line.item)
                .and_then(|item| Some(self.feedback_on(item).ok()??.verdict)),
            is_flagged: self.sheet().is_some_and(|sheet| sheet.flagged.contains(&place)),
        };
        places.into_iter().map(listed).collect()
    }

    fn completion(&mut self, place: Place) -> Completion {
        if let Place::Written(place) = place {
            return if self.drafts.text(place).trim().is_empty() {
                Completion::Blank
            } else {
                Completion::Answered
            };
        }
        let entry = match self.line_at(place) {
            Some(line) if self.live.as_ref().is_some_and(|live| live.is_final(line.item)) => {
                return Completion::Answered;
            }
            line => line.and_then(|line| line.entry.clone()).filter(|entry| !entry.is_blank()),
        };
        match entry {
            None => Completion::Blank,
            Some(entry) if entry.option.is_some() => Completion::Answered,
            Some(entry) if entry.text.split('\n').any(|part| part.trim().is_empty()) => {
                Completion::Incomplete
            }
            Some(entry) => self.marked(entry, true).map_or(Completion::Incomplete, |_| Completion::Answered),
        }
    }

    fn line_at(&self, place: Place) -> Option<&Line> {
        let (sheet, Place::Item(number)) = (self.sheet()?, place) else { return None };
        sheet.lines.get(sheet.position(number)?)
    }

    pub(super) fn sheet(&self) -> Option<&AnswerSheet> {
        self.live.as_ref()?.sheet.as_ref()
    }

    /// Lays out the sitting that has just started, if its form is free.
    pub(super) fn record_form(&mut self, id: SittingId) -> Result<(), Error> {
        let bank = self.bank;
        self.live()?.lay_out(bank);
        let Some(sheet) = self.sheet() else { return Ok(()) };
        let items: Vec<u8> = sheet.lines.iter().flat_map(|line| line.item.0.to_le_bytes()).collect();
        self.record(Event::Form { id, items: Table::new(&items) })
    }

    /// Stores a visit to a question, or a change of its flag.
    pub(super) fn record_at_place(&mut self, place: Place, event: Event<'_>) -> Result<(), Error> {
        let exists = |sheet: &AnswerSheet| match place {
            Place::Item(number) => sheet.position(number).is_some(),
            Place::Written(place) => place < self.bank.written_questions(),
        };
        if !self.is_asking() || !self.sheet().is_some_and(exists) {
            return Err(Error::NoQuestionPending);
        }
        self.record_if_room(event, 0)
    }

    /// The reason is stored first, so a sitting that a power cut stops half way through this can only go on ending.
    pub(super) fn finish_form_if_over(&mut self) -> Result<(), Error> {
        let is_time_up = self.seconds_left() == Some(0);
        let Some((live, sheet)) = self.live.as_ref().zip(self.sheet()) else { return Ok(()) };
        let (is_scored, is_all_answered) = (live.scored.is_some(), sheet.is_all_answered());
        let reason = match sheet.handed_in {
            Some(reason) => reason,
            // Each answer was final as it was given, as from a script.
            None if is_all_answered && !is_scored => {
                self.finish()?;
                return self.finish_form_if_over();
            }
            None if live.ended || is_time_up => {
                let reason = if live.ended { StopReason::Unfinished } else { StopReason::Time };
                self.record(Event::HandIn(reason)).map(|()| reason)?
            }
            None => return Ok(()),
        };
        if !is_scored {
            let lines =
                self.sheet().into_iter().flat_map(|sheet| &sheet.lines).filter(|line| !line.is_answered);
            let entries: Vec<_> =
                lines.filter_map(|line| Some((line.entry.clone()?, line.seconds))).collect();
            entries.into_iter().try_for_each(|(entry, seconds)| self.count_entry(entry, seconds))?;
            self.finish()?;
        }
        if self.live.is_some() { self.close(reason) } else { Ok(()) }
    }
}
