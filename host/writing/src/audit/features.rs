//! Which words and phrases each answer has.

use foldhash::HashMap;

use super::words::NOT;

/// How many words after a negation it is taken to cover.
const NEGATION_REACH: usize = 3;
/// How far apart two words may be and still count as an ordered pair.
const PAIR_REACH: usize = 8;

/// A sparse matrix of zeros and ones, with a row for each answer.
pub(super) struct Features {
    starts: Vec<usize>,
    columns: Vec<u32>,
    /// How many answers have each feature.
    pub uses: Vec<u32>,
}

impl Features {
    /// `list` gives each answer's features, as any numbers that tell them apart.
    fn new<T>(answers: &[T], list: impl Fn(&T, &mut Vec<u64>)) -> Self {
        let mut features = Self { starts: vec![0], columns: Vec::new(), uses: Vec::new() };
        let (mut known, mut keys) = (HashMap::<u64, (u32, u32)>::default(), Vec::new());
        for (answer, row) in answers.iter().zip(1..) {
            list(answer, &mut keys);
            for key in keys.drain(..) {
                let (column, last_row) = known.entry(key).or_insert_with(|| {
                    features.uses.push(0);
                    (features.uses.len() as u32 - 1, 0)
                });
                if std::mem::replace(last_row, row) != row {
                    features.columns.push(*column);
                    features.uses[*column as usize] += 1;
                }
            }
            features.starts.push(features.columns.len());
        }
        features
    }

    pub fn words(answers: &[&[u32]]) -> Self {
        Self::new(answers, |terms, keys| keys.extend(terms.iter().map(|&term| u64::from(term))))
    }

    /// Words, where one that follows a negation differs from one that does not.
    pub fn negated_words(answers: &[&[u32]]) -> Self {
        Self::new(answers, |terms, keys| {
            for (index, &term) in terms.iter().enumerate() {
                let negated =
                    term != NOT && terms[index.saturating_sub(NEGATION_REACH)..index].contains(&NOT);
                keys.push(pair(term, negated.into()));
            }
        })
    }

    /// Pairs of neighbouring words. The answer's start and end count as words.
    pub fn phrases(answers: &[&[u32]]) -> Self {
        Self::new(answers, |terms, keys| {
            let (terms, edge) = (terms.iter().copied(), [u32::MAX]);
            keys.extend(
                edge.into_iter().chain(terms.clone()).zip(terms.chain(edge)).map(|(a, b)| pair(a, b)),
            );
        })
    }

    /// Nearby words in their order, which tells *A heats B* from *B heats A*.
    pub fn pairs(answers: &[&[u32]]) -> Self {
        Self::new(answers, |terms, keys| {
            for (index, &first) in terms.iter().enumerate() {
                keys.extend(terms[index + 1..].iter().take(PAIR_REACH).map(|&second| pair(first, second)));
            }
        })
    }

    /// Runs of two to four characters of [plain](super::words::plain) answers.
    pub fn letters(answers: &[&str]) -> Self {
        Self::new(answers, |answer, keys| {
            let is_spaced = answer.is_ascii();
            let letters = answer.chars().filter(|&letter| is_spaced || letter != ' ');
            let mut last_four = u64::from(b' ');
            for letter in letters.chain([' ']) {
                last_four = last_four << 16 | u64::from(letter as u16);
                keys.extend([last_four & 0xffff_ffff, last_four & 0xffff_ffff_ffff, last_four]);
            }
        })
    }

    /// The features of all `parts` that at least two answers have.
    pub fn shared(parts: &[&Self]) -> Self {
        let rows: Vec<_> = (0..parts[0].len()).collect();
        Self::new(&rows, |&row, keys| {
            for (part, number) in parts.iter().zip(0..) {
                let shared = part.row(row).filter(|&column| part.uses[column] > 1);
                keys.extend(shared.map(|column| pair(number, column as u32)));
            }
        })
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn width(&self) -> usize {
        self.uses.len()
    }

    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = usize> + Clone + use<'_> {
        self.columns[self.starts[row]..self.starts[row + 1]].iter().map(|&column| column as usize)
    }

    /// Each feature's inverse document frequency.
    pub fn rarities(&self) -> Vec<f32> {
        self.uses.iter().map(|&uses| ((1 + self.len()) as f32 / uses as f32).ln()).collect()
    }

    /// For each feature, the sum of `values` over the answers that have it.
    pub fn totals(&self, values: &[f32]) -> Vec<f32> {
        let mut totals = vec![0.0; self.width()];
        for (row, value) in values.iter().enumerate() {
            self.row(row).for_each(|column| totals[column] += value);
        }
        totals
    }

    /// Gives `visit` each row in turn, with the weight of what it shares with every row up to itself.
    pub fn overlaps(&self, weight: impl Fn(usize) -> f32, mut visit: impl FnMut(usize, &[f32])) {
        // A feature that many answers have is quicker to add as a whole column than answer by answer.
        let is_common = |column: usize| self.uses[column] as usize * 8 > self.len();
        let mut holders = vec![Vec::<u32>::new(); self.width()];
        let mut dense = vec![Vec::<f32>::new(); self.width()];
        let mut shared = Vec::new();
        for row in 0..self.len() {
            shared.clear();
            shared.resize(row + 1, 0.0);
            for column in self.row(row) {
                let weight = weight(column);
                if is_common(column) {
                    dense[column].resize(row, 0.0);
                    dense[column].push(weight);
                    shared.iter_mut().zip(&dense[column]).for_each(|(sum, weight)| *sum += weight);
                } else if self.uses[column] == 1 {
                    shared[row] += weight;
                } else {
                    holders[column].push(row as u32);
                    holders[column].iter().for_each(|&other| shared[other as usize] += weight);
                }
            }
            visit(row, &shared);
        }
    }

    /// The weight of what every row shares with `row`.
    pub fn overlap_with(&self, row: usize, weights: &[f32]) -> Vec<f32> {
        let mut own = vec![0.0; self.width()];
        self.row(row).for_each(|column| own[column] = weights[column]);
        (0..self.len()).map(|other| self.row(other).map(|column| own[column]).sum()).collect()
    }
}

fn pair(first: u32, second: u32) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn overlaps_are_the_sizes_of_intersections(
            answers in prop::collection::vec(prop::collection::vec(0..60u32, 0..12), 1..50),
        ) {
            let sets: Vec<HashSet<_>> = answers.iter().map(|terms| terms.iter().collect()).collect();
            let features = Features::words(&answers.iter().map(Vec::as_slice).collect::<Vec<_>>());
            features.overlaps(|_| 1.0, |row, shared| {
                let sizes = sets[..=row].iter().map(|other| other.intersection(&sets[row]).count() as f32);
                assert_eq!(shared, sizes.collect::<Vec<_>>());
            });
        }
    }
}
