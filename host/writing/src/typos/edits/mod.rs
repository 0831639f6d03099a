//! The default detector, which asks whether some small edit would make a sentence far more likely.
//!
//! A character model proposes edits ([`candidates`]), models of words, classes and case frames weigh each
//! ([`evidence`]), and a network that was trained on injected typos gives the odds ([`ranker`]).

mod candidates;
mod counts;
mod disguise;
mod edit;
mod evidence;
mod gaps;
mod homophones;
mod kana;
mod language;
mod line;
mod loanwords;
mod ngrams;
mod polite;
mod ranker;
mod slips;
mod train;
mod views;
mod words;

use edit::{Edit, Operation};
use evidence::{Candidate, examine};
pub(super) use homophones::SpellingCounts;
use kana::Script;
use language::Language;
use line::Line;
use ranker::Ranker;
use serde::{Deserialize, Serialize};
pub(super) use slips::mistype;
use thetabox_files::{Progress, Result};
pub(super) use words::Word;

use super::{Corpus, Finding, Kind};
use crate::japanese::{Dictionary, Splitter};

/// Edits within this many characters of each other explain the same trouble, so only one can be right.
const RIVAL_DISTANCE: usize = 4;

#[derive(Serialize, Deserialize)]
pub(super) struct Detector {
    language: Language,
    ranker: Ranker,
    /// Subtracted from the ranker's log-odds.
    caution: f32,
    /// The least score that is flagged.
    pub threshold: f32,
}

impl Detector {
    pub fn train(
        corpus: &Corpus,
        dictionary: &Dictionary,
        seed: u64,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let (language, ranker, caution) = train::train(corpus, dictionary, seed, progress)?;
        Ok(Self { language, ranker, caution, threshold: 0.5 })
    }

    pub fn is_consistent(&self) -> bool {
        self.language.is_consistent() && self.ranker.is_consistent()
    }

    pub fn check(&self, sentence: &str, splitter: &mut Splitter<'_>) -> Vec<Finding> {
        let line = Line::new(sentence);
        let odds = |candidate: Candidate| {
            ((self.ranker.log_odds(&candidate.evidence) - self.caution).min(30.0).exp(), candidate)
        };
        let mut candidates: Vec<_> = examine(&self.language, splitter, &line).into_iter().map(odds).collect();
        candidates.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut findings = Vec::new();
        while let Some((odds, best)) = candidates.pop() {
            // An edit that touches the best one agrees on the place, if not on the fix.
            let (mut here, mut all) = (odds, 1.0 + odds);
            for (odds, rival) in candidates
                .extract_if(.., |(_, other)| other.edit.distance(&best.edit.range) <= RIVAL_DISTANCE)
            {
                all += odds;
                here += if rival.edit.distance(&best.edit.range) <= 1 { odds } else { 0.0 };
            }
            if here / all >= self.threshold {
                findings.push(finding(&line, &best, here / all));
            }
        }
        findings
    }
}

fn finding(line: &Line, candidate: &Candidate, score: f32) -> Finding {
    let Edit { operation, range, replacement } = &candidate.edit;
    let kind = match (operation, candidate.particles) {
        (Operation::Insert, [_, true]) => Kind::MissingParticle,
        (Operation::Insert, _) => Kind::Dropped,
        (Operation::Delete, _) => Kind::Extra,
        (Operation::Undouble, _) => Kind::Doubled,
        (Operation::Swap, _) => Kind::Swapped,
        (Operation::Respell, _) => Kind::Kanji,
        (_, [true, true]) => Kind::WrongParticle,
        _ => Kind::Kana,
    };
    // Both copies are shown, since neither is the wrong one.
    let (range, replacement) = match kind {
        Kind::Doubled => (range.start - range.len()..range.end, &line.characters[range.clone()]),
        _ => (range.clone(), &replacement[..]),
    };
    // What is missing goes next to the Japanese before it, and not after a space.
    let last = range.end.checked_sub(1).filter(|&last| Script::of(line.characters[last]) != Script::Other);
    let start = line.origins[range.start];
    let end = last.map_or(start, |last| line.origins[last] + 1);
    let characters = start.min(end)..end;
    Finding { characters, kind, suggestion: Some(String::from_iter(replacement)), score }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;

    static DETECTOR: LazyLock<Detector> = LazyLock::new(|| {
        let corpus = Corpus::from_text(include_str!("../../../assets/demo/corpus-ja.txt"));
        let detector = Detector::train(&corpus, Dictionary::for_tests(), 1, Progress::Hidden).unwrap();
        Detector { threshold: 0.0, ..detector }
    });

    proptest! {
        #[test]
        fn no_edit_of_any_text_touches_latin_or_numbers(
            sentence in "(を|の|は|しま|す|っ|ー|ル|コンピュタ|テレビ|ン|学校|行|々|ヶ|𠮷|A|b1|9|[ 　*()（）、。\u{0}]){0,24}"
        ) {
            for finding in DETECTOR.check(&sentence, &mut Dictionary::for_tests().splitter()) {
                prop_assert!((0.0..=1.0).contains(&finding.score));
                prop_assert!(finding.characters.end <= sentence.chars().count());
                let fixed = finding.applied(&sentence).unwrap();
                let latin = |text: &str| text.replace(|character: char| !character.is_ascii_alphanumeric(), "");
                prop_assert_eq!(latin(&fixed), latin(&sentence));
                prop_assert_ne!(fixed, &*sentence);
            }
        }
    }
}
