//! A whole sentence's morphemes, for rules that look at a word's neighbours.

use std::ops::Range;

use super::Splitter;
use crate::characters::boundaries;

/// A morpheme, with an empty text for whatever IPADIC does not say of it.
pub(crate) struct Word<'a> {
    pub surface: &'a str,
    pub characters: Range<usize>,
    pub part_of_speech: &'a str,
    pub subclass: &'a str,
    pub conjugation: &'a str,
    pub inflection: &'a str,
    pub lemma: &'a str,
}

/// What stands beyond a sentence's ends.
static NO_WORD: Word<'_> = Word {
    surface: "",
    characters: 0..0,
    part_of_speech: "",
    subclass: "",
    conjugation: "",
    inflection: "",
    lemma: "",
};

impl<'a> Word<'a> {
    pub fn all<'d: 'a>(sentence: &'a str, splitter: &mut Splitter<'d>) -> Vec<Self> {
        let bytes = boundaries(sentence);
        let words = splitter.split(sentence).map(|word| Self {
            surface: &sentence[bytes[word.characters().start]..bytes[word.characters().end]],
            characters: word.characters(),
            part_of_speech: word.part_of_speech(),
            subclass: word.subclass().unwrap_or_default(),
            conjugation: word.conjugation().unwrap_or_default(),
            inflection: word.inflection().unwrap_or_default(),
            lemma: word.lemma().unwrap_or_default(),
        });
        words.collect()
    }

    pub fn is_verb(&self) -> bool {
        self.part_of_speech == "動詞"
    }

    pub fn is_noun(&self) -> bool {
        self.part_of_speech == "名詞"
    }

    pub fn is_adjective(&self) -> bool {
        self.part_of_speech == "形容詞"
    }

    pub fn is_particle(&self) -> bool {
        self.part_of_speech == "助詞"
    }

    pub fn is_auxiliary(&self) -> bool {
        self.part_of_speech == "助動詞"
    }

    pub fn inflects(&self) -> bool {
        !self.conjugation.is_empty()
    }
}

/// The word `offset` places from the one at `position`.
pub(crate) fn beside<'w, 'a>(words: &'w [Word<'a>], position: usize, offset: isize) -> &'w Word<'a> {
    position.checked_add_signed(offset).and_then(|position| words.get(position)).unwrap_or(&NO_WORD)
}
