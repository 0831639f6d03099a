//! Refuses the questions of a workbook that would be asked otherwise than their author sees them.

use foldhash::HashMap;
use thetabox_files::Result;
use thetabox_files::tables::{Formatting, Loss, Table, TableRow};
use thetabox_files::text::column_letters;

use super::columns::{Columns, cell};
use super::kind::Kind;
use crate::questions::listing::Listing;
use crate::questions::markup::speaks_of_emphasis;

pub(super) fn refuse_losses(table: &Table, columns: &Columns, losses: &[Loss]) -> Result<()> {
    let rows: HashMap<u64, TableRow<'_>> = table.rows().map(|row| (row.line(), row)).collect();
    let (mut listing, mut last_refused) = (Listing::default(), None);
    for loss in losses {
        let Some(&row) = rows.get(&(loss.row as u64 + 1)) else { continue };
        if last_refused != Some(loss.row) && changes_meaning(loss, row, columns) {
            let fault =
                format!("cell {}{} {}", column_letters(loss.column), row.line(), remedy(loss.formatting));
            listing.refuse(loss.row + 1, row.text(columns.name), &fault);
            last_refused = Some(loss.row);
        }
    }
    listing.check(table.path())
}

fn changes_meaning(&Loss { column, formatting, .. }: &Loss, row: TableRow<'_>, columns: &Columns) -> bool {
    let is_shown = columns.question == Some(column) || columns.options.contains(&column);
    let is_key = [columns.key, columns.tolerance].contains(&Some(column));
    let kind = cell(row, columns.kind).and_then(|(_, name)| Kind::named(name));
    match formatting {
        _ if !is_shown && (!is_key || matches!(kind, Some(Kind::Written(_)))) => false,
        Formatting::Emphasis => {
            is_shown && cell(row, columns.question).is_some_and(|it| speaks_of_emphasis(it.1))
        }
        Formatting::Underline => is_shown,
        Formatting::Digits => is_shown || kind == Some(Kind::Text),
        Formatting::RaisedOrLowered | Formatting::Strike | Formatting::NumberFormat => true,
    }
}

fn remedy(formatting: Formatting) -> &'static str {
    match formatting {
        Formatting::RaisedOrLowered => {
            "has a superscript or subscript, which would be lost; type the characters themselves, as in 10³ and H₂O"
        }
        Formatting::Underline => {
            "has underlining, which would be lost; remove it, and mark any such words _like this_"
        }
        Formatting::Strike => {
            "has text that is struck out, which would show as any other; delete it, or the line through it"
        }
        Formatting::Emphasis => {
            "has bold or italics, which would be lost; remove them, and mark the words _like this_"
        }
        Formatting::Digits | Formatting::NumberFormat => {
            "has a number format, which would be lost; format the cell as text, and type it again as it should read"
        }
    }
}
