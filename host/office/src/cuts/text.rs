//! A standard as a person reads it in a terminal.

use std::fmt;

use thetabox_files::text::{counted, fixed, grouped};

use super::standard::Metric;
use super::{Basis, GradeCut, Standard};
use crate::simulate::percent;

impl fmt::Display for Basis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Form { items } => write!(out, "the model's population, on all {}", counted(items, "item")),
            Self::Exam { mean_length } => {
                write!(out, "the model's population, on exams of about {mean_length:.0} questions")
            }
            Self::Examinees { examinees, ungraded: 0 } => write!(out, "{}", counted(examinees, "examinee")),
            Self::Examinees { examinees, ungraded } => {
                write!(
                    out,
                    "{}, without the {} who would get no grade",
                    counted(examinees, "examinee"),
                    grouped(ungraded)
                )
            }
        }
    }
}

impl Standard {
    /// How the cuts were set, in a sentence with no full stop.
    pub(super) fn headline(&self) -> String {
        let items = counted(self.items, "item");
        match (self.probability, self.metric) {
            (Some(chance), _) => {
                format!("The median bookmark among {items}, at a response probability of {chance}")
            }
            (None, Metric::Scale { .. }) => {
                format!("The mean of Angoff ratings of {items}, as a scale score")
            }
            (None, Metric::Marks { rated, .. }) => {
                format!("The mean of Angoff ratings of {items}, in marks out of {rated}")
            }
        }
    }

    fn describe(&self, grade: &GradeCut, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (round, shown) = (&grade.adopted, |number| fixed(number, self.metric.decimals()));
        let panel = counted(round.panelists.len(), "panelist");
        write!(out, "\n{}: {}, from {panel} in round {}", grade.grade, shown(round.cut), round.round)?;
        if let Some((se, sd)) = round.se.zip(round.sd) {
            let [se, sd, lowest, highest] = [se, sd, round.lowest, round.highest].map(shown);
            write!(
                out,
                "\n  standard error {se}; their own cuts run from {lowest} to {highest}, with an SD of {sd}"
            )?;
        }
        if let Some(share) = round.share {
            write!(out, "\n  {} would reach it", percent(share))?;
        }
        if let Some([low, high]) = grade.share_range.map(|range| range.map(percent)) {
            write!(out, " ({low} to {high} within one standard error)")?;
        }
        let Some(it) = grade.decision else { return Ok(()) };
        let [truly, right, passes, fails, same] =
            [it.true_share, it.agreement.accuracy, it.false_passes, it.false_fails, it.agreement.consistency]
                .map(percent);
        write!(
            out,
            "; {truly} have the ability\n  right for {right}, with {passes} false passes and {fails} false fails"
        )?;
        write!(out, "; the same again for {same}")
    }
}

impl fmt::Display for Standard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.", self.headline())?;
        self.impact.iter().try_for_each(|impact| write!(out, "\nShares are of {}.", impact.basis))?;
        self.grades.iter().try_for_each(|grade| self.describe(grade, out))?;
        match self.impact.as_ref().and_then(|impact| impact.agreement).filter(|_| self.grades.len() > 1) {
            Some(it) => {
                let [right, same] = [it.accuracy, it.consistency].map(percent);
                write!(out, "\nWith every cut, {right} get the right grade, and {same} the same one again.")
            }
            None => Ok(()),
        }
    }
}
