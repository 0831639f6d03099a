//! Differential item functioning: whether an item is harder for one group than for equally able others.

use rayon::prelude::*;

use super::mantel_haenszel::MantelHaenszel;
use super::posterior::{Counts, Posteriors, Strata};
use super::sample::{Form, Sample};
use super::statistics::{Difference, FAMILY_ERROR, FEWEST_EXAMINEES, upper_tail};
use super::{Dif, DifComparison, DifMethod};
use crate::responses::Attribute;

/// ETS delta units in one unit of log odds.
const DELTA: f64 = 2.35;
/// The least |delta| of class B, and of class C.
const MODERATE: f64 = 1.0;
const LARGE: f64 = 1.5;
/// The level of each single test in the ETS rules.
const ETS_LEVEL: f64 = 0.05;
/// The least |delta| at equal θ that bears out a Mantel-Haenszel flag.
const CONFIRMING: f64 = 0.7;
pub(super) const MOST_GROUPS: usize = 30;
/// How far an item's curve may be moved to fit a group, in log odds.
const REACH: f64 = 8.0;
const BISECTIONS: usize = 16;

impl Difference {
    fn delta(&self) -> f64 {
        -DELTA * self.log_odds_ratio
    }

    fn class(&self) -> char {
        let size = self.delta().abs();
        if size < MODERATE || self.p >= ETS_LEVEL {
            'A'
        } else if size >= LARGE && upper_tail((size - MODERATE) / (DELTA * self.se)) < ETS_LEVEL {
            'C'
        } else {
            'B'
        }
    }
}

/// Compares each large enough group of `column` with the largest.
pub(super) fn by(column: &Attribute, posteriors: &Posteriors<'_>) -> Dif {
    let sample = posteriors.sample;
    let rows = column.rows_by_level();
    let mut levels: Vec<usize> = (0..rows.len()).filter(|&level| !column.levels[level].is_empty()).collect();
    let named = levels.len();
    levels.retain(|&level| rows[level].len() >= FEWEST_EXAMINEES);
    levels.sort_by_key(|&level| (std::cmp::Reverse(rows[level].len()), &column.levels[level]));
    levels.truncate(MOST_GROUPS);
    let mut dif = Dif {
        column: column.name.clone(),
        reference: levels.first().map(|&level| column.levels[level].clone()),
        groups_left_out: named - levels.len(),
        comparisons: Vec::new(),
    };
    let [reference, ref focal @ ..] = levels[..] else { return dif };

    let strata = Strata::fit(posteriors, Some(column));
    let shifts_of = |level: usize| shifts(posteriors, &posteriors.counts(&strata, &rows[level]));
    let reference_shifts = shifts_of(reference);
    let mut found = Vec::new();
    for &level in focal {
        let (shifts, by_total) = (shifts_of(level), by_total(sample, column, [reference, level]));
        for (item, by_total) in by_total.into_iter().enumerate() {
            let by_theta =
                reference_shifts[item].zip(shifts[item]).map(|(reference, focal)| reference.less(focal));
            let method = if by_total.is_some() { DifMethod::MantelHaenszel } else { DifMethod::Theta };
            found.extend(by_total.or(by_theta).map(|difference| (item, level, method, difference, by_theta)));
        }
    }
    found.sort_by_key(|&(item, ..)| item);
    for &(item, level, method, difference, by_theta) in &found {
        // A total score matches unequal groups only roughly, which makes sound, steep items look unfair.
        let confirmed = by_theta.is_none_or(|other| other.delta() * difference.delta().signum() > CONFIRMING);
        let class = difference.class();
        dif.comparisons.push(DifComparison {
            item: sample.name(item),
            group: column.levels[level].clone(),
            method,
            delta: difference.delta(),
            se: DELTA * difference.se,
            p: difference.p,
            class,
            flagged: class != 'A' && confirmed && difference.p * (found.len() as f64) < FAMILY_ERROR,
        });
    }
    dif
}

