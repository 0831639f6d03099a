//! Signs of padding, gibberish and word salad.

use foldhash::HashSet;

use crate::essay::text::{Class, Document, Token, listed, mix};
use crate::essay::vocabulary::{Family, OtherEssays};
use crate::math::moments;

/// The share of an essay in whole repeated sentences that makes it padded. One such sentence is only a conclusion.
const REPEATED_SENTENCES: f32 = 0.12;
/// The words, and the share, that a repeated passage needs, however it is punctuated.
const REPEATED_PASSAGE: (usize, f32) = (50, 0.16);
/// The share in short runs of words from earlier in the essay, or from the prompt, that makes it padded.
/// Learners often restate a thesis.
const REPEATED_RUNS: f32 = 0.45;
const RUN_WORDS: usize = 8;
/// Readability is judged in stretches of this many words.
const STRETCH_WORDS: usize = 16;
/// The share of familiar words that even a beginner's stretch has.
const FAMILIAR: f32 = 0.35;
/// Order is judged over the whole essay, and in overlapping passages of this many tokens.
const PASSAGE_TOKENS: usize = 100;

pub(super) fn is_padded(essay: &Document, prompt: &Document) -> bool {
    let runs = |document: &Document| -> Vec<u32> {
        let words: Vec<u32> = document.words().map(|word| word.word).collect();
        words.windows(RUN_WORDS).map(|run| run.iter().copied().fold(0, mix)).collect()
    };
    let mut seen: HashSet<u32> = runs(prompt).into_iter().collect();
    let (mut copied, mut copied_to, mut passage, mut longest) = (0, 0, 0, 0);
    for (start, _) in runs(essay).into_iter().enumerate().filter(|run| !seen.insert(run.1)) {
        let added = start + RUN_WORDS - copied_to.max(start);
        passage = added + if start <= copied_to { passage } else { 0 };
        (copied, copied_to, longest) = (copied + added, start + RUN_WORDS, longest.max(passage));
    }
    let (sentences, dropped) = essay.repeated;
    let exceeds =
        |tokens: usize, share: f32| tokens as f32 > share * (essay.words().count() + dropped) as f32;
    (sentences > 1 && exceeds(dropped, REPEATED_SENTENCES))
        || (dropped + longest >= REPEATED_PASSAGE.0 && exceeds(dropped + longest, REPEATED_PASSAGE.1))
        || exceeds(dropped + copied, REPEATED_RUNS)
}

/// The length of the words around which hardly any is from the built-in lists or the training essays, or all
/// of an essay that is mostly numbers.
pub(super) fn unreadable_length(essay: &Document, others: OtherEssays<'_>) -> f32 {
    let is_familiar = |word: &Token| {
        listed(word.word).is_some() || others.having(Family::word_key(word.word)) > 0.002 * others.essays
    };
    // Running sums of all the words' weights, and of the familiar ones'.
    let mut sums = vec![(0.0, 0.0)];
    for word in essay.words().filter(|word| word.class != Class::Number) {
        let (weight, (all, familiar)) = (essay.weight(word), sums[sums.len() - 1]);
        sums.push((all + weight, familiar + weight * f32::from(is_familiar(word))));
    }
    let words = sums.len() - 1;
    let numbers = essay.words().count() - words;
    if numbers > words.max(STRETCH_WORDS / 2) {
        return essay.length();
    }
    let is_unreadable = |&at: &usize| {
        let end = (at + STRETCH_WORDS / 2).max(STRETCH_WORDS).min(words);
        let (before, after) = (sums[end.saturating_sub(STRETCH_WORDS)], sums[end]);
        let (length, familiar) = (after.0 - before.0, after.1 - before.1);
        // A few words may all be rare and still be the right answer.
        length >= STRETCH_WORDS as f32 / 2.0 && familiar < FAMILIAR * length
    };
    (0..words).filter(is_unreadable).map(|at| sums[at + 1].0 - sums[at].0).sum()
}

/// For each token, how much more usual it is before its neighbour than before a token further on. In shuffled text
/// that is zero on average, whatever the words are.
pub(super) fn order(essay: &Document, others: OtherEssays<'_>) -> Vec<f32> {
    let gain = |run: &[Token], family: Family| {
        let distant = |at: usize| others.having(family.key(&[run[0], run[at]])).ln_1p();
        others.sharing(family.key(&run[..2])).ln_1p() - (distant(4) + distant(5)) / 2.0
    };
    let runs = essay.tokens.windows(6).filter(|run| run[0].is_word() && run[1].is_word());
    runs.map(|run| gain(run, Family::Words) + gain(run, Family::Shapes)).collect()
}

/// The mean, and its standard error.
pub(super) fn mean_and_error(values: &[f32]) -> (f32, f32) {
    let (mean, spread) = moments(values.iter().map(|&value| value.into()));
    if values.is_empty() { (0.0, 0.0) } else { (mean as f32, spread as f32 / (values.len() as f32).sqrt()) }
}

/// Whether the whole essay, or a passage, is clearly nearer to no order than to the `typical` order.
pub(super) fn is_jumbled(gains: &[f32], typical: f32) -> bool {
    let falls_short = |gains: &[f32], errors: f32| {
        let (mean, error) = mean_and_error(gains);
        gains.len() >= STRETCH_WORDS && mean < 0.35 * typical && mean + errors * error < 0.75 * typical
    };
    let mut passages = gains.windows(PASSAGE_TOKENS).rev().step_by(PASSAGE_TOKENS / 4);
    typical > 0.0 && (falls_short(gains, 2.0) || passages.any(|passage| falls_short(passage, 3.5)))
}
