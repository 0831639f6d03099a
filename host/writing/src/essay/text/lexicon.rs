//! Parts of speech without a dictionary: short lists of words, and English suffixes.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::hash_word;

/// A part of speech, or another kind of token. Japanese particles count as prepositions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Noun,
    Verb,
    Adjective,
    Adverb,
    Pronoun,
    Determiner,
    Preposition,
    Auxiliary,
    Conjunction,
    /// A word that links sentences, such as "however".
    Connective,
    Interjection,
    Number,
    /// Hiragana that no list has: an inflection, or a word that a beginner cannot yet write in kanji.
    Kana,
    /// Punctuation, or the break before a paragraph.
    Mark,
}

impl Class {
    /// Whether such words carry the subject, and not the grammar.
    pub fn is_content(self) -> bool {
        matches!(self, Self::Noun | Self::Verb | Self::Adjective)
    }

    fn named(name: &str) -> Self {
        match name {
            "noun" => Self::Noun,
            "verb" => Self::Verb,
            "adjective" => Self::Adjective,
            "adverb" => Self::Adverb,
            "pronoun" => Self::Pronoun,
            "determiner" => Self::Determiner,
            "preposition" => Self::Preposition,
            "auxiliary" => Self::Auxiliary,
            "conjunction" => Self::Conjunction,
            "connective" => Self::Connective,
            "interjection" => Self::Interjection,
            _ => unreachable!("the word lists have no class {name}"),
        }
    }
}

static LISTED: LazyLock<HashMap<u32, Class>> = LazyLock::new(|| {
    let (english, japanese) = (
        include_str!("../../../assets/essay/words-en.txt"),
        include_str!("../../../assets/essay/words-ja.txt"),
    );
    let mut listed = HashMap::default();
    listed.extend(entries(english).chain(entries(japanese)).map(|(word, class)| (hash_word(word), class)));
    for (word, class) in entries(english).filter(|(_, class)| matches!(class, Class::Noun | Class::Verb)) {
        let root = word.trim_end_matches('e');
        let forms = [format!("{word}s"), format!("{root}es"), format!("{root}ed"), format!("{root}ing")];
        for form in &forms[..if class == Class::Verb { 4 } else { 1 }] {
            listed.entry(hash_word(form)).or_insert(class);
        }
    }
    listed
});

fn entries(list: &str) -> impl Iterator<Item = (&str, Class)> {
    let lines = list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    lines.flat_map(|(class, words)| words.split(' ').map(move |word| (word, Class::named(class))))
}

/// The class of a listed word, by its hash.
pub(crate) fn listed(word: u32) -> Option<Class> {
    LISTED.get(&word).copied()
}

/// The class that an unlisted English word's ending suggests.
pub(super) fn guessed(lower_case: &str) -> Class {
    let ends = |suffixes: &[&str]| {
        suffixes.iter().any(|suffix| lower_case.len() > suffix.len() + 2 && lower_case.ends_with(suffix))
    };
    if ends(&["ly"]) {
        Class::Adverb
    } else if ends(&["ing", "ed", "ize", "ise", "ify"]) {
        Class::Verb
    } else if ends(&["ful", "ous", "ive", "able", "ible", "al", "less", "ic", "est", "ish"]) {
        Class::Adjective
    } else {
        Class::Noun
    }
}

/// An English word's inflection, numbered from 1, and the rest of the word.
pub(super) fn inflection(lower_case: &str) -> (u8, &str) {
    let endings = ["'s", "ing", "ed", "s"].into_iter().zip(1..);
    let mut roots = endings.filter_map(|(ending, number)| Some((number, lower_case.strip_suffix(ending)?)));
    roots.find(|(_, root)| root.len() >= 3 && !lower_case.ends_with("ss")).unwrap_or((0, lower_case))
}
