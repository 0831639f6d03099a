//! A table's rows under thetabox's own headings, whichever ones its author used.

use thetabox_files::Result;
use thetabox_files::tables::{Rows, Table, UnusedColumns};
use thetabox_files::text::{fold, heading_key, is_absent};

use super::columns::{Columns, OF_THE_WHOLE, yes_or_no};
use super::kind::Kind;
use crate::questions::Occasion;
use crate::questions::export::heading;

/// Other columns keep their headings, unless that would make them pass for one of thetabox's.
pub(in crate::questions) fn usual_rows(table: &Table) -> Result<Rows> {
    let columns @ Columns { options, feedback, .. } = &Columns::find(&UnusedColumns::of(table))?;
    let mut headings = Vec::from_iter(table.header().iter().map(|heading| match &*heading_key(heading) {
        "" => "note".into(),
        "type" | "format"
            if table.rows().any(|row| !row.text(table.column(heading).unwrap_or(0)).is_empty()) =>
        {
            format!("note {heading}")
        }
        _ => heading.clone(),
    }));
    let of_feedback = |(occasion, column): &(Occasion, usize)| match occasion {
        &Occasion::Chosen(position) => Some((heading("feedback", position), *column)),
        _ => Some((OF_THE_WHOLE.iter().find(|it| it.0 == *occasion)?.1[0].into(), *column)),
    };
    let named =
        columns.by_heading().into_iter().filter_map(|(heading, column)| Some((heading.into(), column?)));
    let options = options.iter().enumerate().map(|(position, &column)| (heading("option", position), column));
    for (heading, column) in named.chain(options).chain(feedback.iter().filter_map(of_feedback)) {
        headings[column] = heading;
    }
    let mut rows = Rows::of(table, &headings);
    for cell in rows.rows.iter_mut().filter_map(|row| row.get_mut("type")) {
        if let Some(kind) = Kind::named(cell) {
            *cell = kind.name().into();
        }
    }
    let ticks =
        [("pretest", columns.pretest), ("match_case", columns.match_case), ("partial", columns.partial)];
    for (own, row) in rows.rows.iter_mut().zip(table.rows()) {
        for (heading, column) in ticks {
            if let (Some(cell), Ok(is_yes)) = (own.get_mut(heading), yes_or_no(row, column))
                && !is_absent(&fold(cell))
            {
                *cell = if is_yes { "yes" } else { "no" }.into();
            }
        }
    }
    Ok(rows)
}
