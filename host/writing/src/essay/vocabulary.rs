//! The n-grams that the training essays share, as hashes, and how many essays have each.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::frequencies::DocumentFrequencies;
use super::text::{Document, Language, Token, mix};

/// An n-gram is kept if one essay in this many has it, which bounds a model's size.
const ESSAYS_PER_USE: usize = 2500;

/// A kind of n-gram.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    /// Two to four characters of English, or one to three of Japanese.
    Characters,
    /// One or two words.
    Words,
    /// One to three [shapes](Token::shape).
    Shapes,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Characters, Self::Words, Self::Shapes];

    /// The key of a run of tokens.
    #[inline]
    pub fn key(self, tokens: &[Token]) -> u32 {
        let part = |token: &Token| if self == Self::Shapes { token.shape.into() } else { token.word };
        tokens.iter().fold(self as u32, |key, token| mix(key, part(token)))
    }

    /// The key of one word, by its hash.
    pub fn word_key(word: u32) -> u32 {
        mix(Self::Words as u32, word)
    }

    /// The key of every n-gram of this kind in an essay, as often as it occurs.
    #[inline]
    fn each(self, essay: &Document, language: Language, mut visit: impl FnMut(u32)) {
        if self == Self::Characters {
            let mut ending = [0; 4];
            let shortest = usize::from(language == Language::English);
            for character in essay.text.chars() {
                ending = [0, ending[0], ending[1], ending[2]].map(|start| mix(start, character.into()));
                ending[shortest..shortest + 3].iter().copied().for_each(&mut visit);
            }
        } else {
            for length in 1..=if self == Self::Words { 2 } else { 3 } {
                essay.tokens.windows(length).for_each(|run| visit(self.key(run)));
            }
        }
    }
}

/// The n-grams of a model. None that only one essay has is kept.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(super) struct Vocabulary {
    stored: Stored,
    columns: HashMap<u32, u32>,
    /// The inverse document frequency of each column.
    rarity: Vec<f32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Stored {
    language: Language,
    /// A hash of each different essay that was counted, rising.
    essays: Vec<u32>,
    /// Each key and the essays that have it, the commonest first.
    entries: Vec<(u32, u32)>,
}

impl From<Stored> for Vocabulary {
    fn from(stored: Stored) -> Self {
        let columns = stored.entries.iter().zip(0..).map(|(entry, column)| (entry.0, column)).collect();
        let rarity = |&(_, count): &(u32, u32)| (stored.essays.len() as f32 / count as f32).ln() + 1.0;
        Self { columns, rarity: stored.entries.iter().map(rarity).collect(), stored }
    }
}

impl From<Vocabulary> for Stored {
    fn from(vocabulary: Vocabulary) -> Self {
        vocabulary.stored
    }
}

impl Vocabulary {
    pub fn count(essays: &[&Document], families: &[Family], language: Language) -> Self {
        let mut seen = HashSet::default();
        let essays: Vec<_> = essays.iter().filter(|essay| seen.insert(&essay.text)).collect();
        let least = least_count(essays.len());
        let of_family = |family: &Family| {
            let mut frequencies = DocumentFrequencies::default();
            for essay in &essays {
                frequencies.next_essay();
                family.each(essay, language, |key| frequencies.add(key));
            }
            frequencies.at_least(least)
        };
        let mut entries: Vec<_> = families.par_iter().flat_map_iter(of_family).collect();
        entries.par_sort_unstable_by_key(|&(key, count)| (Reverse(count), key));
        let mut essays: Vec<u32> = essays.iter().map(|essay| essay.hash).collect();
        essays.sort_unstable();
        Stored { language, essays, entries }.into()
    }

    pub fn language(&self) -> Language {
        self.stored.language
    }

    pub fn len(&self) -> usize {
        self.rarity.len()
    }

    /// How many of the first columns occur in at least `share` of the essays.
    pub fn commoner_than(&self, share: f32) -> usize {
        self.stored.entries.partition_point(|entry| entry.1 as f32 >= share * self.stored.essays.len() as f32)
    }

    pub fn column(&self, key: u32) -> Option<usize> {
        self.columns.get(&key).map(|&column| column as usize)
    }

    /// The counts as an essay sees them. One that was itself counted must not find its own words familiar.
    pub fn others(&self, essay: &Document) -> OtherEssays<'_> {
        let (essays, is_counted) =
            (self.stored.essays.len(), self.stored.essays.binary_search(&essay.hash).is_ok());
        OtherEssays {
            vocabulary: self,
            own: is_counted.into(),
            least: least_count(essays),
            essays: essays as f32,
        }
    }

    /// Appends an essay's n-grams as columns and TF-IDF values, whose squares sum to `weight`. `counts` has a zero
    /// for each column, before and after.
    pub fn weigh(
        &self,
        essay: &Document,
        family: Family,
        weight: f32,
        counts: &mut [u32],
        row: &mut Vec<(u32, f32)>,
    ) {
        let start = row.len();
        family.each(essay, self.language(), |key| {
            if let Some(&column) = self.columns.get(&key) {
                if counts[column as usize] == 0 {
                    row.push((column, 0.0));
                }
                counts[column as usize] += 1;
            }
        });
        let mut squares = 0.0;
        for (column, value) in &mut row[start..] {
            let count = std::mem::take(&mut counts[*column as usize]);
            let frequency = if count == 1 { 1.0 } else { 1.0 + (count as f32).ln() };
            *value = frequency * self.rarity[*column as usize];
            squares += *value * *value;
        }
        let scale = (weight / squares).sqrt();
        row[start..].iter_mut().for_each(|(_, value)| *value *= scale);
    }
}

fn least_count(essays: usize) -> u32 {
    (essays / ESSAYS_PER_USE).max(2) as u32
}

/// The training essays, less the one being read.
#[derive(Clone, Copy)]
pub(super) struct OtherEssays<'v> {
    vocabulary: &'v Vocabulary,
    own: u32,
    least: u32,
    pub essays: f32,
}

impl OtherEssays<'_> {
    /// How many of them share an n-gram of this essay's; 0 if too few to be kept.
    pub fn sharing(&self, key: u32) -> f32 {
        let count = (self.having(key) as u32).saturating_sub(self.own);
        if count < self.least { 0.0 } else { count as f32 }
    }

    /// How many of them have an n-gram that this essay lacks.
    pub fn having(&self, key: u32) -> f32 {
        self.vocabulary.column(key).map_or(0.0, |column| self.vocabulary.stored.entries[column].1 as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::essay::text::document;

    #[test]
    fn what_one_pupil_wrote_is_not_kept_even_if_handed_in_twice() {
        let essays = ["a secret secret", "a secret secret", "a cat", "a cat sat"].map(document);
        let vocabulary = Vocabulary::count(&essays.each_ref(), &Family::ALL, Language::English);
        let key = |text| Family::Words.key(&document(text).tokens);
        let (new, counted) = (vocabulary.others(&document("new")), vocabulary.others(&essays[2]));
        assert_eq!(["a", "secret", "a cat"].map(|text| new.sharing(key(text))), [3.0, 0.0, 2.0]);
        assert_eq!(["a", "a cat"].map(|text| counted.sharing(key(text))), [2.0, 0.0]);
    }
}
