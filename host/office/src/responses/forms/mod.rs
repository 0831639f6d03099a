//! Which form each row of a file sat, and so which of its empty cells are skipped questions.
//!
//! Taking skips for another form's questions would raise a weak examinee's score unnoticed. So forms are [`declared`],
//! or they fit the rows [`exact`]ly. Whatever else looks like forms is one of the [`doubts`], which stop the command.

mod declared;
mod doubts;
mod exact;
mod placement;

use declared::Remembered;
pub use placement::{CLASS, Doubt, Placement, is_block, outside};
use thetabox_stats::responses::{Attribute, Blank};

use super::part::Part;
use super::patterns::Patterns;
use super::request::Request;

pub fn place(file: &Patterns<'_>, part: &Part, request: &Request<'_>) -> Result<Placement, Doubt> {
    let blank = request.reading.blank;
    if blank == Some(Blank::AllWrong) {
        return Ok(Placement::single(file.all_columns(), file));
    }
    let remembered = Remembered::new(part, request);
    let column = part.attribute(Attribute::FORM);
    let by_column =
        column.map(|column| declared::by_column(file, column, &remembered)).transpose()?.flatten();
    let is_declared = by_column.is_some();
    let placement = by_column.map_or_else(|| without_column(file, &remembered, part, request), Ok)?;
    doubts::check_unanswered(file, &placement, &remembered, part, request)?;
    if blank == Some(Blank::Wrong) {
        doubts::check_strays(file, &placement, &remembered, part)?;
        doubts::check_hidden_forms(file, &placement, is_declared, part, request)?;
    }
    Ok(placement)
}

fn without_column(
    file: &Patterns<'_>,
    remembered: &Remembered,
    part: &Part,
    request: &Request<'_>,
) -> Result<Placement, Doubt> {
    let by_model = remembered.place(file);
    if let Ok(Some(placement)) = by_model {
        return Ok(placement);
    }
    let by_groups = || declared::by_groups(file, part.attribute(Attribute::GROUP)?);
    match exact::forms(file) {
        Some(exact)
            if request.reading.blank == Some(Blank::Wrong) && exact.could_be_skips(request.is_closed) =>
        {
            let reason = "the rows fit several forms, but could also have skipped the same questions".into();
            by_groups().ok_or(Doubt { row: 0, reason })
        }
        exact => match exact.or_else(by_groups) {
            Some(placement) => Ok(placement),
            None => by_model.map(|_| Placement::single(single_form(file, request), file)),
        },
    }
}

/// Calibration has no use for a column that nobody answered, unless it is a hard question that a whole class skipped.
/// In scoring, leaving one out could raise a score.
fn single_form(file: &Patterns<'_>, request: &Request<'_>) -> Vec<u16> {
    let everyone = file.tally(0..file.rows());
    let used = everyone.columns();
    let are_hard =
        request.reading.blank == Some(Blank::Wrong) && !is_block(file.width - used.len(), file.width);
    if request.is_closed || are_hard || everyone.rows < CLASS { file.all_columns() } else { used }
}
