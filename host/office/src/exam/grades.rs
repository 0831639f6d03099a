//! The grades of an exam, checked against its scale.

use super::{Exam, ReportingScale};
use crate::Result;
use crate::error::BankError;

#[derive(Debug, Clone, Default)]
pub(crate) struct Grades {
    /// Lowest first, with one for the scores under every cut.
    pub names: Vec<String>,
    pub cuts: Vec<f32>,
}

impl Grades {
    /// Next to nobody scores more SDs than this from the mean.
    pub const REACH: f32 = 4.0;

    /// A form with no model is scored by its marks, out of `full_marks`.
    pub fn of(exam: &Exam, full_marks: Option<f32>) -> Result<Self> {
        let mut grades: Vec<(&String, f32)> = exam.grades.iter().map(|(name, &cut)| (name, cut)).collect();
        grades.sort_by(|one, other| one.1.total_cmp(&other.1));
        let (Some(&(lowest, _)), Some(&(highest, top))) = (grades.first(), grades.last()) else {
            return Ok(Self::default());
        };
        if let Some((name, _)) = grades.iter().find(|(_, cut)| !cut.is_finite()) {
            return Err(BankError::rule(
                "grades",
                format!("grade `{name}` needs a number for its lowest score"),
            )
            .into());
        }
        if let Some([(one, cut), (other, _)]) = grades.array_windows().find(|[one, other]| one.1 == other.1) {
            return Err(BankError::rule(
                "grades",
                format!("grades `{one}` and `{other}` both start at {cut}"),
            )
            .into());
        }
        let ReportingScale { mean, sd } = exam.scale.unwrap_or_default();
        if let Some(length) = full_marks.filter(|&length| top > length) {
            return Err(BankError::rule("grades", format!(
                "grade `{highest}` starts at {top}, but a form with no model is scored by its marks, from 0 to {length}. \
                 Give grades in those terms; with written marks added, each needs the same share of the total"
            )).into());
        }
        if full_marks.is_none() && grades.iter().all(|(_, cut)| (cut - mean).abs() > Self::REACH * sd) {
            return Err(BankError::rule("grades", format!(
                "grade `{highest}` starts at {top}, but the scale has mean {mean} and SD {sd}, so everyone would get \
                 one grade; give grades as scale scores, or set [scale]"
            )).into());
        }
        let names = grades.iter().map(|&(name, _)| name.clone());
        Ok(Self {
            names: [format!("below {lowest}")].into_iter().chain(names).collect(),
            cuts: grades.iter().map(|&(_, cut)| cut).collect(),
        })
    }
}
