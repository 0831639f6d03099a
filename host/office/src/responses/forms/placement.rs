//! Which columns each form has, and which form each row sat.

use thetabox_stats::responses::rows::rows_by;

use crate::responses::patterns::Patterns;

/// Fewer rows with the same items are not a form.
pub(super) const FORM_ROWS: usize = 3;

/// Fewer rows show nothing by what they leave empty.
pub(super) const LEAST_ROWS: usize = 10;

/// Fewer rows may all have skipped the same questions by chance.
pub const CLASS: usize = 20;

pub(super) const MOST_FORMS: usize = 1000;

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

impl Placement {
    pub(super) fn single(form: Vec<u16>, file: &Patterns<'_>) -> Self {
        Self { forms: vec![form], form_of_row: vec![0; file.rows()] }
    }

    pub(super) fn rows_by_form(&self) -> Vec<Vec<usize>> {
        rows_by(&self.form_of_row, self.forms.len())
    }

    /// Once the user has said that there are skips, an exact fit needs a class on each form. A model that is given
    /// a form inside another must have been trained on it.
    pub(super) fn could_be_skips(&self, is_scoring: bool) -> bool {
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
