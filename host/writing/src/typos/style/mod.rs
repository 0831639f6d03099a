//! Rules over morphemes for the paper's other kinds of error (Obata et al. 2019, Table 4). They need no model.

mod colloquial;
mod idioms;
mod quotations;
mod register;
mod tari;

use quotations::Quotations;
use rayon::prelude::*;
use register::Ending;

use super::finding::surest_apart;
use super::sentence::{Sentence, sentences};
use super::{Finding, Kind, SoundWords};
use crate::japanese::word::Word;
use crate::japanese::{Dictionary, Splitter};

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
/// # Ok::<(), thetabox_writing::Error>(())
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
