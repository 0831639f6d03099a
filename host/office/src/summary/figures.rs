//! Groups' figures in points of an exam's scale.

use serde::Serialize;
use thetabox_stats::groups::{Group, Growth, Statistic, Summary};
use thetabox_stats::model::Population;
use thetabox_stats::responses::Attribute;

use crate::Result;
use crate::exam::{Exam, Grades, ReportingScale};

/// A group that takes this much of its mean from others is said to borrow.
pub(crate) const NOTABLE_BORROWING: f64 = 0.05;

/// Every group's figures, in points of the scale.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Figures {
    /// The headings of the columns that divide the examinees, the outermost first.
    pub by: Vec<String>,
    /// The grades, lowest first.
    pub grades: Vec<String>,
    /// Everyone first, and each group before those within it.
    pub groups: Vec<GroupFigures>,
}

/// One group's figures.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct GroupFigures {
    /// Its value in each of the first few columns. Everyone together has none.
    pub labels: Vec<String>,
    /// The number of examinees.
    pub n: usize,
    /// The sum of their weights.
    pub weight: f64,
    /// Their mean.
    pub mean: f64,
    /// See [`Statistic::se`].
    pub se: f64,
    /// See [`Statistic::se_measurement`].
    pub se_measurement: f64,
    /// See [`Statistic::borrowed`].
    pub borrowed: f64,
    /// Their standard deviation.
    pub sd: f64,
    /// The share whose ability lies in each grade, from 0 to 1.
    pub shares: Vec<f64>,
    /// The standard error of each share.
    pub se_shares: Vec<f64>,
    /// `above` or `below` if most of it is at an end of the exam, so that its figures are only a rough bound.
    pub beyond_exam: Option<&'static str>,
    /// The change since the earlier exam, if the group sat that too.
    pub before: Option<GroupGrowth>,
}

impl GroupFigures {
    pub(crate) fn name(&self) -> String {
        if self.labels.is_empty() { "everyone".into() } else { self.labels.join(" ") }
    }
}

/// A group at the earlier exam, and its change since.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct GroupGrowth {
    /// The number of its examinees then.
    pub n: usize,
    /// The number who were in it both times.
    pub n_both: usize,
    /// Its mean then.
    pub mean: f64,
    /// Its mean now, less that.
    pub growth: f64,
    /// The standard error of the growth.
    pub se_growth: f64,
}

/// An exam's scale and grades.
pub(crate) struct Reporting {
    /// The score of a θ of zero, and the points for each unit of θ.
    origin: f64,
    pub(super) unit: f64,
    pub(super) scale: ReportingScale,
    pub(super) grades: Grades,
}

impl Reporting {
    pub fn new(population: &Population, exam: &Exam) -> Result<Self> {
        let scale = exam.checked_scale()?;
        let unit = f64::from(scale.sd) / f64::from(population.sd);
        let origin = f64::from(scale.mean) - unit * f64::from(population.mean);
        Ok(Self { origin, unit, scale, grades: Grades::of(exam, None)? })
    }

    /// The cut scores, on the scale of θ.
    pub fn cuts(&self) -> Vec<f64> {
        self.grades.cuts.iter().map(|&cut| (f64::from(cut) - self.origin) / self.unit).collect()
    }

    pub(super) fn score(&self, theta: impl Into<f64>) -> f64 {
        self.origin + self.unit * theta.into()
    }

    /// `before` has the earlier summary, and the growth of each of `summary`'s groups.
    pub fn figures(
        &self,
        by: &[Attribute],
        summary: &Summary,
        before: Option<(&Summary, &[Option<Growth>])>,
    ) -> Figures {
        let figures = |(position, group): (usize, &Group)| {
            let Statistic { value: mean, se, se_measurement, borrowed } =
                group.mean.rescaled(self.origin, self.unit);
            let shares = group.shares.iter().take(self.grades.names.len());
            let growth = |(before, growths): (&Summary, &[Option<Growth>])| {
                let Growth { before: earlier, stayed, change, se } = growths[position]?;
                let earlier = &before.groups()[earlier];
                Some(GroupGrowth {
                    n: earlier.examinees,
                    n_both: stayed,
                    mean: self.score(earlier.mean.value),
                    growth: self.unit * change,
                    se_growth: self.unit * se,
                })
            };
            GroupFigures {
                labels: group
                    .levels
                    .iter()
                    .zip(by)
                    .map(|(&level, by)| by.levels[level as usize].clone())
                    .collect(),
                n: group.examinees,
                weight: group.weight,
                mean,
                se,
                se_measurement,
                borrowed,
                sd: self.unit * group.sd,
                shares: shares.clone().map(|share| share.value).collect(),
                se_shares: shares.map(|share| share.se).collect(),
                beyond_exam: (group.at_ends.iter().zip(["below", "above"]))
                    .find_map(|(&share, side)| (share > 0.5).then_some(side)),
                before: before.and_then(growth),
            }
        };
        Figures {
            by: by.iter().map(|column| column.name.clone()).collect(),
            grades: self.grades.names.clone(),
            groups: summary.groups().iter().enumerate().map(figures).collect(),
        }
    }
}
