//! Orlando and Thissen's S-X²: an item's scores against those expected at each total score.

use rayon::prelude::*;
use thetabox_core::Curve;

use super::ChiSquared;
use super::posterior::{NODES, Posteriors, Strata};
use super::sample::{Form, Sample};

/// Cells are merged until each expects this many.
const LEAST_EXPECTED: f64 = 1.0;
/// Smaller probabilities are dropped before they become slow subnormal numbers.
const NEGLIGIBLE: f64 = 1e-150;
const FEWEST_ITEMS: usize = 3;

/// The joint probability of each total score and each ability.
type Totals = Vec<[f64; NODES]>;

/// Each item's S-X², summed over the forms that have it.
pub(super) fn fits(
    sample: &Sample<'_>,
    posteriors: &Posteriors<'_>,
    strata: &Strata,
) -> Vec<Option<ChiSquared>> {
    let of_form = |form: &Form| {
        let item = |&(position, place): &(usize, usize)| {
            let curve = sample.items[position].usable?;
            Some(FormItem { position, place, by_score: probabilities(&curve, posteriors) })
        };
        let items: Vec<_> = form.counted.iter().filter_map(item).collect();
        let prior = vec![strata.mixture(&form.rows).map(f64::from)];
        if items.len() < FEWEST_ITEMS { Vec::new() } else { each_left_out(sample, form, &items, &prior) }
    };
    let by_form: Vec<_> = sample.forms.par_iter().map(of_form).collect();
    let mut sums = vec![(0.0, 0); sample.items.len()];
    for (position, statistic, df) in by_form.into_iter().flatten() {
        sums[position] = (sums[position].0 + statistic, sums[position].1 + df);
    }
    let test = |(item, (statistic, df)): (usize, (f64, usize))| {
        ChiSquared::new(statistic, df.checked_sub(sample.fitted_parameters(item))?)
    };
    sums.into_iter().enumerate().map(test).collect()
}

struct FormItem {
    position: usize,
    place: usize,
    by_score: Totals,
}

fn probabilities(curve: &Curve<'_>, posteriors: &Posteriors<'_>) -> Totals {
    let at_nodes = |score| posteriors.nodes.map(|theta| curve.probability(theta, score).into());
    (0..=curve.highest_score()).map(at_nodes).collect()
}

/// Each item's position, statistic and free cells, given the totals of the form's `others`.
///
/// Halving the items gives every leave-one-out distribution in k log k recursion steps, not k².
fn each_left_out(
    sample: &Sample<'_>,
    form: &Form,
    items: &[FormItem],
    others: &Totals,
) -> Vec<(usize, f64, usize)> {
    if let [item] = items {
        let (statistic, df) = pearson(merged(table(sample, form, item, others)));
        return vec![(item.position, statistic, df)];
    }
    let (left, right) = items.split_at(items.len() / 2);
    let half = |half, rest: &[FormItem]| {
        each_left_out(
            sample,
            form,
            half,
            &rest.iter().map(|item| &item.by_score[..]).fold(others.clone(), with_item),
        )
    };
    let (mut results, more) = rayon::join(|| half(left, right), || half(right, left));
    results.extend(more);
    results
}

/// One step of Lord and Wingersky's recursion, given the probability of each of an item's scores at each ability.
pub fn with_item(mut totals: Totals, by_score: &[[f64; NODES]]) -> Totals {
    totals.resize(totals.len() + by_score.len() - 1, [0.0; NODES]);
    for total in (0..totals.len()).rev() {
        let mut sum = [0.0; NODES];
        for (before, chance) in totals[..=total].iter().rev().zip(by_score) {
            (0..NODES).for_each(|node| sum[node] += before[node] * chance[node]);
        }
        totals[total] = sum.map(|chance| if chance < NEGLIGIBLE { 0.0 } else { chance });
    }
    totals
}

#[derive(Debug, Clone, Copy, Default)]
struct Cell {
    observed: f64,
    expected: f64,
}

impl Cell {
    fn absorb(&mut self, other: Self) {
        self.observed += other.observed;
        self.expected += other.expected;
    }
}

fn examinees(row: &[Cell]) -> f64 {
    row.iter().map(|cell| cell.observed).sum()
}

/// A row for each total that someone got, but the lowest and highest possible; a cell for each score.
fn table(sample: &Sample<'_>, form: &Form, item: &FormItem, others: &Totals) -> Vec<Vec<Cell>> {
    let scores = item.by_score.len();
    let mut rows = vec![vec![Cell::default(); scores]; others.len() + scores - 1];
    for (&row, &total) in form.rows.iter().zip(&form.totals) {
        rows[total][usize::from(sample.responses.row(row).scores[item.place])].observed += 1.0;
    }
    for (total, row) in rows.iter_mut().enumerate().filter(|(_, row)| examinees(row) > 0.0) {
        for (score, cell) in row.iter_mut().enumerate() {
            let Some(rest) = total.checked_sub(score).and_then(|rest| others.get(rest)) else { continue };
            cell.expected =
                rest.iter().zip(&item.by_score[score]).map(|(x, y)| x * y).sum::<f64>() + NEGLIGIBLE;
        }
        let scale = examinees(row) / row.iter().map(|cell| cell.expected).sum::<f64>();
        row.iter_mut().for_each(|cell| cell.expected *= scale);
    }
    rows.pop();
    rows.into_iter().skip(1).filter(|row| examinees(row) > 0.0).collect()
}

/// Joins a lone examinee to the next total, then each thin row to its smaller neighbour. On right/wrong items this
/// gives mirt's table.
fn merged(mut rows: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    fn join(rows: &mut Vec<Vec<Cell>>, from: usize, into: usize) {
        for score in 0..rows[from].len() {
            let cell = rows[from][score];
            rows[into][score].absorb(cell);
        }
        rows.remove(from);
    }
    while let Some(lone) = rows.iter().position(|row| examinees(row) == 1.0).filter(|_| rows.len() > 1) {
        let into = if lone + 1 < rows.len() { lone + 1 } else { lone - 1 };
        join(&mut rows, lone, into);
    }
    let is_thin = |row: &Vec<Cell>| row.iter().filter(|cell| cell.expected >= LEAST_EXPECTED).count() < 2;
    while let Some(thin) = rows.iter().position(is_thin).filter(|_| rows.len() > 1) {
        let size =
            |row: Option<usize>| row.and_then(|row| rows.get(row)).map_or(f64::MAX, |row| examinees(row));
        let into = if size(thin.checked_sub(1)) <= size(Some(thin + 1)) { thin - 1 } else { thin + 1 };
        join(&mut rows, thin, into);
    }
    rows
}

/// Pearson's statistic and its free cells, after joining each row's thin cells to the next score.
fn pearson(rows: Vec<Vec<Cell>>) -> (f64, usize) {
    let (mut statistic, mut df) = (0.0, 0);
    for row in rows {
        let (mut cells, mut pending) = (Vec::new(), Cell::default());
        for cell in row {
            pending.absorb(cell);
            if pending.expected >= LEAST_EXPECTED {
                cells.push(std::mem::take(&mut pending));
            }
        }
        let Some(last) = cells.last_mut() else { continue };
        last.absorb(pending);
        statistic +=
            cells.iter().map(|cell| (cell.observed - cell.expected).powi(2) / cell.expected).sum::<f64>();
        df += cells.len() - 1;
    }
    (statistic, df)
}
