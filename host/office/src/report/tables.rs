//! A diagnosis as tables for a spreadsheet.

use std::path::Path;

use thetabox_files::Result;
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_stats::diagnose::{ChiSquared, Diagnosis};
use thetabox_stats::responses::Ids;

#[rustfmt::skip]
pub(crate) const ITEM_COLUMNS: [&str; 14] = [
    "item", "n", "proportion_right", "item_rest", "infit", "outfit", "rmsd",
    "s_x2", "s_x2_df", "s_x2_p", "theta_fit", "theta_fit_df", "theta_fit_p", "flags",
];
pub(crate) const EXAMINEE_COLUMNS: [&str; 6] = ["id", "theta", "se", "answered", "lz_star", "flags"];
pub(crate) const DIF_COLUMNS: [&str; 10] =
    ["column", "item", "group", "reference", "method", "delta", "se", "p", "class", "flagged"];

/// Writes a row for each item.
pub(crate) fn write_items(diagnosis: &Diagnosis, file: &Path) -> Result<()> {
    let mut table = TableWriter::create(Some(file), &ITEM_COLUMNS)?;
    let test = |test: Option<ChiSquared>| {
        test.map_or([Cell::Empty; 3], |test| [test.statistic.into(), test.df.into(), test.p.into()])
    };
    let flags = diagnosis.flags();
    for item in &diagnosis.items {
        let measures = [item.proportion_right, item.item_rest, item.infit, item.outfit, item.rmsd];
        let cells =
            [Cell::Text(&item.item), item.answered.into()].into_iter().chain(measures.map(Cell::from));
        let flags = flags.get(item.item.as_str()).map(String::as_str);
        table.row(cells.chain(test(item.s_x2)).chain(test(item.theta_fit)).chain([flags.into()]))?;
    }
    table.finish()
}

/// Writes a row for each examinee, given the `ids` of the responses that were diagnosed.
pub(crate) fn write_examinees(diagnosis: &Diagnosis, file: &Path, ids: &Ids) -> Result<()> {
    let mut table = TableWriter::create(Some(file), &EXAMINEE_COLUMNS)?;
    for (id, examinee) in ids.iter().zip(&diagnosis.examinees) {
        let estimate = examinee.score.estimate;
        table.row([
            Cell::Text(id),
            estimate.map(|estimate| estimate.theta).into(),
            estimate.map(|estimate| estimate.se).into(),
            examinee.score.answered.into(),
            examinee.lz_star.into(),
            examinee.is_unusual().then_some("unusual pattern of answers").into(),
        ])?;
    }
    table.finish()
}

/// Writes a row for each DIF comparison.
pub(crate) fn write_dif(diagnosis: &Diagnosis, file: &Path) -> Result<()> {
    let mut table = TableWriter::create(Some(file), &DIF_COLUMNS)?;
    for dif in &diagnosis.dif {
        for found in &dif.comparisons {
            table.row([
                Cell::Text(&dif.column),
                Cell::Text(&found.item),
                Cell::Text(&found.group),
                dif.reference.as_deref().into(),
                found.method.name().into(),
                found.delta.into(),
                found.se.into(),
                found.p.into(),
                Cell::Text(&found.class.to_string()),
                usize::from(found.flagged).into(),
            ])?;
        }
    }
    table.finish()
}
