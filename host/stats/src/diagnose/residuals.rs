//! What is left of each score after ability: infit, outfit, Yen's Q3 and the check for a second dimension.

use rayon::prelude::*;

use super::sample::{Form, Sample};
use super::statistics::{FAMILY_ERROR, FEWEST_EXAMINEES, Moments, correlation_z, dot, upper_tail};
use super::{Contrast, Dependence, ItemPair};
use crate::score::Score;

/// How far above the mean a Q3 must be to matter.
const MATERIAL_Q3: f64 = 0.2;
/// On a very short test the mean Q3 is far below zero and sound pairs scatter widely around it, so the baseline
/// stops here.
const LOWEST_BASELINE: f64 = -0.05;
const PAIRS_SHOWN: usize = 10;
const CONTRAST_EXAMINEES: usize = 100;
const CONTRAST_ITEMS: usize = 6;
const ITEMS_PER_SIDE: usize = 8;
const POWER_STEPS: usize = 300;

pub(super) struct Residuals<'s> {
    sample: &'s Sample<'s>,
    /// For each set of items that examinees were given.
    blocks: Vec<Block>,
    /// For each item, the blocks that have it and its column in each.
    columns_of_item: Vec<Vec<(u32, u32)>>,
}

/// The residuals of the examinees who had one set of items, an item after another.
struct Block {
    examinees: usize,
    values: Vec<f32>,
    columns: Vec<Column>,
}

#[derive(Default)]
struct Column {
    item: usize,
    moments: Moments,
    variances: f64,
    standardised_squares: f64,
}

impl Block {
    fn new(sample: &Sample<'_>, set: usize, scores: &[Score]) -> Self {
        let scored = |&row: &usize| Some((sample.responses.row(row).scores, scores[row].estimate?.theta));
        let rows: Vec<_> = sample.rows_by_set[set].iter().filter_map(scored).collect();
        let counted = Vec::from_iter(sample.counted(set));
        let mut values = vec![0.0; rows.len() * counted.len()];
        let column = |(values, &(item, place)): (&mut [f32], &(usize, usize))| {
            let mut column = Column { item, ..Column::default() };
            let item = &sample.items[item];
            let Some(curve) = item.usable else { return column };
            for (value, &(scores, theta)) in values.iter_mut().zip(&rows) {
                let expected = item.expect(&curve, theta);
                *value = f32::from(scores[place]) - expected.mean;
                column.moments.add((*value).into());
                column.variances += f64::from(expected.variance);
                column.standardised_squares += f64::from(*value * *value / expected.variance);
            }
            column
        };
        let examinees = rows.len().max(1);
        let chunks = values.par_chunks_mut(examinees).zip(&counted).with_min_len(1 + 4096 / examinees);
        Self { examinees, columns: chunks.map(column).collect(), values }
    }

    fn values(&self, column: usize) -> &[f32] {
        &self.values[column * self.examinees..][..self.examinees]
    }
}

struct Pair {
    items: [usize; 2],
    examinees: usize,
    q3: f64,
}

impl<'s> Residuals<'s> {
    pub fn new(sample: &'s Sample<'s>, scores: &[Score]) -> Self {
        let sets = (0..sample.responses.item_sets()).into_par_iter();
        let blocks: Vec<_> = sets.map(|set| Block::new(sample, set, scores)).collect();
        let mut columns_of_item = vec![Vec::new(); sample.items.len()];
        for (block, number) in blocks.iter().zip(0..) {
            for (column, place) in block.columns.iter().zip(0..) {
                columns_of_item[column.item].push((number, place));
            }
        }
        Self { sample, blocks, columns_of_item }
    }

    fn columns(&self, item: usize) -> impl Iterator<Item = (&Block, usize)> {
        self.columns_of_item[item]
            .iter()
            .map(|&(block, column)| (&self.blocks[block as usize], column as usize))
    }

    /// An item's infit and outfit.
    pub fn mean_squares(&self, item: usize) -> Option<(f64, f64)> {
        let mut total = Column::default();
        for column in self.columns(item).map(|(block, column)| &block.columns[column]) {
            total.moments.merge(&column.moments);
            total.variances += column.variances;
            total.standardised_squares += column.standardised_squares;
        }
        let Moments { count, squares, .. } = total.moments;
        (count > 0.0).then(|| (squares / total.variances, total.standardised_squares / count))
    }

    /// The item's Q3 with each later item, over the examinees who had both.
    fn pairs_from(&self, item: usize) -> Vec<Pair> {
        let mut sums = vec![(Moments::default(), Moments::default(), 0.0); self.sample.items.len() - item];
        for (block, own) in self.columns(item) {
            for (other, column) in block.columns.iter().enumerate().skip(own + 1) {
                let (first, second, products) = &mut sums[column.item - item];
                first.merge(&block.columns[own].moments);
                second.merge(&column.moments);
                *products += dot(block.values(own), block.values(other));
            }
        }
        let pair = |((first, second, products), other): ((Moments, Moments, f64), usize)| {
            let examinees = Some(first.count as usize).filter(|&count| count >= FEWEST_EXAMINEES)?;
            Some(Pair { items: [item, other], examinees, q3: first.correlation(&second, products)? })
        };
        sums.into_iter().zip(item..).filter_map(pair).collect()
    }

