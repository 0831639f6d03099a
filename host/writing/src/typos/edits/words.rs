//! Morphemes, with the symbols by which the models know them.

use std::ops::Range;

use super::kana::Script;
use super::line::FOREIGN;
use super::ngrams::{ROOT, Symbol, extend};
use crate::japanese::{Morpheme, Splitter};

// Classes that join several of the dictionary's. Its own are below 2,000.
const NOUN: Symbol = 2001;
const LOANWORD: Symbol = 2002;
const UNKNOWN_HIRAGANA: Symbol = 2003;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::typos) enum Role {
    /// A noun that another could stand in for.
    Noun,
    Name,
    /// A verb or adjective with a meaning of its own.
    Predicate,
    Particle,
    /// Auxiliaries, formal nouns, conjunctions and punctuation.
    Grammar,
    /// Adverbs, affixes, numbers and the rest.
    Modifier,
}

#[derive(Clone)]
pub(in crate::typos) struct Word<'d> {
    pub characters: Range<usize>,
    pub role: Role,
    /// In katakana. A word that the dictionary lacks has none.
    pub reading: Option<&'d str>,
    pub identity: Symbol,
    /// The word itself if it belongs to grammar, and otherwise its part of speech and inflection.
    pub class: Symbol,
    /// The dictionary's cost of the sentence up to and including this word.
    pub path_cost: i32,
}

pub(super) fn hash(text: impl IntoIterator<Item = char>) -> Symbol {
    text.into_iter().fold(ROOT, |hash, character| extend(hash, character.into()))
}

impl<'d> Word<'d> {
    pub fn split(splitter: &mut Splitter<'d>, text: &[char]) -> Vec<Self> {
        splitter.split(&String::from_iter(text)).map(|morpheme| Self::new(&morpheme, text)).collect()
    }

    fn new(morpheme: &Morpheme<'_, 'd>, text: &[char]) -> Self {
        let (characters, reading) = (morpheme.characters(), morpheme.reading());
        let surface = &text[characters.clone()];
        let role = match (morpheme.part_of_speech(), morpheme.subclass()) {
            _ if surface == [FOREIGN] => Role::Noun,
            // The dictionary takes unknown signs for nouns.
            ("名詞", Some("サ変接続")) if Script::Other.fills(surface) => Role::Grammar,
            ("名詞", Some("固有名詞")) if reading.is_some() => Role::Name,
            ("名詞", Some("一般" | "固有名詞" | "サ変接続" | "形容動詞語幹")) => Role::Noun,
            ("動詞" | "形容詞", Some("自立")) => Role::Predicate,
            ("助詞", _) => Role::Particle,
            ("動詞" | "形容詞" | "助動詞" | "記号" | "接続詞", _) | ("名詞", Some("非自立" | "特殊")) => {
                Role::Grammar
            }
            _ => Role::Modifier,
        };
        let (spelling, connection) = (hash(surface.iter().copied()), Symbol::from(morpheme.connection()));
        let hiragana = Script::Hiragana.fills(surface);
        let class = match role {
            Role::Particle | Role::Grammar => extend(spelling, connection),
            _ if hiragana && reading.is_none() => UNKNOWN_HIRAGANA,
            // Light verbs are this short, and so are the scraps into which a typo breaks a word.
            _ if hiragana && (surface.len() <= 2 || surface.starts_with(&['で', 'き'])) => {
                extend(spelling, connection)
            }
            Role::Noun | Role::Name if surface == [FOREIGN] || Script::Katakana.fills(surface) => LOANWORD,
            Role::Noun | Role::Name if reading.is_none() => NOUN,
            Role::Noun | Role::Name if matches!(morpheme.subclass(), Some("一般" | "固有名詞")) => NOUN,
            _ => connection + 1,
        };
        let identity = extend(spelling, class.rotate_left(17));
        Self { characters, role, reading, identity, class, path_cost: morpheme.path_cost() }
    }
}

/// A way of seeing a sentence's words, which has a model of its own.
#[derive(Clone, Copy)]
pub(super) enum View {
    Words,
    /// What is left of a sentence when its subject matter is taken out.
    Classes,
    /// Predicates and their particles, without the nouns that keep them apart.
    Frames,
    /// Each word alone: what an edit gains only by choosing commoner words.
    WordShares,
    /// Each class alone, likewise.
    ClassShares,
}

impl View {
    pub const ALL: [Self; 5] =
        [Self::Words, Self::Classes, Self::Frames, Self::WordShares, Self::ClassShares];

    pub fn order(self) -> usize {
        match self {
            Self::Words => 3,
            Self::Classes => 5,
            Self::Frames => 4,
            Self::WordShares | Self::ClassShares => 1,
        }
    }

    /// Roughly how many symbols there could be.
    pub fn alphabet(self) -> f32 {
        match self {
            Self::Words | Self::WordShares => 1e6,
            Self::Classes | Self::ClassShares => 1e3,
            Self::Frames => 1e4,
        }
    }

    pub fn symbols<'w>(self, words: impl IntoIterator<Item = &'w Word<'w>>) -> impl Iterator<Item = Symbol> {
        words.into_iter().filter_map(move |word| match (self, word.role) {
            (Self::Classes | Self::ClassShares, _) => Some(word.class),
            (Self::Frames, Role::Noun | Role::Name | Role::Modifier) => None,
            _ => Some(word.identity),
        })
    }
}
