//! Writes responses so that they read back the same.

use std::path::Path;

use thetabox_files::tables::{Cell, TableWriter};
use thetabox_stats::responses::{Coding, Responses, option_letter};

use super::item_columns::would_keep_items;
use super::token::FORFEITED_CELL;
use crate::Result;

/// A table is written long when fewer than one cell in this many would hold a response.
const SPARSE: usize = 4;
/// The reader judges columns by at least this many.
const FIRST_ROWS: usize = 99;
const NOT_GIVEN: Cell<'_> = Cell::Text("NA");

/// Writes the table to a file, or to standard output: wide, or long if most items were not given or one is
/// named like a column that is no item. What was not given is `NA` or has no row, never an empty cell.
pub fn write_responses(responses: &Responses, file: Option<&Path>) -> Result<()> {
    let is_sparse = responses.count() * SPARSE < responses.examinees() * responses.items().len();
    let is_long = is_sparse || !can_be_wide(responses);
    let mut header = vec!["id"];
    header.extend(responses.attributes().iter().map(|attribute| &*attribute.name));
    if is_long {
        header.extend(["item", "resp"]);
    } else {
        header.extend(responses.items().iter().map(|item| &*item.name));
    }
    let mut table = TableWriter::create(file, &header)?;
    for row in 0..responses.examinees() {
        let levels = responses.attributes().iter().map(|it| Cell::Text(&it.levels[it.of_row[row] as usize]));
        let examinee = [Cell::Text(responses.ids().get(row))].into_iter().chain(levels);
        if !is_long {
            table.row(examinee.chain(all_cells(responses, row)))?;
            continue;
        }
        let mut put = |(item, cell): (usize, _)| {
            table.row(examinee.clone().chain([Cell::Text(&responses.items()[item].name), cell]))
        };
        match row {
            // The first examinee names every item, which keeps their order and those that nobody saw.
            // In a fuller table, a missing row could be taken for a skip.
            _ if row == 0 || !is_sparse => all_cells(responses, row).enumerate().try_for_each(put)?,
            _ if given_cells(responses, row).is_empty() => put((0, NOT_GIVEN))?,
            _ => given_cells(responses, row).into_iter().try_for_each(put)?,
        }
    }
    Ok(table.finish()?)
}

fn can_be_wide(responses: &Responses) -> bool {
    let names = ["id"].into_iter().chain(responses.items().iter().map(|item| &*item.name));
    let text = |cell| match cell {
        Cell::Text(text) => text.to_owned(),
        Cell::Integer(score) => score.to_string(),
        _ => "a mark".to_owned(),
    };
    let row = |row| {
        [responses.ids().get(row).to_owned()].into_iter().chain(all_cells(responses, row).map(text)).collect()
    };
    let first_rows: Vec<_> = (0..responses.examinees().min(FIRST_ROWS)).map(row).collect();
    would_keep_items(&names.map(Into::into).collect::<Vec<_>>(), &first_rows)
}

fn all_cells(responses: &Responses, row: usize) -> impl Iterator<Item = Cell<'_>> {
    let mut given = given_cells(responses, row).into_iter().peekable();
    (0..responses.items().len())
        .map(move |item| given.next_if(|next| next.0 == item).map_or(NOT_GIVEN, |next| next.1))
}

fn given_cells(responses: &Responses, row: usize) -> Vec<(usize, Cell<'_>)> {
    let answers = responses.row(row).iter().enumerate().map(move |(position, (item, score))| {
        let choice = responses.choices(row).map_or(Responses::NO_CHOICE, |choices| choices[position]);
        let cell = match &responses.items()[item].coding {
            _ if choice != Responses::NO_CHOICE => Cell::Text(option_letter(choice)),
            Coding::Scores(values) => Cell::Integer(values[usize::from(score)].into()),
            Coding::Marks(marks) => Cell::Number(marks[usize::from(score)].into()),
            // A 1 would be the first option.
            Coding::Key(_) => Cell::Text(if score == 0 { "FALSE" } else { "TRUE" }),
        };
        (item, cell)
    });
    let mut cells: Vec<_> =
        answers.chain(responses.forfeited(row).map(|item| (item, Cell::Text(FORFEITED_CELL)))).collect();
    cells.sort_by_key(|&(item, _)| item);
    cells
}
