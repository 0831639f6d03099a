//! The groups and weights of each occasion.

use thetabox_files::Progress;
use thetabox_files::text::counted;
use thetabox_stats::groups::{Sample, Summary};
use thetabox_stats::link::Occasion;
use thetabox_stats::responses::{Attribute, Responses};

use super::columns::{Cells, Details, groupings};
use super::figures::Reporting;
use crate::Result;
use crate::error::SummaryError;
use crate::roster::Roster;

/// The groups and weights of one exam's examinees.
#[derive(Default)]
pub struct Design {
    pub by: Vec<Attribute>,
    pub weights: Option<Vec<f64>>,
}

/// The design of the exam, and then that of any earlier one, which comes with each later examinee's row in it.
pub fn designs(
    by: &[String],
    weight: Option<&String>,
    responses: &Responses,
    roster: Option<&Roster>,
    before: Option<(&Responses, &[Option<usize>])>,
    progress: Progress<'_>,
) -> Result<[Design; 2]> {
    let details = Details::new(responses, roster, progress)?;
    // The roster may have none of an earlier year's examinees.
    let earlier = |before| {
        Details::new(before, roster, Progress::Hidden).or_else(|_| Details::new(before, None, progress))
    };
    let before = before.map(|before| earlier(before.0).map(|details| (before, details))).transpose()?;
    let cells = |column: &String| -> Result<Vec<Cells<'_>>> {
        let others =
            || roster.iter().flat_map(|roster| roster.attributes()).map(|it| it.name.clone()).collect();
        let now = details
            .column(column)
            .ok_or_else(|| SummaryError::NoColumn { column: column.clone(), others: others() })?;
        let then = before.as_ref().map(|((earlier, rows), details)| {
            // The roster says where examinees are now, so what their earlier table says comes first.
            let known = details.own_column(column).or_else(|| details.column(column));
            known.unwrap_or_else(|| now.carried_back(rows, earlier.examinees()))
        });
        Ok([now].into_iter().chain(then).collect())
    };
    let mut designs = [Design::default(), Design::default()];
    for column in by {
        designs
            .iter_mut()
            .zip(groupings(&cells(column)?, progress))
            .for_each(|(design, column)| design.by.push(column));
    }
    let tables = [responses].into_iter().chain(before.as_ref().map(|((earlier, _), _)| *earlier));
    let weights = weight.map(cells).transpose()?.unwrap_or_default();
    for ((design, weights), responses) in designs.iter_mut().zip(weights).zip(tables) {
        design.weights = Some(weights.weights(responses)?);
    }
    Ok(designs)
}

impl Design {
    pub fn summarise(
        &self,
        occasion: Occasion<'_>,
        reporting: &Reporting,
        which: &str,
        progress: Progress<'_>,
    ) -> Result<Summary> {
        let Occasion { model, responses } = occasion;
        let sample = Sample { model, responses, by: &self.by, weights: self.weights.as_deref() };
        let summary = Summary::estimate(sample, &reporting.cuts(), progress)?;
        let left_out = responses.examinees() - summary.groups()[0].examinees;
        if left_out > 0 {
            let reason = if self.weights.is_some() { "no answers or a weight of 0" } else { "no answers" };
            progress
                .note(&format!("left out {} with {reason}", counted(left_out, &format!("{which}examinee"))));
        }
        Ok(summary)
    }
}
