//! Ways of seeing a sentence's words. Each has a model of its own.

use super::ngrams::Symbol;
use super::words::{Role, Syntax, Word};

/// Ends a predicate's particles, and stands for the active voice.
const NOTHING: Symbol = 1;

#[derive(Clone, Copy)]
pub(super) enum View {
    Words,
    /// Words, with nouns as their classes.
    Outline,
    /// What is left of a sentence when all its subject matter is taken out.
    Classes,
    /// Predicates and their particles, without the nouns that keep them apart.
    Frames,
    /// Each predicate and its voice, and then its case particles, nearest first.
    Cases,
    /// Unigrams of words, which show what an edit gains only by choosing commoner words.
    WordShares,
    /// Unigrams of classes, for the same purpose.
    ClassShares,
}

impl View {
    pub const ALL: [Self; 7] = [
        Self::Words,
        Self::Outline,
        Self::Classes,
        Self::Frames,
        Self::Cases,
        Self::WordShares,
        Self::ClassShares,
    ];

    pub fn order(self) -> usize {
        match self {
            Self::WordShares | Self::ClassShares => 1,
            Self::Words => 3,
            Self::Outline | Self::Frames | Self::Cases => 4,
            Self::Classes => 5,
        }
    }

    /// Roughly how many symbols there could be.
    pub fn alphabet(self) -> f32 {
        match self {
            Self::Words | Self::WordShares => 1e6,
            Self::Outline | Self::Frames | Self::Cases => 1e4,
            Self::Classes | Self::ClassShares => 1e3,
        }
    }

    pub fn symbols<'w>(self, words: impl Iterator<Item = &'w Word<'w>>) -> Vec<Symbol> {
        let mut symbols = Vec::with_capacity(words.size_hint().0);
        match self {
            Self::Words | Self::WordShares => symbols.extend(words.map(|word| word.identity)),
            Self::Classes | Self::ClassShares => symbols.extend(words.map(|word| word.class)),
            Self::Outline => {
                symbols.extend(words.map(|word| if word.is_noun() { word.class } else { word.identity }))
            }
            Self::Frames => {
                let kept = words.filter(|word| !word.is_noun() && word.role != Role::Modifier);
                symbols.extend(kept.map(|word| word.identity));
            }
            Self::Cases => cases(words, &mut symbols),
        }
        symbols
    }
}

fn cases<'w>(words: impl Iterator<Item = &'w Word<'w>>, symbols: &mut Vec<Symbol>) {
    let (mut words, mut noun, mut particles) = (words.peekable(), None, Vec::new());
    while let Some(word) = words.next() {
        let head = match word.syntax {
            Syntax::Head(lemma) => Some(lemma),
            Syntax::Suru => Some(noun.unwrap_or(NOTHING)),
            Syntax::Case => {
                particles.push(word.identity);
                None
            }
            Syntax::Voice(_) | Syntax::Other => None,
        };
        if let Some(head) = head {
            let voice = match words.peek().map(|next| next.syntax) {
                Some(Syntax::Voice(lemma)) => lemma,
                _ => NOTHING,
            };
            symbols.extend([head, voice].into_iter().chain(particles.drain(..).rev()).chain([NOTHING]));
        }
        noun = word.is_noun().then_some(word.identity);
    }
}
