//! Forms that nothing declares, but that fit every row exactly and could not be someone stopping early.

use foldhash::HashMap;

use super::placement::{FORM_ROWS, MOST_FORMS};
use super::{CLASS, Placement, is_block, outside};
use crate::responses::patterns::{Pattern, Patterns, Tally};

pub fn forms(file: &Patterns<'_>) -> Option<Placement> {
    let forms = file.among(0..file.rows());
    if forms.is_empty() || forms.len() > MOST_FORMS || forms.iter().any(|form| form.rows < FORM_ROWS) {
        return None;
    }
    let whole = if forms.len() == 1 { file.all_columns() } else { Tally::of(&forms, file.width).columns() };
    let most_rows = forms.iter().map(|form| form.rows).max().unwrap_or(0);
    let is_apart = |form: &Pattern<'_>, other: &[u16]| match outside(form.columns, other) {
        0 => form.columns == other || (4 * form.rows >= most_rows && is_part_of(form, other)),
        own => own >= 2 || outside(other, form.columns) == 0,
    };
    let is_form = |form: &Pattern<'_>| match forms.len() {
        1 => is_apart(form, &whole),
        _ => {
            (form.columns == whole || is_block(whole.len() - form.columns.len(), whole.len()))
                && forms.iter().all(|other| is_apart(form, other.columns))
        }
    };
    forms.iter().all(is_form).then(|| {
        let by_number: HashMap<usize, u32> = forms.iter().map(|form| form.number).zip(0..).collect();
        let form_of = |row| by_number.get(&file.number(row)).copied().unwrap_or(0);
        Placement {
            forms: forms.iter().map(|form| form.columns.to_vec()).collect(),
            form_of_row: (0..file.rows()).map(form_of).collect(),
        }
    })
}

/// Whether a whole class lacks one block of a longer form, and not the block at its end.
fn is_part_of(form: &Pattern<'_>, longer: &[u16]) -> bool {
    form.rows >= CLASS
        && is_block(longer.len() - form.columns.len(), longer.len())
        && !longer.starts_with(form.columns)
}
