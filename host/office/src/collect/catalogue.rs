//! The questions of all the banks, each once, and each sitting's answers to them.

use std::collections::BTreeMap;

use foldhash::HashMap;
use thetabox_core::format::{MARK_UNITS, Parts, Selection};
use thetabox_core::{Answer, ItemId, Question, StopReason};
use thetabox_files::tables::Cell;

use super::marker::Marker;
use super::replies::as_parts;
use super::sitting::Timing;
use super::{Collection, Flag, Sitting};
use crate::Result;

/// A question. Versions of one exam share it if they ask and mark it alike.
#[derive(PartialEq)]
pub(super) struct Entry<'c> {
    pub name: &'c str,
    pub topic: Option<&'c str>,
    pub is_pretest: bool,
    /// What the best answer is worth, unless it is a written question that was packed without marks.
    pub out_of: Option<f64>,
    pub kind: Kind<'c>,
}

#[derive(PartialEq)]
pub(super) enum Kind<'c> {
    /// A question that a kiosk marks, with what each of its scores is worth.
    Item {
        question: Box<Question<'c>>,
        parts: Parts<'c>,
        marks: Vec<f64>,
    },
    Written {
        text: String,
    },
}

/// Where a question was first found: its bank, and its position there, in which written ones follow the items.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub bank: usize,
    pub index: usize,
}

pub(super) struct Catalogue<'c> {
    pub entries: Vec<Entry<'c>>,
    pub origins: Vec<Origin>,
    /// For each bank, the entry of each of its positions.
    of_bank: Vec<Vec<usize>>,
    banks: &'c [Marker<'c>],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Answered,
    /// Left empty on paper or in a free form, where every question could be seen.
    Blank,
    NotReached,
}

/// What one examinee made of one question that a kiosk marks.
pub(super) struct Response<'s> {
    pub entry: usize,
    pub item: ItemId,
    pub status: Status,
    pub marks: f64,
    /// Of the question's marks.
    pub share: f64,
    /// See [`Sitting::lines_of`].
    pub lines: &'s str,
    pub timing: Option<Timing>,
}

impl<'c> Catalogue<'c> {
    pub fn of(collection: &'c Collection<'_>) -> Result<Self> {
        let banks = &collection.banks[..];
        let mut catalogue = Self { entries: Vec::new(), origins: Vec::new(), of_bank: Vec::new(), banks };
        let mut namesakes = HashMap::<_, Vec<usize>>::default();
        for (bank, marker) in banks.iter().enumerate() {
            let mut own = Vec::new();
            for (index, entry) in entries_of(marker)?.into_iter().enumerate() {
                let alike = namesakes.entry((marker.exam, entry.name)).or_default();
                let known = alike.iter().copied().find(|&at| catalogue.entries[at] == entry);
                own.push(known.unwrap_or(catalogue.entries.len()));
                if known.is_none() {
                    alike.push(catalogue.entries.len());
                    catalogue.entries.push(entry);
                    catalogue.origins.push(Origin { bank, index });
                }
            }
            catalogue.of_bank.push(own);
        }
        Ok(catalogue)
    }

    /// Whether the examinee's answers chose their questions.
    pub fn is_adaptive(&self, sitting: &Sitting) -> bool {
        self.banks[sitting.bank].plain.rules().selection != Selection::Fixed
            && !sitting.flags.contains(&Flag::Paper)
    }

