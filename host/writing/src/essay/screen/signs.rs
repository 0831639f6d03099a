//! Signs of padding, gibberish and word salad.

use foldhash::HashSet;

use crate::essay::scale::moments;
use crate::essay::text::{Class, Document, Token, listed, mix};
use crate::essay::vocabulary::{Family, Others};

/// The share of an essay in whole repeated sentences that makes it padded. One such sentence is only a conclusion.
const REPEATED_SENTENCES: f32 = 0.12;
/// The same for runs of words that came before, or in the prompt. Learners often restate a thesis.
const REPEATED_RUNS: f32 = 0.45;
const RUN_WORDS: usize = 8;
/// Readability is judged in stretches of this many words.
const STRETCH_WORDS: usize = 16;
/// The share of familiar words that even a beginner's stretch has.
const FAMILIAR: f32 = 0.35;
/// Order is judged over the whole essay, and in passages of at least this many tokens.
const PASSAGE_TOKENS: usize = 100;

pub(super) fn is_padded(essay: &Document, prompt: &Document) -> bool {
    let runs = |document: &Document| -> Vec<u32> {
        let words: Vec<u32> = document.words().map(|word| word.word).collect();
        words.windows(RUN_WORDS).map(|run| run.iter().copied().fold(0, mix)).collect()
    };
    let mut seen: HashSet<u32> = runs(prompt).into_iter().collect();
    let (mut copied, mut copied_to) = (0, 0);
    for (start, _) in runs(essay).into_iter().enumerate().filter(|run| !seen.insert(run.1)) {
        copied += start + RUN_WORDS - copied_to.max(start);
        copied_to = start + RUN_WORDS;
    }
    let (sentences, dropped) = essay.repeated;
    let whole = (essay.words().count() + dropped) as f32;
    (sentences > 1 && dropped as f32 > REPEATED_SENTENCES * whole)
        || (copied + dropped) as f32 > REPEATED_RUNS * whole
}

/// The length of the stretches that have hardly a word from the built-in lists or the training essays.
pub(super) fn unreadable_length(essay: &Document, others: Others<'_>) -> f32 {
    let words: Vec<&Token> = essay.words().collect();
    let is_familiar = |word: &Token| {
        word.class != Class::Number
            && (listed(word.word).is_some()
                || others.having(Family::word_key(word.word)) > 0.002 * others.essays)
    };
    let unreadable = |stretch: &[&Token]| {
        let length: f32 = stretch.iter().map(|word| essay.weight(word)).sum();
        let familiar: f32 =
            stretch.iter().filter(|word| is_familiar(word)).map(|word| essay.weight(word)).sum();
        // A few words may all be rare and still be the right answer.
        if length >= STRETCH_WORDS as f32 / 2.0 && familiar < FAMILIAR * length { length } else { 0.0 }
    };
    words.chunks(STRETCH_WORDS).map(unreadable).sum()
}

/// For each token, how much more usual it is before its neighbour than before a token further on. In shuffled text
/// that is nothing on average, whatever the words are.
pub(super) fn order(essay: &Document, others: Others<'_>) -> Vec<f32> {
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
    let passages = (gains.len() / PASSAGE_TOKENS).max(1);
    let mut passages = gains.chunks(gains.len().div_ceil(passages).max(1));
    typical > 0.0 && (falls_short(gains, 2.0) || passages.any(|passage| falls_short(passage, 3.5)))
}
