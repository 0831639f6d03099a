//! Changes what a sentence is about or how it is spelled, and keeps its grammar. Users write on other subjects
//! than the corpus does, and a detector that knew only the corpus's would take every new pairing of words for a typo.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use thetabox_numeric::random::Generator;

use super::kana::{Script, as_hiragana};
use super::language::SplitSentence;
use super::line::FOREIGN;
use super::ngrams::Symbol;
use super::words::{Role, Word};

/// The sentence with each word for which `other` gives another spelling changed.
fn respelled((text, words): &SplitSentence, mut other: impl FnMut(&Word) -> Option<Vec<char>>) -> Vec<char> {
    let mut changed = Vec::with_capacity(text.len());
    for word in words {
        changed.extend(other(word).as_deref().unwrap_or(&text[word.characters.clone()]));
    }
    changed
}

/// The sentence with many of its nouns in Latin letters, as in technical writing.
pub(super) fn with_latin(sentence: &SplitSentence, generator: &mut Generator) -> Vec<char> {
    let mut changed =
        respelled(sentence, |word| (word.is_noun() && generator.random_bool(0.4)).then(|| vec![FOREIGN]));
    changed.dedup_by(|one, other| *one == FOREIGN && *other == FOREIGN);
    changed
}

/// The sentence with some of its kanji words in hiragana, as children and learners write them.
pub(super) fn with_hiragana(sentence: &SplitSentence, generator: &mut Generator) -> Vec<char> {
    let is_whole = |word: &Word| {
        let (before, after) = (&sentence.0[..word.characters.start], &sentence.0[word.characters.end..]);
        [before.last(), after.first()]
            .into_iter()
            .flatten()
            .all(|&beside| Script::of(beside) != Script::Kanji)
    };
    respelled(sentence, |word| {
        let is_fit = word.role != Role::Name && Script::Kanji.occurs_in(&sentence.0[word.characters.clone()]);
        let reading = word.reading.filter(|_| is_fit && is_whole(word) && generator.random_bool(0.4))?;
        Some(reading.chars().map(as_hiragana).collect())
    })
}

/// Distinct nouns by class. A rare one is drawn as often as a common one.
pub(super) struct Nouns(BTreeMap<Symbol, Vec<Vec<char>>>);

impl Nouns {
    pub fn new(sentences: &[SplitSentence]) -> Self {
        let mut by_class = BTreeMap::<_, Vec<_>>::new();
        for (text, words) in sentences {
            for word in words.iter().filter(|word| word.role == Role::Noun) {
                let surface = &text[word.characters.clone()];
                if surface.len() > 1 && (word.reading.is_some() || Script::Katakana.fills(surface)) {
                    by_class.entry(word.class).or_default().push(surface.to_vec());
                }
            }
        }
        for nouns in by_class.values_mut() {
            nouns.sort_unstable();
            nouns.dedup();
        }
        Self(by_class)
    }

    /// The sentence with a `share` of its nouns changed for others of their class.
    pub fn shuffled(&self, sentence: &SplitSentence, share: f64, generator: &mut Generator) -> Vec<char> {
        respelled(sentence, |word| {
            let others =
                self.0.get(&word.class).filter(|_| word.is_noun() && generator.random_bool(share))?;
            others.choose(generator).cloned()
        })
    }
}
