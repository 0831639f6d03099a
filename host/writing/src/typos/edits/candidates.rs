//! Proposes the few small edits that the character model finds most promising.

use std::ops::Range;

use super::edit::{Edit, Operation};
use super::kana::{Script, is_particle, look_alikes, shifts_emphasis};
use super::language::Language;
use super::line::Line;
use super::ngrams::Reading;
use super::words::Word;

/// Kana tried in each gap, and in place of each kana.
const FILLERS: usize = 8;
/// The longest stretch whose repetition is looked for.
const LONGEST_DOUBLE: usize = 3;
/// A place is left alone unless a character in or just after it is this surprising, in nats.
const LEAST_SURPRISE: f32 = 3.5;
/// An edit is given up once it is this many nats behind.
const HOPELESS: f32 = -5.0;
/// The least promise, in nats, that earns a closer look.
const LEAST_PROMISE: f32 = -0.7;
/// A sentence gets a closer look at one edit for this many characters, and at a few more.
const CHARACTERS_PER_EDIT: usize = 6;
const SPARE_EDITS: usize = 4;

struct Search<'a> {
    line: &'a Line,
    letters: &'a Reading<'a>,
    /// Edits, each with its promise: the character model's gain, less the handicap.
    found: Vec<(f32, Edit)>,
}

/// The most promising edits. None touches the last character, since no text after it could count against the edit.
pub(super) fn propose(language: &Language, line: &Line, words: &[Word], letters: &Reading) -> Vec<Edit> {
    let text = &line.characters[..];
    let mut search = Search { line, letters, found: Vec::new() };
    let (surroundings, mut fillers) = (language.gaps.around(text), Vec::new());
    for (place, &here) in text.iter().enumerate() {
        search.undouble(place);
        if letters.fits[place..].iter().take(3).all(|fit| fit.surprise < LEAST_SURPRISE) {
            continue;
        }
        let script = Script::of(here);
        if let Some(&previous) = text[..place].last() {
            let in_loanword = Script::Katakana.fills(&[previous, here]);
            let wanted = if in_loanword { Script::Katakana } else { Script::Hiragana };
            surroundings.fillers(place, place, wanted, FILLERS, &mut fillers);
            // Before its own double, a kana makes the same text as after it.
            for &filler in fillers.iter().filter(|&&filler| filler != here) {
                search.consider(Operation::Insert, place..place, &[filler]);
            }
        }
        if script.is_kana() && place + 1 < text.len() {
            surroundings.fillers(place, place + 1, script, FILLERS, &mut fillers);
            search.change_kana(place, &fillers);
        }
    }
    for word in words {
        for (rival, _) in language.homophones.rivals(word, text) {
            search.consider(Operation::Respell, word.characters.clone(), rival);
        }
    }
    search.found.sort_by(|one, other| other.0.total_cmp(&one.0));
    let most = text.len() / CHARACTERS_PER_EDIT + SPARE_EDITS;
    let mut edits: Vec<_> = search.found.into_iter().take(most).map(|(_, edit)| edit).collect();
    // The character model knows little of a loanword that the corpus seldom uses.
    for edit in language.loanwords.corrections(text, words) {
        let is_same =
            |other: &Edit| other.distance(&edit.range) <= 1 && other.apply(text) == edit.apply(text);
        if edit.range.end < text.len() && line.is_unbroken(&edit.range) && !edits.iter().any(is_same) {
            edits.push(edit);
        }
    }
    edits
}

impl Search<'_> {
    fn undouble(&mut self, place: usize) {
        let (before, rest) = self.line.characters.split_at(place);
        for length in 1..=LONGEST_DOUBLE.min(rest.len()) {
            if before.ends_with(&rest[..length]) && !Script::Other.occurs_in(&rest[..length]) {
                self.consider(Operation::Undouble, place..place + length, &[]);
            }
        }
    }

    fn change_kana(&mut self, place: usize, fillers: &[char]) {
        let (before, rest) = self.line.characters.split_at(place);
        let (here, next) = (rest[0], rest[1]);
        let alike = look_alikes(here);
        for &kana in alike {
            self.consider(Operation::ReplaceLookAlike, place..place + 1, &[kana]);
        }
        let is_other = |kana| kana != here && !alike.contains(&kana) && !shifts_emphasis(kana, here);
        for &kana in fillers.iter().filter(|&&kana| is_other(kana)) {
            let particles = is_particle(here) && is_particle(kana);
            let operation = if particles { Operation::ReplaceParticle } else { Operation::Replace };
            self.consider(operation, place..place + 1, &[kana]);
        }
        if here == next {
            return;
        }
        if before.last() != Some(&here) {
            self.consider(Operation::Delete, place..place + 1, &[]);
        }
        if Script::of(next) == Script::of(here) {
            self.consider(Operation::Swap, place..place + 2, &[next, here]);
        }
        let doubled = before.ends_with(&rest[..2]) || rest[2..].starts_with(&rest[..2]);
        if Script::Hiragana.fills(&rest[..2]) && !doubled && before.last() != Some(&next) {
            self.consider(Operation::Delete, place..place + 2, &[]);
        }
    }

    fn consider(&mut self, operation: Operation, range: Range<usize>, replacement: &[char]) {
        let Reading { model, symbols, contexts, fits } = self.letters;
        if range.end >= symbols.len() {
            return;
        }
        let mut context = contexts[range.start];
        let mut gain: f32 = fits[range.clone()].iter().map(|fit| fit.surprise).sum();
        for &character in replacement {
            gain -= model.step(&mut context, character.into()).surprise;
        }
        let handicap = operation.handicap(range.len());
        for (&symbol, fit) in symbols[range.end..].iter().zip(&fits[range.end..]).take(model.reach()) {
            gain += fit.surprise;
            if gain - handicap < HOPELESS {
                return;
            }
            gain -= model.step(&mut context, symbol).surprise;
            if gain - handicap < HOPELESS {
                return;
            }
        }
        let promise = gain - handicap;
        if promise > LEAST_PROMISE && self.line.is_unbroken(&range) {
            self.found.push((promise, Edit { operation, range, replacement: replacement.to_vec() }));
        }
    }
}
