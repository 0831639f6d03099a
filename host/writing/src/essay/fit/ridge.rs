//! Ridge regression with far more columns than essays, solved in the dual.
//!
//! That also gives each essay's output as if it had been held out, for no more fits. The cost is cubic, so a large set
//! is dealt into shards whose weights are averaged (Zhang, Duchi and Wainwright, 2015).

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::{Mat, Par};
use indexmap::IndexMap;
use rayon::prelude::*;
use thetabox_files::{Progress, Result};

use super::Row;
use super::gram::gram;
use crate::essay::targets::{Column, scored};
use crate::math::add_scaled;

/// The most essays that are solved together, in about 450 MB.
pub(crate) const SHARD: usize = 4000;
/// The penalties to try, in turn. The first suits markers who agree as people usually do.
const PENALTIES: [f32; 3] = [1.0, 0.3, 0.1];
/// A lighter penalty is chosen only if it cuts the held-out error to this share of the heavier one's.
const CLEAR_GAIN: f32 = 0.99;

pub(crate) struct Problem<'p> {
    /// Makes the rows of some essays. Those of a large set would not fit in memory together.
    pub rows: &'p (dyn Fn(&[usize]) -> Vec<Row> + Sync),
    pub dense: usize,
    pub sparse: usize,
    /// How many of the first sparse columns are common.
    pub common: usize,
    pub shard: usize,
}

pub(crate) struct Fit {
    /// Each column's weights for all traits, side by side.
    pub weights: Vec<f32>,
    /// Each essay's outputs from a fit without its own scores.
    pub held_out: Vec<Vec<f32>>,
}

impl Problem<'_> {
    pub fn fit(&self, targets: &[&Column], progress: Progress<'_>) -> Result<Fit> {
        let (traits, everyone) = (targets.len(), Vec::from_iter(0..targets[0].len()));
        // Traits that were scored on the same essays share a factorisation.
        let mut patterns = IndexMap::<Vec<usize>, Vec<usize>>::new();
        for (position, target) in targets.iter().enumerate() {
            patterns.entry(scored(target).map(|pair| pair.0).collect()).or_default().push(position);
        }
        let task = progress.task("Training", Some(patterns.keys().map(|essays| essays.len() as u64).sum()));
        let whole = (everyone.len() <= self.shard).then(|| self.block(&everyone));
        let mut weights = vec![0.0; (self.dense + self.sparse) * traits];
        let mut held_out = vec![vec![0.0; traits]; everyone.len()];
        for (essays, positions) in &patterns {
            let shards = essays.len().div_ceil(self.shard);
            for shard in 0..shards {
                let essays: Vec<usize> = essays[shard..].iter().step_by(shards).copied().collect();
                let own = whole.is_none().then(|| self.block(&essays));
                let (block, members) = match (&own, &whole) {
                    (Some(own), _) => (own, &everyone[..essays.len()]),
                    (_, whole) => (whole.as_ref().expect("there is one block or the other"), &essays[..]),
                };
                let score =
                    |at: usize, column: usize| targets[positions[column]][essays[at]].unwrap_or_default();
                let dual =
                    block.solve_best(members, &Mat::from_fn(essays.len(), positions.len(), score), shards);
                for (at, (&member, &essay)) in members.iter().zip(&essays).enumerate() {
                    let mut steps = vec![0.0; traits];
                    for (column, &position) in positions.iter().enumerate() {
                        steps[position] = dual.coefficients[(at, column)] / shards as f32;
                        held_out[essay][position] = -steps[position] * (dual.variances[at] - dual.penalty);
                    }
                    for (column, value) in block.rows[member].entries() {
                        add_scaled(&mut weights[column * traits..][..traits], value, &steps);
                    }
                }
                task.advance(essays.len() as u64)?;
            }
        }
        // So far `held_out` has only the correction for leaving each essay out. The full fit's output is added here.
        for (essays, held_out) in everyone.chunks(self.shard).zip(held_out.chunks_mut(self.shard)) {
            let own = if whole.is_none() { (self.rows)(essays) } else { Vec::new() };
            let rows = whole.as_ref().map_or(&own, |whole| &whole.rows);
            held_out
                .par_iter_mut()
                .zip(rows)
                .for_each(|(sums, row)| add_scaled(sums, 1.0, &row.times(&weights, traits)));
        }
        Ok(Fit { weights, held_out })
    }

    fn block(&self, essays: &[usize]) -> Block {
        let rows = (self.rows)(essays);
        Block { products: gram(&rows, self.common, self.sparse), rows }
    }
}

struct Block {
    rows: Vec<Row>,
    products: Vec<f32>,
}

struct Dual {
    penalty: f32,
    coefficients: Mat<f32>,
    /// One over the inverse's diagonal. Times an essay's coefficient, it is the error with that essay held out.
    variances: Vec<f32>,
}

impl Dual {
    fn held_out_error(&self) -> f32 {
        let rows = self.coefficients.row_iter().zip(&self.variances);
        rows.map(|(row, variance)| {
            row.iter().map(|coefficient| (coefficient * variance).powi(2)).sum::<f32>()
        })
        .sum()
    }
}

