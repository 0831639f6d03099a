//! Settles what a file's empty cells mean: not given outside a row's [form](super::forms), and inside it what
//! `--blank` says.

use super::forms::{self, Doubt, Placement};
use super::part::{Part, check_size};
use super::{Account, Request, token};
use crate::Result;
use crate::tables::text::counted;
use crate::tables::{Blank, Form};

/// The message for empty cells that could mean either.
pub fn ask(finding: &str) -> String {
    format!(
        "{finding} The two readings give very different scores, so say which holds: --blank wrong if the questions \
         were skipped, or --blank not-given if they were never shown"
    )
}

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
                let empty = (0..=u16::MAX).zip(file.filled(row)).take_while(|&(at, &filled)| at == filled).count();
                let message = format!(
                    "{reason}. {}. Name each row's form in a column and give it with --form, or write NA where a \
                     question was not given. Or use --blank not-given if no question was skipped, or --blank \
                     all-wrong if everyone was given every question",
                    file.describe(&part.columns)
                );
                part.row_error(row, empty.min(file.width - 1), message)
            })?;
            &found
        }
    };

    let skipped: usize = rows().map(|row| placement.skipped(&file, row).count()).sum();
    if blank.is_none()
        && let Some((row, column)) = rows().find_map(|row| Some((row, placement.skipped(&file, row).next()?)))
    {
        let cells = match skipped {
            1 => "this cell holds".to_owned(),
            _ => format!("this cell and {} hold", counted(skipped - 1, "other")),
        };
        let question = ask(&format!("{cells} no answer. {}.", file.describe(&part.columns)));
        let message = format!("{question}. If there are both kinds, also name a column of forms with --form");
        return Err(part.row_error(row, column.into(), message));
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
