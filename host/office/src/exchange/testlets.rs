//! The passages of imported items, and the testlet variance that is stated for them.

use foldhash::HashSet;
use indexmap::IndexMap;
use thetabox_files::tables::UnusedColumns;
use thetabox_stats::model::Testlets;

use crate::pack::names_by_passage;
use crate::questions::ItemSheet;
use crate::{Error, Result};

/// The passages are the `sheet`'s if it has any, or else those that the table labels. `names` is its column of items.
pub(super) fn read(
    columns: &UnusedColumns<'_>,
    names: usize,
    sheet: Option<&ItemSheet>,
    variance: Option<f64>,
) -> Result<Testlets> {
    let table = columns.table;
    let imported: HashSet<&str> = table.rows().map(|row| row.text(names)).collect();
    let mut passages = sheet.map(names_by_passage).unwrap_or_default();
    passages.iter_mut().for_each(|items| items.retain(|item| imported.contains(&**item)));
    passages.retain(|items| !items.is_empty());
    if passages.is_empty()
        && let Some(column) = columns.take(&["passage", "testlet"])
    {
        let mut labelled = IndexMap::<&str, Vec<String>>::new();
        for row in table.rows().filter(|row| !matches!(row.text(column), "" | "NA")) {
            labelled.entry(row.text(column)).or_default().push(row.text(names).into());
        }
        passages = labelled.into_values().collect();
    }
    let testlets = Testlets { passages, variance: variance.map(|it| it as f32), examinees: 0 };
    if variance.is_some() && testlets.passages.is_empty() {
        let fault =
            "a testlet variance needs passages; add a column `passage`, or give the questions that have them";
        return Err(Error::file(table.path(), fault));
    }
    Ok(testlets)
}
