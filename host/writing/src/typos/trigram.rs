//! The statistical model of Obata et al. (2019, §3.2): a morpheme is wrong if its unsmoothed probability after
//! the two before it is at or under a threshold.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use thetabox_files::{Progress, Result};

use super::packed::Packed;
use super::{Corpus, Finding, Kind};
use crate::japanese::{Dictionary, Splitter};

/// Past this many distinct trigrams the rarest are forgotten, which keeps training within about 1.5 GiB.
const MOST_TRIGRAMS: usize = 24 << 20;
/// Trigrams are sorted into the counts this many at a time.
const RUN: usize = 8 << 20;
/// A key's low bits are the hash of its last morpheme, and the rest that of the two before.
const WORD_BITS: u32 = 28;
const PROBABILITY_BITS: u32 = 16;
const CERTAIN: u64 = (1 << PROBABILITY_BITS) - 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Trigram {
    pub threshold: f32,
    /// Sorted. Each has a trigram's hash in its high bits, and in its low bits the probability in units of 1/65,535 rounded up.
    entries: Packed<u64>,
}

impl Trigram {
    /// The threshold that did best in the paper's Table 6.
    const THRESHOLD: f32 = 0.0;

    pub fn train(corpus: &Corpus, dictionary: &Dictionary, progress: Progress<'_>) -> Result<Self> {
        let (mut counts, mut run) = (Vec::new(), Vec::new());
        corpus.each_batch(progress, "Counting trigrams", |batch| {
            let keys = batch.par_iter().map_init(
                || dictionary.splitter(),
                |splitter, sentence| {
                    let mut history = History::default();
                    splitter.split(sentence).map(|word| history.push(word.surface())).collect::<Vec<_>>()
                },
            );
            run.par_extend(keys.flatten_iter());
            if run.len() >= RUN {
                add_run(&mut counts, &mut run, MOST_TRIGRAMS);
            }
            Ok(())
        })?;
        add_run(&mut counts, &mut run, MOST_TRIGRAMS);

        let mut entries = Vec::with_capacity(counts.len());
        for followers in counts.chunk_by(|one, other| one.0 >> WORD_BITS == other.0 >> WORD_BITS) {
            let total: u64 = followers.iter().map(|&(_, count)| count).sum();
            entries.extend(
                followers
                    .iter()
                    .map(|&(key, count)| mixed(key) & !CERTAIN | (count * CERTAIN).div_ceil(total)),
            );
        }
        entries.par_sort_unstable();
        Ok(Self { threshold: Self::THRESHOLD, entries: Packed(entries) })
    }

    pub fn check(&self, sentence: &str, splitter: &mut Splitter<'_>) -> Vec<Finding> {
        let (mut history, limit) = (History::default(), (self.threshold * CERTAIN as f32).ceil() as u64);
        let unlikely = splitter.split(sentence).filter_map(|word| {
            let probability = self.probability(history.push(word.surface()));
            let score = 1.0 - probability as f32 / CERTAIN as f32;
            (probability <= limit).then(|| Finding {
                characters: word.characters(),
                kind: Kind::UnlikelyWord,
                suggestion: None,
                score,
            })
        });
        unlikely.collect()
    }

    fn probability(&self, key: u64) -> u64 {
        let found = self
            .entries
            .binary_search_by_key(&(mixed(key) >> PROBABILITY_BITS), |entry| entry >> PROBABILITY_BITS);
        found.map_or(0, |position| self.entries[position] & CERTAIN)
    }
}

/// Empties `run` into the sorted `counts`, and keeps at most `most` of them.
fn add_run(counts: &mut Vec<(u64, u64)>, run: &mut Vec<u64>, most: usize) {
    run.par_sort_unstable();
    counts.extend(run.chunk_by(u64::eq).map(|same| (same[0], same.len() as u64)));
    run.clear();
    // The stable sort finds the two sorted halves, and only merges them.
    counts.sort_by_key(|&(key, _)| key);
    counts.dedup_by(|later, first| {
        first.1 += if later.0 == first.0 { later.1 } else { 0 };
        later.0 == first.0
    });
    let mut rarest = 1;
    while counts.len() > most {
        counts.retain(|&(_, count)| count > rarest);
        rarest += 1;
    }
}

/// The hashes of the last two morphemes. Zero is the paper's #, which stands before a sentence.
#[derive(Default)]
struct History([u64; 2]);

impl History {
    /// The key of the trigram that ends in `word`.
    fn push(&mut self, word: &str) -> u64 {
        // FNV-1a: files depend on this hash, so it cannot be one that changes between releases.
        let word = mixed(word.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        }));
        let [first, second] = self.0;
        self.0 = [second, word];
        mixed(mixed(first) ^ second) << WORD_BITS | word >> (u64::BITS - WORD_BITS)
    }
}

/// SplitMix64's finaliser.
fn mixed(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_are_the_counts_of_equation_1() {
        let dictionary = Dictionary::for_tests();
        let corpus = Corpus::from_text("猫が走る。猫が走る。猫が走る。猫が眠る。犬が歩く。");
        let mut model = Trigram::train(&corpus, dictionary, Progress::Hidden).unwrap();
        let mut flagged = |threshold, sentence| {
            model.threshold = threshold;
            let findings = model.check(sentence, &mut dictionary.splitter());
            findings.iter().map(|finding| finding.found(sentence)).collect::<String>()
        };
        assert_eq!(flagged(0.0, "猫が眠る。"), "");
        assert_eq!(flagged(0.0, "猫が歩く。"), "歩く");
        // 眠る follows 猫が once in four times, and 猫 starts four sentences in five.
        assert_eq!(flagged(0.24, "猫が眠る。"), "");
        assert_eq!(flagged(0.25, "猫が眠る。"), "眠る");
        assert_eq!(flagged(0.81, "猫が眠る。"), "猫眠る");
    }

    #[test]
    fn the_rarest_go_when_memory_is_full() {
        let mut counts = Vec::new();
        add_run(&mut counts, &mut vec![5, 3, 5, 9], 3);
        assert_eq!(counts, [(3, 1), (5, 2), (9, 1)]);
        add_run(&mut counts, &mut vec![9, 1], 3);
        assert_eq!(counts, [(5, 2), (9, 2)]);
    }
}
