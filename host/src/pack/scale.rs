//! The grades of an exam, checked against its scale.

use thetabox_core::format::{Rules, Selection};

use super::{Exam, refuse};
use crate::Result;
use crate::model::Model;

/// Next to nobody scores more SDs than this from the mean.
const REACH: f32 = 4.0;

#[derive(Default)]
pub(super) struct Grades {
    /// Lowest first, with one for the scores under every cut.
    pub names: Vec<String>,
    pub cuts: Vec<f32>,
}

impl Grades {
    pub fn settle(exam: &Exam, model: Option<&Model>, rules: &Rules) -> Result<Self> {
        let mut grades: Vec<(&String, f32)> = exam.grades.iter().map(|(name, &cut)| (name, cut)).collect();
        grades.sort_by(|one, other| one.1.total_cmp(&other.1));
        let (Some(&(lowest, _)), Some(&(highest, top))) = (grades.first(), grades.last()) else {
            if rules.selection == Selection::CutScore || rules.confidence > 0.0 {
                return refuse("confidence and the rule \"cut-score\" need grades; add a [grades] section");
            }
            return Ok(Self::default());
        };
        if let Some((name, _)) = grades.iter().find(|(_, cut)| !cut.is_finite()) {
            return refuse(format!("grade `{name}` needs a number for its lowest score"));
        }
        if let Some([(one, cut), (other, _)]) = grades.array_windows().find(|[one, other]| one.1 == other.1) {
            return refuse(format!("grades `{one}` and `{other}` both start at {cut}"));
        }
        let (mean, sd) = (rules.scale_mean, rules.scale_sd);
        if model.is_none() && top > f32::from(rules.max_items) {
            return refuse(format!(
                "grade `{highest}` starts at {top}, but a form with no model is scored by number right, from 0 to {}. \
                 Give grades in those terms; with written marks added, each needs the same share of the total",
                rules.max_items
            ));
        }
        if model.is_some() && grades.iter().all(|(_, cut)| (cut - mean).abs() > REACH * sd) {
            return refuse(format!(
                "grade `{highest}` starts at {top}, but the scale has mean {mean} and SD {sd}, so everyone would get \
                 one grade; give grades as scale scores, or set [scale]"
            ));
        }
        let names = grades.iter().map(|&(name, _)| name.clone());
        Ok(Self {
            names: [format!("below {lowest}")].into_iter().chain(names).collect(),
            cuts: grades.iter().map(|&(_, cut)| cut).collect(),
        })
    }
}
