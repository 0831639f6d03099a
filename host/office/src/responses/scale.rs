//! From one question's marks to the scores of an item.

use thetabox_core::Curve;
use thetabox_files::text::{counted, quoted};
use thetabox_stats::responses::{Coding, Mark};

use crate::error::ResponsesError;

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
    /// None for an item whose cells are options.
    pub fn new(item: u16, coding: &Coding, available: Option<Mark>) -> Option<Self> {
        let thresholds = match coding {
            Coding::Marks(marks) => marks.clone(),
            Coding::Scores(values) => values.iter().map(|&value| Mark::whole(value.max(0) as u16)).collect(),
            Coding::Key(_) => return None,
        };
        Some(Self { item, thresholds, available, moved: 0 })
    }

    /// The score of a mark that so many `answers` have.
    pub fn score(&mut self, mark: Mark, answers: usize) -> Result<u8, ResponsesError> {
        let highest = self.thresholds.last().copied().unwrap_or(mark);
        match self.available {
            Some(available) if mark > available => Err(ResponsesError::AboveAvailable { mark, available }),
            None if mark > highest => Err(ResponsesError::AboveCalibrated { mark, highest }),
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
