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
const COPULA: Symbol = 2004;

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

/// A word's part in the case frame of its clause.
#[derive(Clone, Copy)]
pub(super) enum Syntax {
    /// A predicate or copula, by its dictionary form.
    Head(Symbol),
    /// する, whose cases are those of the noun before it.
    Suru,
    /// れる or せる, by its dictionary form.
    Voice(Symbol),
    Case,
    Other,
}

#[derive(Clone)]
pub(in crate::typos) struct Word<'d> {
    pub characters: Range<usize>,
    pub role: Role,
    pub(super) syntax: Syntax,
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

    pub fn is_noun(&self) -> bool {
        matches!(self.role, Role::Noun | Role::Name)
    }

    fn new(morpheme: &Morpheme<'_, 'd>, text: &[char]) -> Self {
        let (characters, reading) = (morpheme.characters(), morpheme.reading());
        let surface = &text[characters.clone()];
        let (part_of_speech, subclass) = (morpheme.part_of_speech(), morpheme.subclass());
        let role = match (part_of_speech, subclass) {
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
            Role::Noun | Role::Name if matches!(subclass, Some("一般" | "固有名詞")) => NOUN,
            _ => connection + 1,
        };
        let identity = extend(spelling, class.rotate_left(17));
        let lemma = || hash(morpheme.lemma().unwrap_or_default().chars());
        let syntax = match (part_of_speech, subclass) {
            ("助詞", Some("格助詞" | "係助詞")) => Syntax::Case,
            ("動詞", Some("接尾")) => Syntax::Voice(lemma()),
            ("動詞", Some("自立")) if morpheme.lemma() == Some("する") => Syntax::Suru,
            ("助動詞", _) if matches!(morpheme.lemma(), Some("だ" | "です")) => Syntax::Head(COPULA),
            _ if role == Role::Predicate => Syntax::Head(lemma()),
            _ => Syntax::Other,
        };
        Self { characters, role, syntax, reading, identity, class, path_cost: morpheme.path_cost() }
    }
}