    pub fn dependence(&self) -> Dependence {
        let items = (0..self.sample.items.len()).into_par_iter();
        let pairs: Vec<Pair> = items.flat_map_iter(|item| self.pairs_from(item)).collect();
        let mean_q3 = Moments::of(pairs.iter().map(|pair| pair.q3)).mean();
        let mean = mean_q3.unwrap_or(0.0).max(LOWEST_BASELINE);
        // Fisher's z assumes normal residuals. Two very easy items have skewed ones, and one examinee who slips on
        // both can make a large Q3 alone; so the variance of the products themselves has the last word.
        let mut ranked: Vec<_> = (pairs.par_iter())
            .map(|pair| {
                let z = correlation_z(pair.q3, mean, pair.examinees);
                let significant = |z| upper_tail(z) * (pairs.len() as f64) < FAMILY_ERROR;
                (
                    pair.q3 - mean > MATERIAL_Q3 && significant(z) && significant(self.robust_z(pair, mean)),
                    z,
                    pair,
                )
            })
            .collect();
        ranked.sort_by(|x, y| y.0.cmp(&x.0).then(y.1.total_cmp(&x.1)));
        let shown =
            ranked.iter().enumerate().take_while(|(rank, (flagged, ..))| *flagged || *rank < PAIRS_SHOWN);
        let named = |(_, &(flagged, _, pair)): (usize, &(bool, f64, &Pair))| ItemPair {
            items: pair.items.map(|item| self.sample.name(item)),
            examinees: pair.examinees,
            q3: pair.q3,
            flagged,
        };
        Dependence { pairs_checked: pairs.len(), mean_q3, pairs: shown.map(named).collect() }
    }

    /// The t statistic of the mean product of two items' residuals, against the share of it that `null` explains.
    fn robust_z(&self, pair: &Pair, null: f64) -> f64 {
        let (mut products, mut first, mut second) = <(Moments, Moments, Moments)>::default();
        for (block, own) in self.columns(pair.items[0]) {
            let Ok(other) = block.columns.binary_search_by_key(&pair.items[1], |column| column.item) else {
                continue;
            };
            first.merge(&block.columns[own].moments);
            second.merge(&block.columns[other].moments);
            block.values(own).iter().zip(block.values(other)).for_each(|(x, y)| products.add((x * y).into()));
        }
        (pair.q3 - null) * (first.scatter() * second.scatter() / products.scatter()).sqrt()
    }

    pub fn contrast(&self, form: &Form) -> Option<Contrast> {
        let block = &self.blocks[form.set];
        let size = block.columns.len();
        if size < CONTRAST_ITEMS || block.examinees < CONTRAST_EXAMINEES {
            return None;
        }
        let correlation = |x: usize, y: usize| {
            let products = dot(block.values(x), block.values(y));
            block.columns[x].moments.correlation(&block.columns[y].moments, products).unwrap_or(0.0) as f32
        };
        let lower: Vec<Vec<f32>> =
            (0..size).into_par_iter().map(|x| (0..=x).map(|y| correlation(x, y)).collect()).collect();
        let matrix: Vec<Vec<f32>> =
            (0..size).map(|x| (0..size).map(|y| lower[x.max(y)][x.min(y)]).collect()).collect();
        let (eigenvalue, loadings) = largest_eigenpair(&matrix);

        let side = |sign: f32| {
            // An even spread over all items would load each by this much.
            let even = (size as f32).sqrt().recip();
            let mut columns: Vec<_> =
                (0..size).filter(|&column| sign * loadings[column] > 0.5 * even).collect();
            columns.sort_by(|&x, &y| loadings[y].abs().total_cmp(&loadings[x].abs()));
            columns
                .iter()
                .take(ITEMS_PER_SIDE)
                .map(|&column| self.sample.name(block.columns[column].item))
                .collect()
        };
        // Marchenko and Pastur's upper edge; estimating ability takes up one of the items' dimensions.
        let items = size as f64;
        let by_chance = (1.0 + (items / block.examinees as f64).sqrt()).powi(2) * items / (items - 1.0);
        Some(Contrast { eigenvalue, by_chance, sides: [side(1.0), side(-1.0)] })
    }
}

/// Power iteration on a correlation matrix.
fn largest_eigenpair(matrix: &[Vec<f32>]) -> (f64, Vec<f32>) {
    // An irregular start, so that no pattern of items is at right angles to it.
    let mut vector: Vec<f32> = (0..matrix.len()).map(|index| ((index * index + 1) as f32).sin()).collect();
    let mut eigenvalue = 0.0;
    for _ in 0..POWER_STEPS {
        let product: Vec<f32> = matrix.iter().map(|row| dot(row, &vector) as f32).collect();
        eigenvalue = dot(&product, &product).sqrt();
        vector = product.iter().map(|value| value / eigenvalue as f32).collect();
    }
    (eigenvalue, vector)
}
