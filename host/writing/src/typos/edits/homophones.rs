//! The words of a corpus by their readings: what an input method offers for the same keys.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::kana::Script;
use super::ngrams::Symbol;
use super::words::{Role, Word, hash};

/// Spellings kept for each reading.
const MOST_SPELLINGS: usize = 6;

/// The count of each spelling of each reading. The dictionary bounds their number.
#[derive(Clone, Default)]
pub(in crate::typos) struct SpellingCounts(HashMap<(Symbol, Symbol), (Vec<char>, u32)>);

/// Spellings and their counts by reading, commonest first.
#[derive(Serialize, Deserialize)]
pub(in crate::typos) struct Homophones(BTreeMap<Symbol, Vec<(Vec<char>, u32)>>);

/// The key of a word that is written with kanji and is not a name.
fn reading_key(word: &Word, text: &[char]) -> Option<Symbol> {
    let surface = &text[word.characters.clone()];
    let eligible =
        word.role != Role::Name && Script::Kanji.occurs_in(surface) && !Script::Other.occurs_in(surface);
    word.reading.filter(|_| eligible).map(|reading| hash(reading.chars()))
}

impl SpellingCounts {
    pub fn add(&mut self, text: &[char], words: &[Word]) {
        for word in words {
            let Some(reading_key) = reading_key(word, text) else { continue };
            let surface = &text[word.characters.clone()];
            let entry = self.0.entry((reading_key, hash(surface.iter().copied())));
            let (_, count) = entry.or_insert_with(|| (surface.to_vec(), 0));
            *count = count.saturating_add(1);
        }
    }

    pub fn finish(&self) -> Homophones {
        let mut by_sound = BTreeMap::<_, Vec<_>>::new();
        for (&(reading_key, _), spelling) in self.0.iter().filter(|(_, (_, count))| *count > 1) {
            by_sound.entry(reading_key).or_default().push(spelling.clone());
        }
        for spellings in by_sound.values_mut() {
            spellings.sort_by(|one, other| other.1.cmp(&one.1).then_with(|| one.0.cmp(&other.0)));
            spellings.truncate(MOST_SPELLINGS);
        }
        Homophones(by_sound)
    }
}

impl Homophones {
    /// The words that sound like `word` and have other kanji, with their counts. 行う is no rival of 行なう, nor is
    /// 子ども of 子供.
    pub fn rivals(&self, word: &Word, text: &[char]) -> impl Iterator<Item = (&[char], u32)> {
        let surface = &text[word.characters.clone()];
        let has_own_kanji = |one: &[char], other: &[char]| {
            one.iter().any(|character| Script::of(*character) == Script::Kanji && !other.contains(character))
        };
        let spellings =
            reading_key(word, text).and_then(|reading_key| self.0.get(&reading_key)).into_iter().flatten();
        spellings
            .filter(move |(rival, _)| has_own_kanji(rival, surface) && has_own_kanji(surface, rival))
            .map(|(rival, count)| (&rival[..], *count))
    }
}
