//! How a comparison splits the responses.

use thetabox_numeric::random::share_of;

use crate::Result;

/// How the responses are split.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Plan {
    /// The folds of the cross-validation; at least 2.
    pub folds: u8,
    /// How many times the items are halved at random. Zero skips the split halves.
    pub halvings: u8,
    /// The most examinees to use. By default 5,000, or more if the average item needs them for 1,000 answers.
    /// From 10,000 on, that default trains only some of the folds and halvings.
    pub sample: Option<usize>,
    /// The seed of the sample, the folds and the halves.
    pub seed: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self { folds: 10, halvings: 10, sample: None, seed: 0 }
    }
}

/// The default sample, unless the items need more.
pub(super) const USUAL_EXAMINEES: usize = 5000;

impl Plan {
    /// How to get `count` values of a measure from this many `examinees`.
    ///
    /// A sparse table needs many examinees to calibrate its items, but not to tell models apart. So the more there are,
    /// the fewer splits are trained.
    pub(super) fn splits(&self, count: u8, examinees: usize) -> Splits {
        let surplus = if self.sample.is_some() { 1 } else { (examinees / USUAL_EXAMINEES).max(1) };
        let trained = ((usize::from(count) / surplus) as u8).max(count.min(1));
        Splits { trained, batches: count.div_ceil(trained.max(1)) }
    }
}

/// The folds or halvings that are trained. Each is measured on every batch of the examinees.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Splits {
    pub trained: u8,
    pub batches: u8,
}

impl Splits {
    /// Each batch's rows, out of all `examinees`.
    pub fn rows(self, examinees: usize) -> impl Iterator<Item = Vec<usize>> {
        let batch_of = move |row: usize| share_of(row as u32, self.batches.into());
        (0..self.batches)
            .map(move |batch| (0..examinees).filter(|&row| batch_of(row) == batch.into()).collect())
    }
}

// Random streams of the seed, far from those that simulations give their examinees.
pub(super) const SAMPLE_STREAM: u64 = 1 << 62;

pub(super) const FOLD_STREAM: u64 = SAMPLE_STREAM + 1;

pub(super) const FIRST_HALVING_STREAM: u64 = SAMPLE_STREAM + 2;

/// Three measures of one candidate on one fold or halving, for each batch.
pub(super) type Trial = Result<Vec<[f64; 3]>>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_examinees_train_fewer_splits_unless_the_sample_is_chosen() {
        let splits = |plan: Plan, count, examinees| {
            let Splits { trained, batches } = plan.splits(count, examinees);
            (trained, batches)
        };
        let by_size =
            [50, 9999, 10_000, 15_000, 30_000, 900_000].map(|size| splits(Plan::default(), 10, size));
        assert_eq!(by_size, [(10, 1), (10, 1), (5, 2), (3, 4), (1, 10), (1, 10)]);
        assert_eq!(splits(Plan::default(), 0, 30_000).0, 0);
        assert_eq!(splits(Plan { sample: Some(30_000), ..Plan::default() }, 10, 30_000), (10, 1));
    }

    #[test]
    fn batches_share_out_each_of_ten_rotating_forms() {
        let batches = Vec::from_iter(Splits { trained: 1, batches: 10 }.rows(10_000));
        assert_eq!(batches.iter().map(Vec::len).sum::<usize>(), 10_000);
        for rows in batches {
            assert!((90..=110).contains(&rows.iter().filter(|&row| row % 10 == 3).count()));
        }
    }
}
