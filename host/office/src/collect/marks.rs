//! Adds a marker's marks to the sittings that count.

use std::collections::BTreeSet;

use foldhash::HashSet;
use thetabox_core::ScaleScore;
use thetabox_files::text::{fold, listed};

use super::marker::Marker;
use super::{Collection, Flag, Sitting, WrittenResult};
use crate::Result;
use crate::error::ResultsError;
use crate::responses::{Given, Marks};

impl Collection<'_> {
    pub(super) fn add_marks(&mut self, marks: &Marks) -> Result<()> {
        self.require_written()?;
        self.check_written_names()?;
        let available = self.banks.iter().map(Marker::marks_available).collect::<Result<Vec<_>>>()?;
        for sitting in self.sittings.iter_mut().filter(|it| it.counts && !it.written.is_empty()) {
            sitting.add_marks(marks, &self.banks[sitting.bank], &available[sitting.bank])?;
        }
        let sat: HashSet<&str> = self.sittings.iter().map(|sitting| &*sitting.examinee).collect();
        let strangers: Vec<&str> = marks.examinees().filter(|id| !sat.contains(id)).collect();
        if !strangers.is_empty() {
            let ids = listed(strangers);
            self.notes
                .push(format!("in the marks, but with no sitting: {ids}. A spreadsheet turns 007 into 7"));
        }
        let asked: HashSet<String> = self.banks.iter().flat_map(Marker::written_names).collect();
        let unasked: Vec<&str> = marks.questions().filter(|name| !asked.contains(&fold(name))).collect();
        if !unasked.is_empty() {
            let names = listed(unasked);
            self.notes
                .push(format!("in the marks, but no written question of the exam, so not added: {names}"));
        }
        let marked = self.banks.iter().zip(&available).filter(|(_, available)| !available.is_empty());
        self.notes
            .extend(marked.map(|(marker, available)| marker.sum_rule(available)).collect::<BTreeSet<_>>());
        Ok(())
    }

    /// A mark is known by its examinee and question alone.
    fn check_written_names(&self) -> Result<()> {
        let mut seen = HashSet::default();
        for sitting in self.counted() {
            let mut names = self.banks[sitting.bank].written_names();
            if let Some(name) = names.find(|name| !seen.insert((&sitting.examinee, name.clone()))) {
                return Err(
                    ResultsError::WrittenInTwoExams { id: sitting.examinee.clone(), question: name }.into()
                );
            }
        }
        Ok(())
    }
}

impl Sitting {
    fn add_marks(&mut self, marks: &Marks, marker: &Marker<'_>, available: &[Option<u8>]) -> Result<()> {
        let (mut earned, mut possible) = (0.0, Some(0));
        for (place, (answer, &most)) in (0..).zip(self.written.iter().zip(available)) {
            let question = marker.open.bank.written_name(place).unwrap_or_default();
            let given = marks.given(&self.examinee, question, answer, most)?;
            self.written_marks.push(if let Given::Mark(mark) = given { Some(mark.into()) } else { None });
            match given {
                Given::Mark(mark) => {
                    earned += f64::from(mark);
                    possible = possible.zip(most).map(|(sum, most)| sum + usize::from(most));
                }
                Given::Excused => {}
                Given::Nothing => self.unmarked.push(place),
            }
        }
        self.marks = self.unmarked.is_empty().then_some(WrittenResult { marks: earned as f32, possible });
        self.flags.extend(self.marks.is_none().then_some(Flag::Unmarked));
        if marker.plain.model().is_none() {
            // Part of a total would pass for the whole.
            let right = self.score.map_or(0.0, |score| f64::from(score.value));
            let total = self.marks.map(|_| right + earned);
            self.score =
                total.map(|total| total as f32).map(|value| ScaleScore { value, low: value, high: value });
            self.grade = (total.zip(self.out_of(marker)))
                .filter(|_| !self.flags.contains(&Flag::Incomplete))
                .and_then(|(total, out_of)| marker.grade_of_share(total, out_of));
        }
        Ok(())
    }

    /// The highest score in a form with no model, if it is known.
    pub(super) fn out_of(&self, marker: &Marker<'_>) -> Option<thetabox_core::Marks> {
        let written = self.marks.map_or(Some(0), |written| written.possible)?;
        let is_known = marker.plain.model().is_none() && self.unmarked.is_empty();
        is_known.then(|| with_written(marker.full_marks_for(&self.answers, &self.unreached), written))
    }
}

/// The marks of a form with so many more for its written questions.
fn with_written(form: thetabox_core::Marks, written: usize) -> thetabox_core::Marks {
    [form, thetabox_core::Marks::whole(written as u32)].into_iter().sum()
}

impl Marker<'_> {
    fn written_names(&self) -> impl Iterator<Item = String> {
        (0..self.plain.written_questions()).filter_map(|place| self.plain.written_name(place)).map(fold)
    }

    pub(super) fn marks_available(&self) -> Result<Vec<Option<u8>>> {
        let bank = &self.open.bank;
        let mut buffer = vec![0; bank.longest_question()];
        let available = |place| Ok(bank.reveal_written(place, &self.open.key, &mut buffer)?.marks);
        (0..bank.written_questions()).map(available).collect()
    }

    /// Says what the marks do to scores and grades.
    fn sum_rule(&self, available: &[Option<u8>]) -> String {
        if self.plain.model().is_some() {
            return "marks cannot be added to a scale score, so they stand beside it; `train` and `score` put both on \
                    one scale"
                .into();
        }
        let Some(written) = available.iter().map(|most| most.map(usize::from)).sum::<Option<usize>>() else {
            return "scores include the written marks, but have no maximum and no grade, since a written question \
                    was packed without `marks`"
                .into();
        };
        let out_of = with_written(self.full_marks(), written);
        let cut = |(name, cut): (&str, Option<i64>)| Some(format!("{name} from {}", cut? as f64 / 100.0));
        let cuts = self.cuts(out_of).filter_map(cut).collect::<Vec<_>>().join(", ");
        let grades = if cuts.is_empty() { "" } else { "; each grade needs the same share as before: " };
        format!("scores include the written marks, and are out of {out_of}{grades}{cuts}")
    }
}
