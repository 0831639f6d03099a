//! The forms that a column names. Where they share their columns, those may be positions and not items.

use statrs::statistics::Statistics;
use thetabox_files::text::fold;
use thetabox_stats::responses::{Account, Attribute, Form};

use super::forms::{CLASS, is_block, outside};
use super::part::Part;
use super::request::Request;
use super::tally::SCORE_BITS;
use crate::error::ResponsesError;
use crate::{Error, Result};

/// The same items are about as hard for two classes; shuffled ones are unrelated.
const LEAST_CORRELATION: f64 = 0.5;

struct Version<'a> {
    name: &'a str,
    rows: usize,
    columns: Vec<u16>,
    /// The mean score in each of `columns`.
    mean_scores: Vec<f64>,
}

/// Refuses versions whose columns may hold different questions, and has the model remember the others. The cells of
/// `part` are scores by now.
pub fn check(part: &Part, request: &Request<'_>, account: &mut Account) -> Result<()> {
    let Some(column) = part.attribute(Attribute::FORM).filter(|_| request.options.map.is_none()) else {
        return Ok(());
    };
    let rows = column.rows_by_level();
    let mut versions: Vec<_> =
        column.levels.iter().zip(&rows).map(|(name, rows)| Version::new(name, rows, part)).collect();
    versions.retain(|version| !version.columns.is_empty());
    let is_remembered = |version: &Version<'_>| {
        let is_named =
            |form: &Form| form.name.as_deref().is_some_and(|name| fold(name) == fold(version.name));
        request.is_closed && request.reading.forms.iter().any(is_named)
    };
    let is_settled = request.options.same_items || versions.iter().all(is_remembered);
    let mut pairs = versions
        .iter()
        .enumerate()
        .flat_map(|(at, one)| versions[at + 1..].iter().map(move |other| (one, other)));
    if let Some((one, other)) = pairs.find(|(one, other)| !is_settled && one.may_be_shuffled(other)) {
        let fault = ResponsesError::FormsShareColumns { one: one.name.into(), other: other.name.into() };
        return Err(Error::in_file(&part.header.path, fault));
    }
    let form = |it: &Version<'_>| Form { name: Some(it.name.into()), items: part.item_names(&it.columns) };
    account.forms.extend(versions.iter().map(form));
    Ok(())
}

impl<'a> Version<'a> {
    fn new(name: &'a str, rows: &[usize], part: &Part) -> Self {
        let mut sums = vec![(0.0, 0.0); part.columns.len()];
        for (column, cell) in rows.iter().flat_map(|&row| part.rows.get(row).iter()) {
            sums[column] = (sums[column].0 + 1.0, sums[column].1 + f64::from(cell & SCORE_BITS));
        }
        let given = (0..=u16::MAX).zip(sums).filter(|(_, (count, _))| *count > 0.0);
        let (columns, mean_scores) = given.map(|(column, (count, sum))| (column, sum / count)).unzip();
        Self { name, rows: rows.len(), columns, mean_scores }
    }

    /// A form with a block of columns that the other lacks has items under their own names. A much shorter one is
    /// taken for the beginning of the longer, unless its answers say otherwise.
    fn may_be_shuffled(&self, other: &Self) -> bool {
        let (shorter, longer) =
            if self.columns.len() < other.columns.len() { (self, other) } else { (other, self) };
        let differs = || {
            let (own, theirs) = (&shorter.mean_scores[..], &longer.mean_scores[..shorter.columns.len()]);
            own.covariance(theirs) < LEAST_CORRELATION * own.std_dev() * theirs.std_dev()
        };
        !is_block(outside(&longer.columns, &shorter.columns), longer.columns.len())
            || (longer.columns.starts_with(&shorter.columns)
                && self.rows.min(other.rows) >= CLASS
                && differs())
    }
}
