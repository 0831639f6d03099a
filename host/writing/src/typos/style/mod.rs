//! Rules over morphemes for the paper's other kinds of error (Obata et al. 2019, Table 4). They need no model.

mod colloquial;
mod idioms;
mod quotations;
mod register;
mod tari;
mod verb;

use std::ops::Range;

use rayon::prelude::*;

use super::finding::surest_apart;
use super::sentence::{Sentence, sentences};
use super::{Finding, Kind, SoundWords};
use crate::characters::boundaries;
use crate::japanese::{Dictionary, Splitter};
use quotations::Quotations;
use register::Ending;

/// Notes on an unpaired ～たり, misquoted idioms, colloquial forms and mixed です and である styles, in order.
/// No two overlap. Quotations are someone else's style, so only their idioms are checked.
///
/// ```no_run
/// use thetabox_writing::japanese::Dictionary;
/// use thetabox_writing::typos::{SoundWords, style_notes};
///
/// let text = "休日は本を読んだり、音楽を聞く。";
/// let notes = style_notes(text, &Dictionary::installed()?, &SoundWords::default());
/// assert_eq!(notes[0].applied(text).unwrap(), "休日は本を読んだり、音楽を聞いたりする。");
/// # Ok::<(), thetabox::Error>(())
/// ```
pub fn style_notes(text: &str, dictionary: &Dictionary, sound: &SoundWords) -> Vec<Finding> {
    let (quotations, sentences) = (Quotations::of(text), sentences(text).collect::<Vec<_>>());
    let check = |splitter: &mut Splitter<'_>, sentence: &Sentence<'_>| {
        let words = Word::all(&sentence.text, splitter);
        let place = |note: Finding| {
            let is_sound = sound.covers(&sentence.text, &note.characters);
            Some(sentence.place(note)).filter(|note| {
                !is_sound && (note.kind == Kind::Idiom || !quotations.has(note.characters.start))
            })
        };
        let notes = idioms::notes(&sentence.text, &words)
            .chain(colloquial::notes(&words))
            .chain(tari::note_on(&words));
        let ending = Ending::of(&words).filter(|_| !register::is_set_apart(text, sentence));
        let ending =
            ending.and_then(|Ending { is_polite, note }| Some(Ending { is_polite, note: place(note)? }));
        (notes.filter_map(place).collect::<Vec<_>>(), ending)
    };
    let (notes, endings): (Vec<_>, Vec<_>) =
        sentences.par_iter().with_min_len(8).map_init(|| dictionary.splitter(), check).unzip();
    surest_apart(
        notes
            .into_iter()
            .flatten()
            .chain(register::minority(endings.into_iter().flatten().collect()))
            .collect(),
    )
}

/// A morpheme, with an empty text for whatever IPADIC does not say of it.
struct Word<'a> {
    surface: &'a str,
    characters: Range<usize>,
    part_of_speech: &'a str,
    subclass: &'a str,
    conjugation: &'a str,
    inflection: &'a str,
    lemma: &'a str,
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
    fn all<'d: 'a>(sentence: &'a str, splitter: &mut Splitter<'d>) -> Vec<Self> {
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

    fn is_verb(&self) -> bool {
        self.part_of_speech == "動詞"
    }

    fn is_noun(&self) -> bool {
        self.part_of_speech == "名詞"
    }

    fn is_adjective(&self) -> bool {
        self.part_of_speech == "形容詞"
    }

    fn is_particle(&self) -> bool {
        self.part_of_speech == "助詞"
    }

    fn is_auxiliary(&self) -> bool {
        self.part_of_speech == "助動詞"
    }

    fn inflects(&self) -> bool {
        !self.conjugation.is_empty()
    }
}

/// The word `offset` places from the one at `position`.
fn beside<'w, 'a>(words: &'w [Word<'a>], position: usize, offset: isize) -> &'w Word<'a> {
    position.checked_add_signed(offset).and_then(|position| words.get(position)).unwrap_or(&NO_WORD)
}

/// A rule either applies or does not, so its score only settles which of two notes at one place is kept.
fn note(kind: Kind, characters: Range<usize>, suggestion: Option<String>) -> Finding {
    let score = match kind {
        Kind::Idiom => 0.9,
        Kind::Colloquial => 0.8,
        _ => 0.7,
    };
    Finding { characters, kind, suggestion, score }
}

/// Checks that each text gets exactly one note, of this `kind`, whose suggestion gives the text beside it.
#[cfg(test)]
fn assert_fixes(kind: Kind, cases: &[(impl AsRef<str>, impl AsRef<str>)]) {
    let wrong: Vec<_> = cases
        .iter()
        .filter_map(|(text, fixed)| {
            let notes = style_notes(text.as_ref(), Dictionary::for_tests(), &SoundWords::default());
            let found: Vec<_> = notes.iter().map(|note| (note.kind, note.applied(text.as_ref()))).collect();
            (found != [(kind, Some(fixed.as_ref().to_owned()))])
                .then(|| format!("{} {found:?}", text.as_ref()))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_quiet(&cases.iter().map(|(_, fixed)| fixed.as_ref()).collect::<Vec<_>>());
}

#[cfg(test)]
fn assert_quiet(texts: &[&str]) {
    let is_noted =
        |text: &&&str| !style_notes(text, Dictionary::for_tests(), &SoundWords::default()).is_empty();
    assert_eq!(texts.iter().filter(is_noted).collect::<Vec<_>>(), [] as [&&str; 0]);
}
