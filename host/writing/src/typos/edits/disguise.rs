//! Changes what a sentence is about, and keeps its grammar. Users write on other subjects than the corpus does, and
//! a detector that had only seen the corpus's would take every new pairing of words for a typo.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use thetabox::synthetic::Generator;

use super::kana::Script;
use super::language::Split;
use super::line::FOREIGN;
use super::ngrams::Symbol;
use super::words::{Role, Word};

fn is_noun(word: &Word) -> bool {
    matches!(word.role, Role::Noun | Role::Name)
}

/// The sentence with a `share` of its nouns in Latin letters.
pub(super) fn with_latin((text, words): &Split, share: f64, generator: &mut Generator) -> Vec<char> {
    let mut changed = Vec::with_capacity(text.len());
    for word in words {
        if is_noun(word) && generator.random_bool(share) {
            changed.push(FOREIGN);
        } else {
            changed.extend(&text[word.characters.clone()]);
        }
    }
    changed.dedup_by(|one, other| *one == FOREIGN && *other == FOREIGN);
    changed
}

/// Distinct nouns by class. A rare one is drawn as often as a common one.
pub(super) struct Nouns(BTreeMap<Symbol, Vec<Vec<char>>>);

impl Nouns {
    pub fn new(sentences: &[Split]) -> Self {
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
    pub fn shuffled(&self, (text, words): &Split, share: f64, generator: &mut Generator) -> Vec<char> {
        let mut changed = Vec::with_capacity(text.len());
        for word in words {
            let others = self.0.get(&word.class).filter(|_| is_noun(word) && generator.random_bool(share));
            let other = others.and_then(|others| others.choose(generator));
            changed.extend(other.map_or(&text[word.characters.clone()], Vec::as_slice));
        }
        changed
    }
}
