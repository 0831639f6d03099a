//! Which form each row of a file sat, and so which of its empty cells are skipped questions.
//!
//! Taking skips for another form's questions would raise a weak examinee's score unnoticed. So forms are [`declared`],
//! or they fit the rows [`exact`]ly. Whatever else looks like forms is one of the [`doubts`], which stop the command.

mod declared;
mod doubts;
mod exact;
mod patterns;

use declared::Remembered;
pub use patterns::{Filled, Patterns};

use super::Request;
use super::part::Part;
use crate::tables::rows::rows_by;
use crate::tables::{Attribute, Blank};

/// Fewer rows with the same items are not a form.
const FORM_ROWS: usize = 3;
/// Fewer rows show nothing by what they leave empty.
const LEAST_ROWS: usize = 10;
/// Fewer rows may all have skipped the same questions by chance.
pub const CLASS: usize = 20;
const MOST_FORMS: usize = 1000;

/// The columns of each form, in rising order, and each row's form.
pub struct Placement {
    pub forms: Vec<Vec<u16>>,
    pub form_of_row: Vec<u32>,
}

/// Why a row's form cannot be told.
pub struct Doubt {
    pub row: usize,
    pub reason: String,
}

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

impl Placement {
    fn single(form: Vec<u16>, file: &Patterns<'_>) -> Self {
        Self { forms: vec![form], form_of_row: vec![0; file.rows()] }
    }

    fn rows_by_form(&self) -> Vec<Vec<usize>> {
        rows_by(&self.form_of_row, self.forms.len())
    }

    /// Once the user has said that there are skips, an exact fit needs a class on each form. A model that is given
    /// a form inside another must have been trained on it.
    fn could_be_skips(&self, is_scoring: bool) -> bool {
        let is_inside =
            |form: &Vec<u16>| self.forms.iter().any(|other| other != form && outside(form, other) == 0);
        self.forms.len() > 1
            && (self.rows_by_form().iter().any(|rows| rows.len() < CLASS)
                || (is_scoring && self.forms.iter().any(is_inside)))
    }

    /// The questions of a row's form that it left empty. A row with nothing in it is someone who was absent.
    pub fn skipped<'a>(&'a self, file: &'a Patterns<'_>, row: usize) -> impl Iterator<Item = u16> + 'a {
        let (filled, form) = (file.filled(row), &self.forms[self.form_of_row[row] as usize][..]);
        let form = if filled.is_empty() || filled == form { &[] } else { form };
        let mut filled = filled.iter().copied().peekable();
        form.iter().copied().filter(move |&column| {
            while filled.next_if(|&next| next < column).is_some() {}
            filled.peek() != Some(&column)
        })
    }
}

/// Whether `gap` of a form's items are too many to be its few hardest.
pub fn is_block(gap: usize, length: usize) -> bool {
    gap >= 2 && 5 * gap >= length
}

/// How many of `columns` are not in `form`. Both rise.
pub fn outside(columns: &[u16], form: &[u16]) -> usize {
    columns.iter().filter(|column| form.binary_search(column).is_err()).count()
}