/// Each item's Mantel-Haenszel comparison of the reference and the focal level, matched by form and total.
fn by_total(sample: &Sample<'_>, column: &Attribute, levels: [usize; 2]) -> Vec<Option<Difference>> {
    let mut sums = vec![MantelHaenszel::default(); sample.items.len()];
    for form in &sample.forms {
        add_form(
            sample,
            form,
            |row| levels.iter().position(|&level| level == column.of_row[row] as usize),
            &mut sums,
        );
    }
    let difference = |(item, sum): (usize, &MantelHaenszel)| {
        let enough = sum.matched.iter().all(|&matched| matched >= FEWEST_EXAMINEES as f64);
        sum.difference(sample.items[item].steps() == 1).filter(|_| enough)
    };
    sums.iter().enumerate().map(difference).collect()
}

fn add_form(
    sample: &Sample<'_>,
    form: &Form,
    side_of: impl Fn(usize) -> Option<usize>,
    sums: &mut [MantelHaenszel],
) {
    const SCORES: usize = thetabox_core::Curve::MAX_STEPS + 1;
    let matched = |(&row, &total): (&usize, &usize)| Some((total, side_of(row)?, row));
    let mut examinees: Vec<_> = form.rows.iter().zip(&form.totals).filter_map(matched).collect();
    examinees.sort_unstable();
    for stratum in examinees.chunk_by(|x, y| x.0 == y.0) {
        let mut tables = vec![[[0_u32; SCORES]; 2]; form.counted.len()];
        for &(_, side, row) in stratum {
            let scores = sample.responses.row(row).scores;
            for (table, &(_, place)) in tables.iter_mut().zip(&form.counted) {
                table[side][usize::from(scores[place])] += 1;
            }
        }
        for ([reference, focal], &(item, _)) in tables.iter().zip(&form.counted) {
            let steps = sample.items[item].steps();
            sums[item].add(&reference[..=steps], &focal[..=steps]);
        }
    }
}

/// How much easier one group finds an item than the model says, in log odds.
#[derive(Debug, Clone, Copy)]
struct Shift {
    log_odds: f64,
    variance: f64,
}

impl Shift {
    fn less(self, focal: Self) -> Difference {
        let (log_odds_ratio, se) = (self.log_odds - focal.log_odds, (self.variance + focal.variance).sqrt());
        Difference { log_odds_ratio, se, p: 2.0 * upper_tail(log_odds_ratio.abs() / se) }
    }
}

/// Moves each item's curve along the ability scale until it expects the group's total score on the item.
fn shifts(posteriors: &Posteriors<'_>, counts: &Counts<'_>) -> Vec<Option<Shift>> {
    let shift = |position: usize| {
        let item = &posteriors.sample.items[position];
        let (curve, counts) = (item.usable?, counts.of(position));
        let (examinees, points) =
            counts.iter().fold((0.0, 0.0), |sum, count| (sum.0 + count.0, sum.1 + count.1));
        if examinees.round() < FEWEST_EXAMINEES as f64 {
            return None;
        }
        let slope = f64::from(curve.discrimination());
        // The expected total, its variance, and its derivative by the shift.
        let expect = |log_odds: f64| {
            let occupied = counts.iter().zip(posteriors.nodes).filter(|((count, _), _)| *count > 1e-6);
            occupied.fold([0.0; 3], |[total, variance, rise], (&(count, _), theta)| {
                let expected = item.expect(&curve, theta + (log_odds / slope) as f32);
                let spread = count * f64::from(expected.variance);
                let total = total + count * f64::from(expected.mean);
                [total, variance + spread, rise + spread * f64::from(expected.slope) / slope]
            })
        };
        let target = points.clamp(0.5, examinees * item.steps() as f64 - 0.5);
        let (mut low, mut high) = (-REACH, REACH);
        for _ in 0..BISECTIONS {
            let middle = 0.5 * (low + high);
            *(if expect(middle)[0] < target { &mut low } else { &mut high }) = middle;
        }
        let log_odds = 0.5 * (low + high);
        let [_, variance, rise] = expect(log_odds);
        (rise > 0.0).then(|| Shift { log_odds, variance: variance / (rise * rise) })
    };
    (0..posteriors.sample.items.len()).into_par_iter().map(shift).collect()
}