impl Block {
    fn solve_best(&self, members: &[usize], targets: &Mat<f32>, shards: usize) -> Dual {
        let solve = |penalty| self.solve(members, targets, penalty);
        if shards > 1 {
            // Averaging takes out noise too, so each shard needs less of a penalty.
            return solve(PENALTIES[0] / shards as f32);
        }
        let is_better =
            |lighter: &Dual, dual: &Dual| lighter.held_out_error() < CLEAR_GAIN * dual.held_out_error();
        let (usual, lighter) = rayon::join(|| solve(PENALTIES[0]), || solve(PENALTIES[1]));
        if !is_better(&lighter, &usual) {
            return usual;
        }
        Some(solve(PENALTIES[2])).filter(|lightest| is_better(lightest, &lighter)).unwrap_or(lighter)
    }

    /// `members` are rows of the block, rising.
    fn solve(&self, members: &[usize], targets: &Mat<f32>, penalty: f32) -> Dual {
        let size = members.len();
        let (mut factor, mut inverse) = (Mat::zeros(size, size), Mat::zeros(size, size));
        for (at, &member) in members.iter().enumerate() {
            let (products, column) =
                (&self.products[member * self.rows.len()..], factor.col_as_slice_mut(at));
            column[at..].iter_mut().zip(&members[at..]).for_each(|(cell, &other)| *cell = products[other]);
            column[at] += penalty;
        }
        let mut scratch =
            MemBuffer::new(cholesky_in_place_scratch::<f32>(size, Par::Seq, Default::default()));
        cholesky_in_place(
            factor.as_mut(),
            Default::default(),
            Par::Seq,
            MemStack::new(&mut scratch),
            Default::default(),
        )
        .expect("bounded inputs and a penalty make the matrix positive definite");
        invert_lower_triangular(inverse.as_mut(), factor.as_ref(), Par::Seq);
        let variances =
            (0..size).map(|at| inverse.col(at).subrows(at, size - at).squared_norm_l2().recip()).collect();
        Dual { penalty, coefficients: inverse.transpose() * (&inverse * targets), variances }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use thetabox_numeric::random::{generator, normal};

    use super::super::least_squares;
    use super::*;
    use crate::math::dot;

    const WIDTH: usize = 12;

    /// Noisy enough for the first penalty to win. The second trait lacks every third score.
    fn example(essays: usize) -> (Vec<Vec<f32>>, [Column; 2]) {
        let generator = &mut generator(1, 0);
        let mut cell =
            |column| if column < 2 || generator.random_bool(0.4) { normal(generator, 0.0, 0.3) } else { 0.0 };
        let rows: Vec<Vec<f32>> = (0..essays).map(|_| (0..WIDTH).map(&mut cell).collect()).collect();
        let mut score = |at: usize| normal(generator, rows[at][0] - rows[at][9], 1.0);
        let first = (0..essays).map(|at| Some(score(at))).collect();
        let second = (0..essays).map(|at| (at % 3 > 0).then(|| score(at))).collect();
        (rows, [first, second])
    }

    fn fit(rows: &[Vec<f32>], targets: &[Column; 2], shard: usize) -> Fit {
        let row = |&at: &usize| Row {
            dense: rows[at][..2].to_vec(),
            sparse: (0..).zip(rows[at][2..].iter().copied()).filter(|entry| entry.1 != 0.0).collect(),
        };
        let rows = &|essays: &[usize]| essays.iter().map(row).collect();
        Problem { rows, dense: 2, sparse: WIDTH - 2, common: 4, shard }
            .fit(&targets.each_ref(), Progress::Hidden)
            .unwrap()
    }

    #[test]
    fn held_out_outputs_match_refitting_without_each_essay() {
        let (rows, targets) = example(250);
        let fit = fit(&rows, &targets, SHARD);
        for (essay, position) in (0..250).step_by(31).flat_map(|essay| [(essay, 0), (essay, 1)]) {
            let others = scored(&targets[position]).filter(|pair| pair.0 != essay);
            let (inputs, scores): (Vec<&[f32]>, Vec<f32>) =
                others.map(|(at, score)| (&rows[at][..], score)).unzip();
            let expected = dot(&least_squares::solve(&inputs, &scores, 1.0), &rows[essay]);
            assert!((fit.held_out[essay][position] - expected).abs() < 1e-4, "essay {essay}");
        }
    }

    #[test]
    fn shards_come_close_and_hold_out_too() {
        let (rows, mut targets) = example(900);
        let (whole, sharded) = (fit(&rows, &targets, SHARD), fit(&rows, &targets, 300));
        let gaps = whole
            .held_out
            .iter()
            .zip(&sharded.held_out)
            .map(|(whole, sharded)| (whole[0] - sharded[0]).abs());
        assert!(gaps.sum::<f32>() / 900.0 < 0.03);
        targets[0][5] = Some(50.0);
        assert!((fit(&rows, &targets, 300).held_out[5][0] - sharded.held_out[5][0]).abs() < 1e-3);
    }
}
