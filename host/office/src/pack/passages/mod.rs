//! Which items share a passage, and the sections of a bank that say so.

mod limits;
mod pool;
mod regrouped;
mod words;

use foldhash::HashMap;
use limits::Limits;
use thetabox_core::Capability;
use thetabox_core::format::{Rules, Section, Selection};
use thetabox_files::Progress;
use thetabox_files::text::some_of;
use thetabox_stats::model::Model;

use super::blueprint::Blueprint;
use super::entries::{encoded, table};
use super::entry::Entry;
use crate::content::Content;
use crate::exam::Exam;
use crate::questions::ItemSheet;
use crate::{Note, Result};

/// The positions of the items on each passage, in the order in which the passages first come.
pub(super) fn grouped<'c>(passages: impl Iterator<Item = Option<&'c Content>>) -> Vec<Vec<usize>> {
    let (mut alike, mut groups) =
        (HashMap::<&str, Vec<(&Content, usize)>>::default(), Vec::<Vec<usize>>::new());
    for (item, passage) in passages.enumerate().filter_map(|(item, passage)| Some((item, passage?))) {
        let known = alike.entry(passage).or_default();
        match known.iter().find(|it| it.0 == passage) {
            Some(&(_, group)) => groups[group].push(item),
            None => {
                known.push((passage, groups.len()));
                groups.push(vec![item]);
            }
        }
    }
    groups
}

/// The names of the questions on each passage.
pub(crate) fn names_by_passage(sheet: &ItemSheet) -> Vec<Vec<String>> {
    let names = |items: Vec<usize>| items.into_iter().map(|item| sheet.items[item].name.clone()).collect();
    grouped(sheet.items.iter().map(|row| row.passage.as_ref())).into_iter().map(names).collect()
}

/// The passages of a bank.
pub(super) struct Passages<'e> {
    entries: &'e [Entry<'e>],
    /// The positions of each one's entries, in rising order, so that the scored ones come first.
    items: Vec<Vec<usize>>,
    has_model: bool,
    /// Only if there is a dependence to allow for.
    variance: Option<f32>,
    /// Only if an adaptive exam takes them as units.
    pub limits: Option<Limits>,
}

impl<'e> Passages<'e> {
    /// They are the questions' passages, or else those that the model was trained with.
    pub fn find(
        model: Option<&Model>,
        entries: &'e [Entry<'e>],
        notes: &mut Vec<String>,
        progress: Progress,
    ) -> Self {
        let mut items = grouped(entries.iter().map(|entry| entry.row?.passage.as_ref()));
        if let Some(model) = model.filter(|_| items.is_empty()) {
            let known = model.testlets.by_item();
            items = vec![Vec::new(); model.testlets.passages.len()];
            for (item, entry) in entries.iter().enumerate() {
                known.get(entry.name).inspect(|&&passage| items[passage].push(item));
            }
            items.retain(|items| !items.is_empty());
            if !items.is_empty() && entries.iter().any(|entry| entry.wording.is_some()) {
                notes.push(
                    "no question has a passage, so they are grouped by the passages of the model".into(),
                );
            }
        } else if let Some(model) = model {
            notes.extend(regrouped::note(&model.testlets, entries, &items));
        }
        let has_pairs = items.iter().any(|items| items.get(1).is_some_and(|&it| !entries[it].is_pretest()));
        let variance = model.filter(|_| has_pairs).map(|model| model.testlets.variance);
        if variance == Some(None) {
            notes.push(progress.word(&Note::NoTestletVariance));
        }
        let variance = variance.flatten().filter(|&variance| variance > 0.0);
        Self { entries, items, has_model: model.is_some(), variance, limits: None }
    }

    /// Fills in `[passages]`, and makes room among the pretest questions for a passage of them.
    pub fn settle(
        &mut self,
        exam: &Exam,
        rules: &mut Rules,
        blueprint: &Blueprint<'_>,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let is_stated = exam.passages != Default::default();
        let has_pairs = self.items.iter().any(|items| items.len() > 1);
        if rules.selection == Selection::Fixed {
            if is_stated {
                notes.push(
                    "a fixed form asks its questions in its own order, so [passages] does not apply".into(),
                );
            }
            if has_pairs && rules.pretest_items > 0 {
                notes.push(
                    "pretest questions come at random places in a fixed form, even amid a passage".into(),
                );
            }
        } else if has_pairs || (is_stated && !self.items.is_empty()) {
            let limits = Limits::settle(exam, rules, self.entries, &self.items, blueprint, notes)?;
            self.make_room_for_pretest(exam, rules, &limits, notes);
            self.limits = Some(limits);
        } else if is_stated {
            notes.push("no question has a passage, so [passages] does not apply".into());
        }
        Ok(())
    }

    fn make_room_for_pretest(
        &self,
        exam: &Exam,
        rules: &mut Rules,
        limits: &Limits,
        notes: &mut Vec<String>,
    ) {
        let unscored =
            || self.items.iter().zip(&limits.least).filter(|it| self.entries[it.0[0]].is_pretest());
        if exam.selection.pretest_items.is_none() {
            rules.pretest_items = unscored().map(|(_, &least)| least).fold(rules.pretest_items, u8::max);
        }
        let mut note = |is_unasked: &dyn Fn(usize, u8) -> bool, reason: &str| {
            let unasked = unscored().filter(|(items, least)| is_unasked(items.len(), **least));
            let names = some_of(unasked.flat_map(|it| it.0).map(|&item| self.entries[item].name));
            notes.extend(
                (!names.is_empty() && rules.pretest_items > 0)
                    .then(|| format!("{names}: never asked, {reason}")),
            );
        };
        note(&|items, _| items == 1, "as a passage is not read for one pretest question; write more on it");
        note(
            &|items, least| items > 1 && least.max(2) > rules.pretest_items,
            "as pretest_items is too few for a passage of pretest questions; raise it to min_questions, or to 2",
        );
    }

    /// What a device needs for them. A fixed form whose answers are independent needs nothing.
    pub fn capability(&self) -> Option<Capability> {
        (self.limits.is_some() || self.variance.is_some()).then_some(Capability::Passages)
    }

    /// Each section's tag and contents.
    pub fn sections(&self) -> Vec<(u16, Vec<u8>)> {
        if self.items.is_empty() {
            return Vec::new();
        }
        let mut numbers = vec![u16::MAX; self.entries.len()];
        self.items
            .iter()
            .zip(0..)
            .for_each(|(items, passage)| items.iter().for_each(|&it| numbers[it] = passage));
        let text = |items: &Vec<usize>| self.entries[items[0]].row?.passage.as_ref();
        let words = || table(self.items.iter().map(|items| text(items).map_or(0, |text| words::count(text))));
        let sections = [
            (Section::PASSAGES, Some(table(numbers.into_iter()))),
            (Section::PASSAGE_RULES, self.limits.as_ref().map(|limits| limits.bytes(&self.items))),
            (Section::TESTLET_VARIANCE, self.variance.as_ref().map(encoded)),
            (Section::PASSAGE_WORDS, (self.has_model && text(&self.items[0]).is_some()).then(words)),
        ];
        sections.into_iter().filter_map(|(tag, bytes)| Some((tag, bytes?))).collect()
    }
}
