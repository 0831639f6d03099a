//! What each model says for and against an edit.

use std::ops::Range;

use super::candidates::propose;
use super::edit::{Edit, Operation};
use super::kana::{Script, one_key_apart, plainest_spelling};
use super::language::{Language, letters};
use super::line::{FOREIGN, Line};
use super::loanwords::SHORTEST_LOANWORD;
use super::ngrams::{Reading, Stretch};
use super::ranker::{Evidence, FEATURES};
use super::views::View;
use super::words::{Role, Word};
use crate::japanese::Splitter;

/// Words on each side of an edit that are split again with it.
const MARGIN: usize = 3;
/// IPADIC's costs are log-odds times this.
const COST_PER_NAT: f32 = 800.0;

/// An edit that has been looked at closely.
pub(super) struct Candidate {
    pub edit: Edit,
    pub evidence: Evidence,
    /// Whether the edit removes a whole particle, and whether it puts one in.
    pub particles: [bool; 2],
}

/// The candidates of a line.
pub(super) fn examine(language: &Language, splitter: &mut Splitter, line: &Line) -> Vec<Candidate> {
    let text = &line.characters[..];
    let words = Word::split(splitter, text);
    let letters = language.letters.read(letters(text));
    let edits = propose(language, line, &words, &letters);
    if edits.is_empty() {
        return Vec::new();
    }
    let views = language.views.iter().zip(View::ALL);
    let views = views.map(|(model, view)| model.read(view.symbols(words.iter()))).collect();
    let sentence = Sentence { text, words: &words, letters, views };
    edits.into_iter().filter_map(|edit| sentence.weigh(splitter, edit)).collect()
}

struct Sentence<'a> {
    text: &'a [char],
    words: &'a [Word<'a>],
    letters: Reading<'a>,
    views: Vec<Reading<'a>>,
}

/// How an edit changes the words.
struct Change<'d> {
    old: Range<usize>,
    /// The words that the edit makes, with their places in the edited text.
    new: Vec<Word<'d>>,
    saved_cost: i32,
}

impl Sentence<'_> {
    /// Splits the neighbourhood of an edit again. Its outermost words lack context, so they are not trusted.
    fn resplit<'d>(
        &self,
        splitter: &mut Splitter<'d>,
        edit: &Edit,
        edited: &[char],
        margin: usize,
    ) -> Change<'d> {
        let words = self.words;
        let first =
            words.partition_point(|word| word.characters.end < edit.range.start).saturating_sub(margin);
        let end =
            (words.partition_point(|word| word.characters.start <= edit.range.end) + margin).min(words.len());
        let moved = |place: usize| place + edited.len() - self.text.len();
        let start = words[first].characters.start;
        let mut new = Word::split(splitter, &edited[start..moved(words[end - 1].characters.end)]);
        for word in &mut new {
            word.characters = word.characters.start + start..word.characters.end + start;
        }
        // The nearest word on each side that is as it was, by its old and its new position.
        let survivor = |old: usize, start: usize| {
            let same = |word: &Word| word.characters.start == start && word.identity == words[old].identity;
            Some((old, new.iter().position(same)?))
        };
        let mut before = (first..end).rev().filter(|&old| words[old].characters.end <= edit.range.start);
        let mut after = (first..end).filter(|&old| words[old].characters.start >= edit.range.end);
        let left = before.find_map(|old| survivor(old, words[old].characters.start));
        let right = after.find_map(|old| survivor(old, moved(words[old].characters.start)));
        if (left.is_none() && first > 0) || (right.is_none() && end < words.len()) {
            return self.resplit(splitter, edit, edited, margin * 3);
        }
        let saved_by = |(old, now): (usize, usize)| words[old].path_cost - new[now].path_cost;
        let saved_cost = saved_by(right.unwrap_or((end - 1, new.len() - 1))) - left.map_or(0, saved_by);
        let (old_start, new_start) = left.map_or((0, 0), |(old, now)| (old + 1, now + 1));
        let (old_end, new_end) = right.unwrap_or((end, new.len()));
        Change { old: old_start..old_end, new: new[new_start..new_end].to_vec(), saved_cost }
    }

    fn weigh(&self, splitter: &mut Splitter, edit: Edit) -> Option<Candidate> {
        let edited = edit.apply(self.text);
        let change = self.resplit(splitter, &edit, &edited, MARGIN);
        let (old, new) = (&self.words[change.old.clone()], &change.new[..]);
        if edit.operation != Operation::Respell && is_variant([(old, self.text), (new, &edited)]) {
            return None;
        }
        // Any katakana may be a name, so it is changed only into a word that is surely one.
        let is_loanword = |word: &Word| {
            word.characters.len() >= SHORTEST_LOANWORD
                && edit.distance(&word.characters) == 0
                && Script::Katakana.fills(&edited[word.characters.clone()])
                && self.views[View::Words as usize].model.knows(word.identity)
        };
        let changed = [&self.text[edit.range.clone()], &edit.replacement];
        if changed.iter().all(|text| Script::Katakana.fills(text)) && !new.iter().any(is_loanword) {
            return None;
        }
        let mut features = Vec::with_capacity(FEATURES);
        describe_fit(self.letters.compare(&letters(&edited)), &mut features);
        for (reading, view) in self.views.iter().zip(View::ALL) {
            let words = self.words[..change.old.start].iter().chain(new).chain(&self.words[change.old.end..]);
            let [before, after] = reading.compare(&view.symbols(words));
            if view.order() > 1 {
                describe_fit([before, after], &mut features);
            } else {
                let gain = before.total.surprise - after.total.surprise;
                features.extend([gain, before.worst.surprise, after.worst.surprise]);
            }
        }
        features.push(change.saved_cost as f32 / COST_PER_NAT);
        describe_words(old, self.text, &mut features);
        describe_words(new, &edited, &mut features);
        self.describe_edit(&edit, &mut features);

        let has_particle = |words: &[Word], range: Range<usize>| {
            words.iter().any(|word| word.role == Role::Particle && word.characters == range)
        };
        let put_in = edit.range.start..edit.range.start + edit.replacement.len();
        let particles = [has_particle(old, edit.range.clone()), has_particle(new, put_in)];
        features.extend(particles.map(f32::from));
        let features = features.try_into().expect("FEATURES is the number of features");
        let evidence = Evidence::new(features, &edit, self.text);
        Some(Candidate { edit, evidence, particles })
    }

    fn describe_edit(&self, edit: &Edit, features: &mut Vec<f32>) {
        let (before, after) = (&self.text[..edit.range.start], &self.text[edit.range.end..]);
        let removed = &self.text[edit.range.clone()];
        let one_key = match (removed, &edit.replacement[..]) {
            (&[old], &[new]) => one_key_apart(old).contains(&new),
            _ => false,
        };
        let quoted = before
            .iter()
            .rfind(|mark| "「」『』".contains(**mark))
            .is_some_and(|mark| "「『".contains(*mark));
        features.extend([removed.len() as f32, before.len().min(4) as f32, after.len().min(6) as f32]);
        features.extend([one_key, quoted].map(f32::from));
        for neighbour in [before.last(), after.first()] {
            let script = neighbour.map(|&character| Script::of(character));
            let scripts = [Script::Hiragana, Script::Katakana, Script::Kanji];
            features.extend(scripts.map(|wanted| f32::from(script == Some(wanted))));
            features.push(f32::from(neighbour == Some(&FOREIGN)));
        }
    }
}

