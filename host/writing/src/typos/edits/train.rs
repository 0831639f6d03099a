//! Counts a corpus, and trains the ranker on typos put into a part that was not yet counted.

use rand::{Rng, RngExt};
use rayon::prelude::*;
use thetabox_files::{Progress, Result};
use thetabox_numeric::random::{Generator, generator};

use super::disguise::{Nouns, with_hiragana, with_latin};
use super::evidence::{Candidate, examine};
use super::language::{Language, LanguageCounts, SplitSentence};
use super::line::Line;
use super::ngrams::first_slot;
use super::polite::politely;
use super::ranker::{Example, Ranker};
use super::slips::{Typo, mistype};
use super::words::{Word, hash};
use crate::japanese::{Dictionary, Splitter};
use crate::typos::Corpus;

/// Sentences are held out this many in a row, so that their articles go with them.
const BLOCK: usize = 100;
/// The most characters held out.
const HELD_OUT: usize = 3_000_000;
/// A sentence is skipped if it repeats one of about this many before it.
const RECENT_SENTENCES: usize = 1 << 22;
/// A small corpus is mostly held out, so it is split into this many folds, each judged by the counts of the rest.
const FOLDS: usize = 4;
/// The ranker sees about this many sentences, or each held-out one `MOST_ROUNDS` times.
const EXAMPLES: usize = 60_000;
const MOST_ROUNDS: usize = 8;

/// The shares of sentences that are made polite, that get Latin nouns, and that get hiragana for kanji.
const POLITE: f64 = 0.3;
const LATIN: f64 = 0.08;
const HIRAGANA: f64 = 0.04;
/// The shares of the ranker's sentences that get other nouns, are cut as a heading or a wrapped line is, and get a
/// typo.
const DISGUISED: f64 = 0.4;
const CUT: f64 = 0.1;
const MISTYPED: f64 = 0.6;

/// Subtracted from the ranker's log-odds, since typos are rarer in users' text than in training. This keeps false
/// alarms on other domains under one in 1,000 characters.
const CAUTION: f32 = 1.0;
/// A corpus of fewer characters shows the ranker too little of what is sound, and calls for more caution.
const ENOUGH_CHARACTERS: usize = 200_000;

/// The language's models, the ranker, and the caution to subtract from its log-odds.
pub(super) fn train(
    corpus: &Corpus,
    dictionary: &Dictionary,
    seed: u64,
    progress: Progress<'_>,
) -> Result<(Language, Ranker, f32)> {
    let generator = &mut generator(seed, 0);
    let (mut counts, held_out) = count(corpus, dictionary, generator, progress)?;
    let task = progress.task("Learning from injected typos", None);
    let rounds = (EXAMPLES / held_out.len().max(1)).clamp(1, MOST_ROUNDS);
    let folds = if counts.characters() < HELD_OUT { FOLDS } else { 1 };
    let mut examples = Vec::new();
    let mut earlier = 0;
    for fold in held_out.chunks(held_out.len().div_ceil(folds).max(1)) {
        let later = &held_out[earlier + fold.len()..];
        let language = if later.is_empty() { counts.finish() } else { counts.with(later).finish() };
        for _ in 0..rounds {
            examples.extend(examples_from(&language, dictionary, fold, generator));
            task.advance(1)?;
        }
        counts.add(fold);
        earlier += fold.len();
    }
    let (language, ranker) = rayon::join(|| counts.finish(), || Ranker::fit(examples, generator, progress));
    let shortfall = (ENOUGH_CHARACTERS as f32 / counts.characters().max(1) as f32).max(1.0);
    Ok((language, ranker?, CAUTION + shortfall.sqrt().ln()))
}

/// Does `work` on each item, with random choices that do not depend on which thread does it.
fn each<'d, T: Sync, U: Send>(
    items: &[T],
    dictionary: &'d Dictionary,
    seeds: &mut Generator,
    work: impl Fn(&T, &mut Splitter<'d>, &mut Generator) -> U + Sync,
) -> Vec<U> {
    let seed = seeds.next_u64();
    let work = |splitter: &mut _, (index, item)| work(item, splitter, &mut generator(seed, index as u64));
    items.par_iter().enumerate().with_min_len(64).map_init(|| dictionary.splitter(), work).collect()
}

fn split<'d>(splitter: &mut Splitter<'d>, text: Vec<char>) -> SplitSentence<'d> {
    let words = Word::split(splitter, &text);
    (text, words)
}

