//! From the credit that an answer earns to the score that a kiosk gives it.

use thetabox_core::format::MARK_UNITS;
use thetabox_stats::responses::{Coding, Mark};

use crate::questions::{Composite, SheetItem};

/// A table of responses has a share to two decimals, so it may be this far above the true one.
const ROUNDING: f64 = 0.0051;

/// The scores of one item.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Scores {
    /// For a question in parts, the least total credit for each score from 1.
    pub thresholds: Vec<i64>,
    /// What each score from 0 is worth, in [`MARK_UNITS`]. Empty if each point is one mark.
    pub marks: Vec<u32>,
    /// What a table of responses holds for each score, if that is not 0 and 1.
    pub coding: Option<Coding>,
}

impl Scores {
    /// The scores of an item that is worth `full_marks`, and that a model may have `calibrated`.
    pub fn of(
        key: Option<&Composite>,
        full_marks: Mark,
        calibrated: Option<&Coding>,
    ) -> Result<Self, String> {
        let in_units =
            |units: u32, share: f64| (f64::from(units) * f64::from(full_marks) * share).round() as u32;
        let totals = key.map(Composite::totals).transpose()?.unwrap_or_default();
        let best = totals.last().map_or(1.0, |&best| best as f64);
        let (thresholds, mut marks, coding) = match (key, calibrated) {
            (None, Some(_)) => (Vec::new(), Vec::new(), None),
            (None, None) => (Vec::new(), vec![0, in_units(MARK_UNITS, 1.0)], None),
            (Some(_), Some(coding)) => {
                let least = |share: f64| (((share - ROUNDING) * best).ceil() as i64).max(1);
                (shares(coding, full_marks)?.into_iter().map(least).collect(), Vec::new(), None)
            }
            (Some(_), None) => {
                let share = |total: i64| Mark::nearest(total as f64 / best).unwrap_or(Mark::whole(0));
                // Totals that look alike both as marks and as shares are one score.
                let level = |total: i64| (in_units(100, total as f64 / best), share(total));
                let mut thresholds: Vec<i64> =
                    totals.into_iter().filter(|&total| level(total) != level(0)).collect();
                thresholds.dedup_by_key(|&mut total| level(total));
                if thresholds.len() > u8::MAX.into() {
                    return Err(format!(
                        "can earn {} different marks, and a kiosk keeps 255; round its weights",
                        thresholds.len()
                    ));
                }
                let worth = |total| {
                    in_units(
                        MARK_UNITS,
                        if total == thresholds.last().copied().unwrap_or(0) {
                            1.0
                        } else {
                            total as f64 / best
                        },
                    )
                };
                let (marks, shares): (Vec<_>, Vec<_>) =
                    [0].iter().chain(&thresholds).map(|&total| (worth(total), share(total))).unzip();
                (thresholds, marks, (shares.len() > 2).then_some(Coding::Marks(shares)))
            }
        };
        if marks == [0, MARK_UNITS] {
            marks.clear();
        }
        Ok(Self { thresholds, marks, coding })
    }

    pub fn full_marks(row: &SheetItem) -> Mark {
        row.weight.unwrap_or(Mark::whole(1))
    }
}

/// The share of the marks at which each of a model's scores starts, from 1. `collect` writes shares, and other
/// programs write marks.
fn shares(coding: &Coding, full_marks: Mark) -> Result<Vec<f64>, String> {
    let values: Vec<f64> = match coding {
        Coding::Scores(values) => values.iter().map(|&value| value.into()).collect(),
        Coding::Marks(marks) => marks.iter().map(|&mark| mark.into()).collect(),
        Coding::Key(_) => {
            return Err("was calibrated with one right option; give it a new name, or train again".into());
        }
    };
    let top = values.last().copied().unwrap_or(1.0);
    let whole = if top <= 1.0 { 1.0 } else { top.max(full_marks.into()) };
    Ok(values.iter().skip(1).map(|value| value / whole).collect())
}