    /// The answers in order, and then the questions with none. What an adaptive exam would have gone on to ask was never
    /// seen, so it is not among them.
    pub fn responses<'s>(&self, sitting: &'s Sitting) -> Vec<Response<'s>> {
        let response = |answer: Answer, status, timing| {
            let entry = self.of_bank[sitting.bank][answer.item.index()];
            let Entry { kind: Kind::Item { marks, .. }, out_of, .. } = &self.entries[entry] else {
                return None;
            };
            let marks = marks.get(usize::from(answer.score)).copied().unwrap_or_default();
            let share =
                out_of.filter(|&out_of| out_of > 0.0).map_or(answer.score.min(1).into(), |it| marks / it);
            Some(Response {
                entry,
                item: answer.item,
                status,
                marks,
                share,
                lines: sitting.lines_of(answer),
                timing,
            })
        };
        let answered = (sitting.answers.iter().enumerate())
            .filter_map(|(at, &answer)| response(answer, Status::Answered, sitting.timings.get(at).copied()));
        let mut responses = Vec::from_iter(answered);
        if !self.is_adaptive(sitting) {
            let is_blank =
                sitting.stop_reason == StopReason::HandedIn || self.banks[sitting.bank].plain.is_free();
            let status = if is_blank { Status::Blank } else { Status::NotReached };
            let pretest = sitting.forfeited.iter().filter(|item| !sitting.unreached.contains(item));
            let unanswered =
                sitting.unreached.iter().chain(pretest).map(|&item| Answer { item, option: None, score: 0 });
            responses.extend(unanswered.filter_map(|answer| response(answer, status, None)));
        }
        responses
    }

    /// Each written question's entry, its answer, and its mark if it has one.
    pub fn written<'s>(
        &'s self,
        sitting: &'s Sitting,
    ) -> impl Iterator<Item = (usize, &'s str, Option<f64>)> {
        let entries = &self.of_bank[sitting.bank][self.banks[sitting.bank].plain.items().len()..];
        let answers = entries.iter().zip(&sitting.written).enumerate();
        answers.map(|(place, (&entry, text))| {
            (entry, &**text, sitting.written_marks.get(place).copied().flatten())
        })
    }
}

fn entries_of<'c>(marker: &'c Marker<'_>) -> Result<Vec<Entry<'c>>> {
    let (plain, corrected, mut entries) = (&marker.plain, marker.as_corrected(), Vec::new());
    let topics = Vec::from_iter(plain.topics().map(|topic| topic.name));
    for item in plain.items() {
        let question = marker.question(item).ok_or(thetabox_core::Error::NoWording)?;
        let scores = 0..=corrected.highest_score(item).unwrap_or(0);
        let marks = Vec::from_iter(
            scores.map(|it| f64::from(corrected.mark_units(item, it)) / f64::from(MARK_UNITS)),
        );
        entries.push(Entry {
            name: plain.name(item).unwrap_or_default(),
            topic: plain
                .topic_of(item)
                .and_then(|topic| topics.get(topic).copied())
                .filter(|name| !name.is_empty()),
            is_pretest: !plain.is_scored(item),
            out_of: marks.last().copied(),
            kind: Kind::Item { parts: as_parts(&question)?, question: question.into(), marks },
        });
    }
    let mut buffer = vec![0; marker.open.bank.longest_question()];
    for place in 0..plain.written_questions() {
        let question = marker.open.bank.reveal_written(place, &marker.open.key, &mut buffer)?;
        entries.push(Entry {
            name: plain.written_name(place).unwrap_or_default(),
            topic: None,
            is_pretest: false,
            out_of: question.marks.map(Into::into),
            kind: Kind::Written { text: question.text.into() },
        });
    }
    Ok(entries)
}

impl Collection<'_> {
    /// The sittings that count, in a list for each exam. Versions of one exam are apart if their scores do not compare.
    pub(super) fn by_exam(&self) -> Vec<Vec<&Sitting>> {
        let scale = |marker: &Marker<'_>| {
            let rules = marker.plain.rules();
            (marker.exam, marker.plain.model().map(|_| [rules.scale_mean, rules.scale_sd].map(f32::to_bits)))
        };
        let mut exams = BTreeMap::<_, Vec<_>>::new();
        for sitting in self.counted() {
            exams.entry(scale(&self.banks[sitting.bank])).or_default().push(sitting);
        }
        exams.into_values().collect()
    }

    /// The share of the marks that a sitting earned in a form with no model, if its maximum is known.
    pub(crate) fn share_of_marks(&self, sitting: &Sitting) -> Option<f64> {
        let out_of = sitting.out_of(&self.banks[sitting.bank]).filter(|marks| marks.hundredths > 0)?;
        Some((100.0 * f64::from(sitting.score?.value)).round() / f64::from(out_of.hundredths))
    }
}

/// Marks as a table shows them: a whole number has no decimals, and a third has four.
pub(super) fn marks_cell(marks: f64) -> Cell<'static> {
    Cell::Exact(((marks * 1e4).round() / 1e4) as f32)
}
