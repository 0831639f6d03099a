//! All that is learned of sound text.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::counts::Counts;
use super::gaps::Gaps;
use super::homophones::{Homophones, SpellingCounts};
use super::loanwords::{LoanwordSet, Loanwords};
use super::ngrams::{Ngrams, Symbol};
use super::views::View;
use super::words::Word;

const LETTER_ORDER: usize = 5;
/// The alphabet's size for an unseen character: about as many as JIS has.
const LETTERS: f32 = 7000.0;

/// A sentence and its words.
pub(super) type SplitSentence<'d> = (Vec<char>, Vec<Word<'d>>);

#[derive(Serialize, Deserialize)]
pub(super) struct Language {
    pub letters: Ngrams,
    /// One for each of [`View::ALL`].
    pub views: Vec<Ngrams>,
    pub gaps: Gaps,
    pub homophones: Homophones,
    pub loanwords: Loanwords,
}

#[derive(Clone)]
pub(super) struct LanguageCounts {
    letters: Counts,
    /// Bigrams of letters, since a Kneser-Ney model of higher order keeps no plain counts of them.
    pairs: Counts,
    views: [Counts; View::ALL.len()],
    spellings: SpellingCounts,
    loanwords: LoanwordSet,
    characters: usize,
}

impl Language {
    pub fn is_consistent(&self) -> bool {
        self.views.len() == View::ALL.len()
    }
}

pub(super) fn letters(text: &[char]) -> Vec<Symbol> {
    text.iter().map(|&character| character.into()).collect()
}

impl LanguageCounts {
    pub fn new() -> Self {
        let views = View::ALL.map(|view| Counts::new(view.order()));
        Self {
            letters: Counts::new(LETTER_ORDER),
            views,
            spellings: SpellingCounts::default(),
            loanwords: LoanwordSet::default(),
            pairs: Counts::new(2),
            characters: 0,
        }
    }

    pub fn characters(&self) -> usize {
        self.characters
    }

    /// A copy that has also counted `sentences`.
    pub fn with(&self, sentences: &[SplitSentence]) -> Self {
        let mut copy = self.clone();
        copy.add(sentences);
        copy
    }

    /// Each table is filled by one thread in the sentences' order, so the number of threads cannot matter.
    pub fn add(&mut self, sentences: &[SplitSentence]) {
        self.characters += sentences.iter().map(|(text, _)| text.len()).sum::<usize>();
        rayon::scope(|scope| {
            for counts in [&mut self.letters, &mut self.pairs] {
                scope.spawn(|_| sentences.iter().for_each(|(text, _)| counts.add(&letters(text))));
            }
            scope.spawn(|_| sentences.iter().for_each(|(text, words)| self.spellings.add(text, words)));
            scope.spawn(|_| sentences.iter().for_each(|(text, words)| self.loanwords.add(text, words)));
            for (counts, view) in self.views.iter_mut().zip(View::ALL) {
                scope.spawn(move |_| {
                    sentences.iter().for_each(|(_, words)| counts.add(&view.symbols(words.iter())));
                });
            }
        });
    }

    pub fn finish(&self) -> Language {
        let ((gaps, letters), views) = rayon::join(
            || (Gaps::new(&self.pairs.finish(LETTERS)), self.letters.finish(LETTERS)),
            || {
                self.views
                    .par_iter()
                    .zip(View::ALL)
                    .map(|(counts, view)| counts.finish(view.alphabet()))
                    .collect()
            },
        );
        Language {
            letters,
            views,
            gaps,
            homophones: self.spellings.finish(),
            loanwords: self.loanwords.finish(),
        }
    }
}
