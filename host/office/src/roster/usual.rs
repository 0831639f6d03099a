//! A class list's rows under thetabox's own headings, whichever ones its author used.

use thetabox_files::tables::{Rows, Table, cell_of};
use thetabox_files::{Result, headings};

use super::extra_time;
use super::names::name_columns;

/// The rows with `id`, `name`, `extra_minutes` and any other columns. A list of names alone has no ids yet.
pub fn usual_rows(table: &Table) -> Result<Rows> {
    let names = name_columns(|heading| table.column(heading));
    let id = headings::ID.iter().find_map(|heading| table.column(heading));
    if id.is_none() && names.is_empty() {
        table.require("name")?;
    }
    let others =
        Vec::from_iter((0..table.header().len()).filter(|it| Some(*it) != id && !names.contains(it)));
    // A doubtful column is kept as it is, and reading the roster then names it.
    let extra = extra_time::column(table, &others).ok().flatten();
    let mut headings = table.header().to_vec();
    for (column, heading) in [(id, "id"), (names.first().copied(), "name"), (extra, "extra_minutes")] {
        column.inspect(|&column| headings[column] = heading.into());
    }
    let mut rows = Rows::of(table, &headings);
    for second in names.iter().skip(1).map(|&column| &headings[column]) {
        rows.headings.shift_remove(second);
        for row in &mut rows.rows {
            let rest = row.shift_remove(second).unwrap_or_default();
            row.insert("name".into(), format!("{} {rest}", cell_of(row, "name")).trim().into());
        }
    }
    Ok(rows)
}
