//! The slips that typists make.

use std::ops::Range;

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use thetabox_numeric::random::Generator;

use super::homophones::Homophones;
use super::kana::{PARTICLES, Script, look_alikes, one_key_apart, shifts_emphasis};
use super::words::{Role, Word};

#[derive(Clone, Copy)]
enum Slip {
    DropParticle,
    Drop(Script),
    Double,
    DoubleWord,
    /// What is left when a particle is changed and the old one stays.
    AddParticle,
    Add(Script),
    ChangeParticle,
    Change(Script),
    Convert,
    Swap(Script),
}

/// In percent. The totals for missing, extra, kana, kanji and transposed follow corrections to real documents.
const SLIPS: [(Slip, f32); 14] = [
    (Slip::DropParticle, 12.0),
    (Slip::Drop(Script::Hiragana), 16.0),
    (Slip::Drop(Script::Katakana), 4.0),
    (Slip::Double, 6.0),
    (Slip::DoubleWord, 2.0),
    (Slip::AddParticle, 9.0),
    (Slip::Add(Script::Hiragana), 9.0),
    (Slip::Add(Script::Katakana), 2.0),
    (Slip::ChangeParticle, 13.0),
    (Slip::Change(Script::Hiragana), 10.0),
    (Slip::Change(Script::Katakana), 3.0),
    (Slip::Convert, 11.0),
    (Slip::Swap(Script::Hiragana), 2.0),
    (Slip::Swap(Script::Katakana), 1.0),
];
/// Slips tried on a sentence before it is given up.
const TRIES: usize = 8;

/// A sentence with a typo, and the typo's characters.
pub struct Typo {
    pub text: Vec<char>,
    pub characters: Range<usize>,
}

/// One typo, unless the sentence has no room for any.
pub fn mistype(
    text: &[char],
    words: &[Word],
    homophones: &Homophones,
    generator: &mut Generator,
) -> Option<Typo> {
    (0..TRIES).find_map(|_| {
        let slip = SLIPS.choose_weighted(generator, |slip| slip.1).ok()?.0;
        let (range, typed) = slip.make(text, words, homophones, generator)?;
        let wrong = [&text[..range.start], &typed, &text[range.end..]].concat();
        let characters = range.start..range.start + typed.len();
        (wrong != text).then_some(Typo { text: wrong, characters })
    })
}

impl Slip {
    /// The characters to replace, and what is typed in their place.
    fn make(
        self,
        text: &[char],
        words: &[Word],
        homophones: &Homophones,
        generator: &mut Generator,
    ) -> Option<(Range<usize>, Vec<char>)> {
        // A misspelled name is as good as another name, so katakana slips go into other words.
        let any_place = |script, generator: &mut Generator| {
            let is_fit = |word: &&Word| {
                script == Script::Hiragana || (word.role != Role::Name && word.reading.is_some())
            };
            let places = words.iter().filter(is_fit).flat_map(|word| word.characters.clone());
            places.filter(|&place| Script::of(text[place]) == script).choose(generator)
        };
        let any_word = |wanted: &dyn Fn(&Word) -> bool, generator: &mut Generator| {
            words.iter().filter(|word| wanted(word)).choose(generator)
        };
        let is_particle = |word: &Word| {
            word.role == Role::Particle
                && PARTICLES.iter().any(|&(particle, _)| text[word.characters.clone()] == [particle])
        };
        let any_particle = |generator: &mut Generator| {
            Some(PARTICLES.choose_weighted(generator, |particle| particle.1).ok()?.0)
        };
        Some(match self {
            Self::DropParticle => (any_word(&is_particle, generator)?.characters.clone(), vec![]),
            Self::Drop(script) => {
                let place = any_place(script, generator)?;
                (place..place + 1, vec![])
            }
            Self::Double => {
                let script = if generator.random_bool(0.9) { Script::Hiragana } else { Script::Katakana };
                let place = any_place(script, generator)?;
                (place..place, vec![text[place]])
            }
            Self::DoubleWord => {
                let is_short = |word: &Word| {
                    word.characters.len() <= 3 && !Script::Other.occurs_in(&text[word.characters.clone()])
                };
                let word = any_word(&is_short, generator)?.characters.clone();
                (word.end..word.end, text[word].to_vec())
            }
            Self::AddParticle => {
                let beside_particle = generator.random_bool(0.7);
                let word = &any_word(&|word| !beside_particle || is_particle(word), generator)?.characters;
                let place = if generator.random() { word.start } else { word.end };
                (place..place, vec![any_particle(generator)?])
            }
            Self::Add(script) => {
                let place = any_place(script, generator)? + generator.random_range(0..2);
                // Stray kana are mostly common ones, as the sentence's own are.
                let source = any_place(script, generator)?;
                let pair = text.get(source..source + 2).filter(|pair| Script::Hiragana.fills(pair));
                let typed = pair.filter(|_| generator.random_bool(0.25)).unwrap_or(&text[source..=source]);
                (place..place, typed.to_vec())
            }
            Self::ChangeParticle => {
                let (word, typed) =
                    (any_word(&is_particle, generator)?.characters.clone(), any_particle(generator)?);
                if shifts_emphasis(text[word.start], typed) {
                    return None;
                }
                (word, vec![typed])
            }
            Self::Change(script) => {
                let place = any_place(script, generator)?;
                let typed = match generator.random_range(0..3) {
                    0 => *look_alikes(text[place]).choose(generator)?,
                    1 => *one_key_apart(text[place]).choose(generator)?,
                    _ => text[any_place(script, generator)?],
                };
                (place..place + 1, vec![typed])
            }
            Self::Convert => {
                let word = any_word(&|word| homophones.rivals(word, text).next().is_some(), generator)?;
                let rivals: Vec<_> = homophones.rivals(word, text).collect();
                let (typed, _) = rivals.choose_weighted(generator, |rival| (rival.1 as f32).sqrt()).ok()?;
                (word.characters.clone(), typed.to_vec())
            }
            Self::Swap(script) => {
                let place = any_place(script, generator)?;
                let next = *text.get(place + 1).filter(|&&next| Script::of(next) == script)?;
                (place..place + 2, vec![next, text[place]])
            }
        })
    }
}
