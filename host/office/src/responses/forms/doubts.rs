//! Signs that a file has other forms than those found. They decide nothing, and only stop the command.

use thetabox_files::text::{listed, quoted};
use thetabox_stats::responses::Attribute;

use super::declared::Remembered;
use super::placement::LEAST_ROWS;
use super::{CLASS, Doubt, Placement, is_block, outside};
use crate::responses::part::Part;
use crate::responses::patterns::{Pattern, Patterns, Tally};
use crate::responses::request::Request;

/// How many of a form's columns are held against the others, and on how many of its patterns.
const PROBES: usize = 32;
const WITNESSES: usize = 2048;

/// A few columns that no form has may be on any of them, and skipped by all who sat it.
pub fn check_unanswered(
    file: &Patterns<'_>,
    placement: &Placement,
    remembered: &Remembered,
    part: &Part,
    request: &Request<'_>,
) -> Result<(), Doubt> {
    let mut is_stray = vec![request.is_closed && remembered.forms.is_empty(); file.width];
    placement.forms.iter().flatten().for_each(|&column| is_stray[usize::from(column)] = false);
    let strays =
        || part.columns.iter().zip(&is_stray).filter(|(_, stray)| **stray).map(|(column, _)| &column.item);
    let shortest = placement.forms.iter().map(Vec::len).filter(|&length| length > 0).min().unwrap_or(0);
    match strays().count() {
        count if count == 0 || is_block(count, shortest) => Ok(()),
        _ => {
            let reason = format!("nobody answered {}, which could be on any of the forms", listed(strays()));
            Err(Doubt { row: 0, reason })
        }
    }
}

/// One examinee under the wrong form's name would add the other form's questions to everyone's on it.
pub fn check_strays(
    file: &Patterns<'_>,
    placement: &Placement,
    remembered: &Remembered,
    part: &Part,
) -> Result<(), Doubt> {
    /// A column is stray on a form that answers it this many times less often than another form does.
    const RARER: f64 = 8.0;
    let rows = placement.rows_by_form();
    let tallies: Vec<Tally> = rows.iter().map(|rows| file.tally(rows.iter().copied())).collect();
    let rate = |tally: &Tally, column: usize| tally.filled[column] as f64 / tally.rows.max(1) as f64;
    let highest: Vec<f64> =
        (0..file.width).map(|column| tallies.iter().map(|it| rate(it, column)).fold(0.0, f64::max)).collect();
    for (own, (form, (rows, tally))) in placement.forms.iter().zip(rows.iter().zip(&tallies)).enumerate() {
        if remembered.forms.contains(form) {
            continue;
        }
        let is_stray = |&&column: &&u16| {
            let (here, elsewhere) = (rate(tally, column.into()), highest[usize::from(column)]);
            elsewhere > 0.5 && here > 0.0 && RARER * here <= elsewhere
        };
        // One of the few who reached a form's last question has answered what no other form holds.
        let fits_another = |row: usize| {
            placement
                .forms
                .iter()
                .enumerate()
                .any(|(other, form)| other != own && outside(file.filled(row), form) == 0)
        };
        let misplaced = |column| {
            let row = rows.iter().find(|&&row| file.filled(row).contains(column) && fits_another(row))?;
            Some((*row, column))
        };
        let Some((row, column)) = form.iter().filter(is_stray).find_map(misplaced) else { continue };
        let item = quoted(&part.columns[usize::from(*column)].item);
        return Err(Doubt {
            row,
            reason: format!("this row answers {item}, which hardly anyone else on its form does"),
        });
    }
    Ok(())
}

/// Where skips count as wrong, a form that was missed would cost its examinees the other forms' questions.
pub fn check_hidden_forms(
    file: &Patterns<'_>,
    placement: &Placement,
    is_declared: bool,
    part: &Part,
    request: &Request<'_>,
) -> Result<(), Doubt> {
    for (form, rows) in placement.forms.iter().zip(placement.rows_by_form()) {
        let patterns = file.among(rows.iter().copied().step_by(rows.len().div_ceil(WITNESSES).max(1)));
        let everyone = Tally::of(&patterns, file.width);
        let used = everyone.columns();
        let longest = patterns.iter().map(|pattern| pattern.columns.len()).max().unwrap_or(0);
        // What the model remembers was said of another file, so it gives way sooner.
        let parts = if request.options.reading.blank.is_some() { 3 } else { 2 };
        let is_split = |&probe: &u16| is_split_at(probe, &patterns, &everyone);
        let reason = if everyone.rows < LEAST_ROWS {
            continue;
        } else if parts * longest <= used.len() {
            "nobody answered more than a part of the questions, as in booklets or an adaptive exam"
        } else if everyone.rows >= CLASS
            && is_block(form.len() - used.len(), form.len())
            && (!form.starts_with(&used) || part.attribute(Attribute::FORM).is_some())
        {
            "nobody answered a whole block of the questions, as if it were on another form"
        } else if !is_declared && used.iter().rev().step_by(used.len().div_ceil(PROBES)).any(is_split) {
            "whole blocks of questions are empty together, as if there were several forms"
        } else {
            continue;
        };
        let row = rows.into_iter().find(|&row| placement.skipped(file, row).next().is_some());
        return row.map_or(Ok(()), |row| Err(Doubt { row, reason: reason.into() }));
    }
    Ok(())
}

/// Whether those who answered `probe` seem to have had other questions than the rest.
fn is_split_at(probe: u16, patterns: &[Pattern<'_>], everyone: &Tally) -> bool {
    let width = everyone.filled.len();
    let with = Tally::of(patterns.iter().filter(|it| it.columns.binary_search(&probe).is_ok()), width);
    let without = everyone.rows - with.rows;
    let columns = || with.filled.iter().copied().zip(everyone.filled.iter().copied());

    // Forms with items of their own: they never answered what, like the others, they would have answered often.
    let expected = columns().filter(|&(both, _)| both == 0).map(|(_, all)| all * with.rows / everyone.rows);
    if expected.filter(|&answers| answers >= 3).sum::<usize>() >= 24 {
        return true;
    }

    // A form inside another: many busy rows have none of the block that goes with the probe, and few have a little.
    let in_block: Vec<bool> =
        columns().map(|(both, all)| both > 0 && both * without >= 2 * (all - both) * with.rows).collect();
    let block = in_block.iter().filter(|&&inside| inside).count();
    let length = with.filled.iter().sum::<usize>() / with.rows;
    let (mut none, mut few) = (0, 0);
    for pattern in patterns {
        match pattern.columns.iter().filter(|&&column| in_block[usize::from(column)]).count() {
            0 if 3 * pattern.columns.len() >= length => none += pattern.rows,
            answered if answered > 0 && answered <= block.div_ceil(4) => few += pattern.rows,
            _ => {}
        }
    }
    let is_at_end = in_block.iter().rev().take(block).all(|&inside| inside);
    let least = if is_at_end { CLASS } else { LEAST_ROWS };
    with.rows >= LEAST_ROWS
        && is_block(block, length)
        && none >= least.max(everyone.rows / 5)
        && 5 * few < none
}
