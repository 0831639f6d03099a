//! From one question's marks to the scores of an item.

use thetabox_core::Curve;

use crate::tables::text::{counted, quoted};
use crate::tables::{Coding, Mark};

/// The mark from which each score starts: each one given, or evenly many of them if an item has too few scores.
pub(super) fn thresholds(mut given: Vec<Mark>) -> Vec<Mark> {
    given.sort_unstable();
    given.dedup();
    match given[..] {
        [] => vec![Mark::whole(0), Mark::whole(1)],
        [only] if only == Mark::whole(0) => vec![only, Mark::whole(1)],
        [only] => vec![Mark::whole(0), only],
        _ if given.len() <= Curve::MAX_STEPS + 1 => given,
        _ => {
            (0..=Curve::MAX_STEPS).map(|score| given[score * (given.len() - 1) / Curve::MAX_STEPS]).collect()
        }
    }
}

/// One question's item.
pub(super) struct Scale {
    pub item: u16,
    thresholds: Vec<Mark>,
    /// What the question file says that the question is worth.
    available: Option<Mark>,
    /// How many marks were no threshold.
    moved: usize,
}

impl Scale {
    pub fn new(item: u16, coding: &Coding, available: Option<Mark>) -> Result<Self, &'static str> {
        let thresholds = match coding {
            Coding::Marks(marks) => marks.clone(),
            Coding::Scores(values) => values.iter().map(|&value| Mark::whole(value.max(0) as u16)).collect(),
            Coding::Key(_) => return Err("was calibrated with options, so it takes no marks; rename it"),
        };
        Ok(Self { item, thresholds, available, moved: 0 })
    }

    /// The score of a mark that so many `answers` have.
    pub fn score(&mut self, mark: Mark, answers: usize) -> Result<u8, String> {
        let highest = self.thresholds.last().copied().unwrap_or(mark);
        match self.available {
            Some(most) if mark > most => Err(format!("{mark} is more than the question's {most} marks")),
            None if mark > highest => Err(format!(
                "{mark} is above {highest}, the highest mark that this question was calibrated on; correct it, or \
                 give --items whose column `marks` allows it"
            )),
            _ => {
                self.moved += if self.thresholds.contains(&mark) { 0 } else { answers };
                Ok(self.thresholds.partition_point(|&start| start <= mark).saturating_sub(1) as u8)
            }
        }
    }

    pub fn note(&self, question: &str) -> Option<String> {
        let steps: Vec<String> = self.thresholds.iter().map(Mark::to_string).collect();
        (self.moved > 0).then(|| {
            let (moved, question, steps) = (counted(self.moved, "mark"), quoted(question), steps.join(", "));
            format!("{moved} for {question} counted as the step at or below ({steps})")
        })
    }
}
