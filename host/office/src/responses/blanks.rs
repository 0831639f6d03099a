//! Settles what a file's empty cells mean: not given outside a row's [form](super::forms), and inside it what
//! the user has said.

use thetabox_stats::responses::{Account, Blank, Form};

use super::forms::{self, Doubt, Placement};
use super::part::{Part, check_size};
use super::request::Request;
use super::token;
use crate::Result;
use crate::error::ResponsesError;

/// Adds the skipped questions to `part`. A map knows the forms already, and gives them as `mapped`.
pub fn settle(
    part: &mut Part,
    mapped: Option<&Placement>,
    request: &Request<'_>,
    account: &mut Account,
) -> Result<()> {
    let filled = std::mem::take(&mut part.filled);
    let Some(file) = filled.patterns(part.columns.len()) else { return Ok(()) };
    let rows = || 0..file.rows();
    let filled_cells: usize = rows().map(|row| file.filled(row).len()).sum();
    if request.doubts_blank() && 2 * filled_cells <= file.rows() * file.width {
        return Ok(());
    }
    let blank = request.reading.blank.filter(|_| !request.doubts_blank());
    let found;
    let placement = match mapped {
        Some(placement) => placement,
        None => {
            found = forms::place(&file, part, request).map_err(|Doubt { row, reason }| {
                let empty =
                    (0..=u16::MAX).zip(file.filled(row)).take_while(|&(at, &filled)| at == filled).count();
                let doubt = ResponsesError::FormInDoubt { reason, layout: file.describe(&part.columns) };
                part.row_error(row, empty.min(file.width - 1), doubt)
            })?;
            &found
        }
    };

    let skipped: usize = rows().map(|row| placement.skipped(&file, row).count()).sum();
    if blank.is_none()
        && let Some((row, column)) = rows().find_map(|row| Some((row, placement.skipped(&file, row).next()?)))
    {
        let doubt = ResponsesError::EmptyCells { cells: skipped, layout: file.describe(&part.columns) };
        return Err(part.row_error(row, column.into(), doubt));
    }
    check_size(&part.header.path, 0, part.rows.cells.len() + skipped)?;
    if skipped > 0 {
        let skips = |row| placement.skipped(&file, row).map(|column| (column, token::SKIPPED));
        part.rows.rewrite(skipped, |row, cells| cells.extend(skips(row)));
    }
    account.skipped += skipped;
    account.empty_by_design += file.rows() * file.width - filled_cells - skipped;

    // Under a map the columns are positions, which say nothing about a later file.
    let is_partial = |form: &Vec<u16>| form.len() < file.width;
    if mapped.is_none() && blank != Some(Blank::AllWrong) && placement.forms.iter().any(is_partial) {
        let form = |columns: &Vec<u16>| Form { name: None, items: part.item_names(columns) };
        account.forms.extend(placement.forms.iter().filter(|form| !form.is_empty()).map(form));
    }
    Ok(())
}