/// Whether two spellings are both in use: 行なう and 行う, or ユーザ and ユーザー.
fn is_variant(spellings: [(&[Word], &[char]); 2]) -> bool {
    let [one, other] = spellings.map(|(words, text)| {
        let surface = words.iter().flat_map(|word| &text[word.characters.clone()]);
        let sound = match words {
            [word] if Script::Kanji.occurs_in(&text[word.characters.clone()]) => word.reading,
            _ => None,
        };
        (plainest_spelling(surface.copied()), sound)
    });
    one.0 == other.0 || (one.1.is_some() && one.1 == other.1)
}

fn describe_fit([before, after]: [Stretch; 2], features: &mut Vec<f32>) {
    features.push(before.total.surprise - after.total.surprise);
    for stretch in [before, after] {
        let mean = stretch.total.surprise / stretch.length.max(1.0);
        features.extend([mean, stretch.total.absence, stretch.worst.surprise, stretch.worst.absence]);
    }
}

fn describe_words(words: &[Word], text: &[char], features: &mut Vec<f32>) {
    let count = |test: &dyn Fn(&Word, &[char]) -> bool| {
        words.iter().filter(|word| test(word, &text[word.characters.clone()])).count() as f32
    };
    let longest = |test: &dyn Fn(&Word) -> bool| {
        words.iter().filter(|word| test(word)).map(|word| word.characters.len().min(8)).max().unwrap_or(0)
            as f32
    };
    features.extend([
        words.len() as f32,
        count(&|word, surface| word.reading.is_none() && Script::Hiragana.occurs_in(surface)),
        count(&|word, surface| word.reading.is_none() && Script::Katakana.occurs_in(surface)),
        count(&|word, surface| word.role == Role::Noun && Script::Hiragana.fills(surface)),
        count(&|word, surface| word.role == Role::Predicate && Script::Hiragana.fills(surface)),
        count(&|_, surface| surface.len() == 1 && Script::Kanji.fills(surface)),
        count(&|word, _| word.role == Role::Name),
        count(&|word, _| word.role == Role::Predicate),
        count(&|word, _| word.role == Role::Particle),
        longest(&|_| true),
        longest(&|word| word.reading.is_some() && Script::Katakana.fills(&text[word.characters.clone()])),
    ]);
}
