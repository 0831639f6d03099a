//! The corpus as numbered morphemes.

use std::cmp::Reverse;

use foldhash::HashMap;
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use thetabox_files::Progress;
use thetabox_numeric::random::generator;

use crate::japanese::Dictionary;
use crate::typos::{Corpus, Options};
use crate::{Error, Result};

pub(super) type WordId = u16;

/// Any morpheme outside the vocabulary and, as an input, the place before a sentence. Its vector is zero.
pub(super) const UNKNOWN: WordId = 0;
/// Stands between sentences.
const BREAK: WordId = WordId::MAX;
const MOST_WORDS: usize = 50_000;
/// While counting, the rarest morphemes are forgotten when there are more than this.
const MOST_COUNTED: usize = 2_000_000;

/// In alphabetical order, from the empty word that stands for [`UNKNOWN`].
#[derive(Serialize, Deserialize)]
pub(super) struct Vocabulary(Vec<String>);

impl Vocabulary {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn id(&self, word: &str) -> WordId {
        self.0
            .binary_search_by(|known| known.as_str().cmp(word))
            .map_or(UNKNOWN, |position| position as WordId)
    }
}

pub(super) struct Text {
    pub vocabulary: Vocabulary,
    /// How often each word is in the sentences that were kept.
    pub counts: Vec<u64>,
    /// Each sentence after two [`BREAK`]s.
    ids: Vec<WordId>,
}

impl Text {
    /// Of a corpus with more than `options.morphemes`, keeps sentences at random.
    pub fn read(
        corpus: &Corpus,
        dictionary: &Dictionary,
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let (vocabulary, total) = commonest_words(corpus, dictionary, progress)?;
        let share = (f64::from(options.morphemes) / total as f64).min(1.0);
        let (mut ids, mut random) = (Vec::new(), generator(options.seed, 0));
        corpus.each_batch(progress, "Reading morphemes", |mut batch| {
            batch.retain(|_| random.random_bool(share));
            let sentences = batch.par_iter().map_init(
                || dictionary.splitter(),
                |splitter, sentence| {
                    let words = splitter.split(sentence).map(|word| vocabulary.id(word.surface()));
                    [BREAK; 2].into_iter().chain(words).collect::<Vec<_>>()
                },
            );
            ids.par_extend(sentences.flatten_iter());
            Ok(())
        })?;
        let mut counts = vec![0; vocabulary.len()];
        ids.iter().filter(|&&id| id != BREAK).for_each(|&id| counts[usize::from(id)] += 1);
        if counts[1..].iter().all(|&count| count == 0) {
            return Err(Error::CorpusTooSmall);
        }
        Ok(Self { vocabulary, counts, ids })
    }

    pub fn sentences(&self) -> impl Iterator<Item = &[WordId]> {
        self.ids.split(|&id| id == BREAK).filter(|sentence| !sentence.is_empty())
    }

    /// Each morpheme after the two before it.
    pub fn trigrams(&self) -> Vec<[WordId; 3]> {
        let within = self.ids.array_windows().filter(|[_, _, last]| *last != BREAK);
        within.map(|trigram| trigram.map(|id| if id == BREAK { UNKNOWN } else { id })).collect()
    }
}

/// Also returns the number of morphemes in the corpus. Words seen once stay unknown, so that `UNKNOWN` is trained.
fn commonest_words(
    corpus: &Corpus,
    dictionary: &Dictionary,
    progress: Progress<'_>,
) -> Result<(Vocabulary, u64)> {
    let (mut counts, mut total) = (HashMap::<String, u64>::default(), 0);
    corpus.each_batch(progress, "Counting morphemes", |batch| {
        let words = batch.par_iter().map_init(
            || dictionary.splitter(),
            |splitter, sentence| {
                splitter.split(sentence).map(|word| word.surface().to_owned()).collect::<Vec<_>>()
            },
        );
        for word in words.collect::<Vec<_>>().into_iter().flatten() {
            *counts.entry(word).or_default() += 1;
            total += 1;
        }
        let mut rarest = 1;
        while counts.len() > MOST_COUNTED {
            counts.retain(|_, count| *count > rarest);
            rarest += 1;
        }
        Ok(())
    })?;
    let mut ranked: Vec<_> = counts
        .into_iter()
        .filter(|&(_, count)| count > 1)
        .map(|(word, count)| (Reverse(count), word))
        .collect();
    ranked.sort_unstable();
    let mut words: Vec<_> =
        ranked.into_iter().take(MOST_WORDS).map(|(_, word)| word).chain([String::new()]).collect();
    words.sort_unstable();
    Ok((Vocabulary(words), total))
}