/// Counts all but a random sample of blocks, which it returns.
fn count<'d>(
    corpus: &Corpus,
    dictionary: &'d Dictionary,
    generator: &mut Generator,
    progress: Progress<'_>,
) -> Result<(LanguageCounts, Vec<SplitSentence<'d>>)> {
    let mut counts = LanguageCounts::new();
    // Each block draws a random number, and those with the lowest are held out.
    let mut blocks: Vec<(u64, Vec<SplitSentence>)> = Vec::new();
    let (mut waiting, mut recent) = (Vec::new(), vec![0; RECENT_SENTENCES]);
    corpus.each_batch(progress, "Counting", |mut batch| {
        // A held-out sentence that was also counted would teach that all sound text is familiar.
        batch.retain(|sentence| {
            let key = hash(sentence.chars());
            std::mem::replace(&mut recent[first_slot(key, RECENT_SENTENCES)], key) != key
        });
        let (mut sentences, ()) = rayon::join(
            || {
                each(&batch, dictionary, generator, |sentence, splitter, generator| {
                    vary(sentence, splitter, generator)
                })
                .into_iter()
            },
            || counts.add(&std::mem::take(&mut waiting)),
        );
        while sentences.len() > 0 {
            blocks.push((generator.next_u64(), sentences.by_ref().take(BLOCK).collect()));
        }
        blocks.sort_by_key(|(lot, _)| *lot);
        let mut characters = 0;
        let held = blocks.iter().take_while(|(_, block)| {
            characters += block.iter().map(|(text, _)| text.len()).sum::<usize>();
            characters <= HELD_OUT
        });
        let held = held.count();
        waiting.extend(blocks.drain(held..).flat_map(|(_, block)| block));
        Ok(())
    })?;
    counts.add(&waiting);
    Ok((counts, blocks.into_iter().flat_map(|(_, block)| block).collect()))
}

/// A sentence of the corpus, at times in a style that the corpus may lack.
fn vary<'d>(sentence: &str, splitter: &mut Splitter<'d>, generator: &mut Generator) -> SplitSentence<'d> {
    let mut text = Line::new(sentence).characters;
    if generator.random_bool(POLITE) {
        text = politely(splitter, &String::from_iter(text), generator).chars().collect();
    }
    let sentence = split(splitter, text);
    let respelled = match generator.random::<f64>() {
        lot if lot < LATIN => with_latin(&sentence, generator),
        lot if lot < LATIN + HIRAGANA => with_hiragana(&sentence, generator),
        _ => return sentence,
    };
    split(splitter, respelled)
}

/// A training example from each sentence, none of which `language` has counted.
fn examples_from(
    language: &Language,
    dictionary: &Dictionary,
    sentences: &[SplitSentence],
    generator: &mut Generator,
) -> Vec<Example> {
    let nouns = Nouns::new(sentences);
    let examples = each(sentences, dictionary, generator, |sentence, splitter, generator| {
        let mut text =
            nouns.shuffled(sentence, if generator.random_bool(DISGUISED) { 0.6 } else { 0.0 }, generator);
        if !text.is_empty() && generator.random_bool(CUT) {
            let rest = text.split_off(generator.random_range(0..text.len()));
            text = if generator.random() { rest } else { text };
        }
        let (sound, words) = &split(splitter, text);
        let typo = generator
            .random_bool(MISTYPED)
            .then(|| mistype(sound, words, &language.homophones, generator))
            .flatten();
        let line = Line::of_prose(typo.as_ref().map_or(sound, |typo| &typo.text));
        marked(examine(language, splitter, &line), sound, typo.as_ref())
    });
    examples.into_iter().filter(|example| !example.is_empty()).collect()
}

/// The right candidates restore the `sound` text. If none does, those in the right place are right.
fn marked(candidates: Vec<Candidate>, sound: &[char], typo: Option<&Typo>) -> Example {
    let restores = |candidate: &Candidate| typo.is_some_and(|typo| candidate.edit.apply(&typo.text) == sound);
    let touches =
        |candidate: &Candidate| typo.is_some_and(|typo| candidate.edit.distance(&typo.characters) == 0);
    let can_restore = candidates.iter().any(restores);
    let mark = |candidate: Candidate| {
        let right = if can_restore { restores(&candidate) } else { touches(&candidate) };
        (candidate.evidence, right)
    };
    candidates.into_iter().map(mark).collect()
}
