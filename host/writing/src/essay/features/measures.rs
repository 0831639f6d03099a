//! The default model's features. Rates of rare events are square roots, which evens out their spread.

use foldhash::{HashMap, HashSet};

use super::Aspect::{Grammar, Length, Linking, Paragraphs, Punctuation, Sentences, Spelling, Vocabulary};
use super::spelling::is_misspelt;
use super::{Feature, fault, feature, share};
use crate::essay::text::{Class, Document, Script, Token, mix};
use crate::essay::vocabulary::{Family, OtherEssays};

/// A word counts as new if it is not among this many before it.
const RECENT_WORDS: usize = 50;
const LONG_SENTENCE_WORDS: usize = 40;
const SHORT_SENTENCE_WORDS: usize = 5;

pub(crate) const MISSPELLINGS: &str = "more words that look misspelt";

/// An essay's features in their fixed order. `typos` is errors per 100 characters, or 0.
pub(crate) fn measure(essay: &Document, typos: f32, others: OtherEssays<'_>) -> Vec<(Feature, f32)> {
    let words: Vec<&Token> = essay.words().collect();
    let mut seen = HashSet::default();
    let distinct = words.iter().copied().filter(|word| seen.insert(word.word)).collect();
    let reading = Reading { essay, others, words, distinct };
    let typos = (fault(Spelling, "more typos", "fewer typos"), typos.sqrt());
    let parts =
        [reading.layout(), reading.vocabulary(), reading.mechanics(), reading.grammar(), reading.linking()];
    parts.into_iter().flatten().chain([typos]).collect()
}

struct Reading<'e> {
    essay: &'e Document,
    others: OtherEssays<'e>,
    words: Vec<&'e Token>,
    distinct: Vec<&'e Token>,
}

fn word_count(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| token.is_word()).count()
}

fn log(count: usize) -> f32 {
    (count as f32).ln_1p()
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0_f32));
    sum / count.max(1.0)
}

/// The share of `items` that pass `test`.
fn rate<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> bool) -> f32 {
    mean(items.into_iter().map(|item| f32::from(test(item))))
}

#[rustfmt::skip]
impl Reading<'_> {
    fn per_word(&self, count: usize) -> f32 {
        share(count, self.words.len())
    }

    fn class_share(&self, class: Class) -> f32 {
        rate(&self.words, |word| word.class == class)
    }

    fn uses(&self, word: &Token) -> f32 {
        self.others.sharing(Family::word_key(word.word))
    }

    fn layout(&self) -> Vec<(Feature, f32)> {
        let sentences: Vec<usize> = self.essay.sentences().map(word_count).collect();
        let paragraphs: Vec<usize> = self.essay.paragraphs().map(|all| all.into_iter().map(word_count).sum()).collect();
        let part = |words: Option<&usize>| self.per_word(words.copied().unwrap_or(0));
        let usual = share(self.words.len(), sentences.len()).max(1.0);
        let spread = mean(sentences.iter().map(|&words| (words as f32 / usual - 1.0).powi(2))).sqrt();
        let in_long_sentences = sentences.iter().filter(|&&words| words > LONG_SENTENCE_WORDS).sum();
        let openings: HashSet<u32> = self.essay.sentences().map(|sentence| sentence[0].word).collect();
        vec![
            (feature(Length, "more words", "fewer words"), log(self.words.len())),
            (feature(Length, "more sentences", "fewer sentences"), log(sentences.len())),
            (feature(Length, "more different words", "fewer different words"), log(self.distinct.len())),
            (feature(Paragraphs, "more paragraphs", "fewer paragraphs"), log(paragraphs.len())),
            (feature(Paragraphs, "more of its text in one paragraph", "more even paragraphs"), part(paragraphs.iter().max())),
            (feature(Paragraphs, "more of its text in the first paragraph", "less of its text in the first paragraph"), part(paragraphs.first())),
            (feature(Paragraphs, "more of its text in the last paragraph", "less of its text in the last paragraph"), part(paragraphs.last())),
            (feature(Paragraphs, "more one-sentence paragraphs", "fewer one-sentence paragraphs"), rate(self.essay.paragraphs(), |all| all.len() == 1)),
            (feature(Sentences, "longer sentences", "shorter sentences"), usual.ln()),
            (feature(Sentences, "less even sentence lengths", "more even sentence lengths"), spread),
            (fault(Sentences, "more very long sentences", "fewer very long sentences"), self.per_word(in_long_sentences)),
            (feature(Sentences, "more very short sentences", "fewer very short sentences"), rate(&sentences, |&words| words < SHORT_SENTENCE_WORDS)),
            (feature(Sentences, "more varied sentence openings", "less varied sentence openings"), share(openings.len(), sentences.len())),
        ]
    }

    fn vocabulary(&self) -> Vec<(Feature, f32)> {
        let letters = |word: &Token| self.essay.spelling(word).chars().count();
        let is_long = |word: &Token| letters(word) >= if self.essay.script(word) == Script::Kanji { 3 } else { 8 };
        let in_script = |script| {
            let words = self.words.iter().filter(|word| self.essay.script(word) == script);
            share(words.map(|word| word.span().len()).sum(), self.essay.text.len())
        };
        let mut last_use = HashMap::default();
        let fresh = rate(self.words.iter().enumerate(), |(at, word)| last_use.insert(word.word, at).is_none_or(|last| at - last > RECENT_WORDS));
        let mut triples = HashSet::default();
        let repeated = rate(self.words.windows(3), |run| !triples.insert(mix(mix(run[0].word, run[1].word), run[2].word)));
        let uses: Vec<f32> = self.distinct.iter().map(|word| self.uses(word)).collect();
        let (rare, uncommon) = ((0.01 * self.others.essays).max(3.0), (0.1 * self.others.essays).max(6.0));
        let unknown = uses.iter().filter(|&&uses| uses == 0.0).count();
        let misspelt = self.distinct.iter().filter(|word| is_misspelt(self.essay, word, self.others)).count();
        vec![
            (feature(Vocabulary, "a wider range of words", "a narrower range of words"), self.distinct.len() as f32 / (self.words.len().max(1) as f32).sqrt()),
            (feature(Vocabulary, "less repetition of words", "more repetition of words"), fresh),
            (fault(Vocabulary, "more repeated phrases", "fewer repeated phrases"), repeated.sqrt()),
            (feature(Vocabulary, "longer words", "shorter words"), mean(self.words.iter().map(|word| letters(word) as f32))),
            (feature(Vocabulary, "more long words", "fewer long words"), rate(&self.distinct, |word| is_long(word))),
            (feature(Vocabulary, "more rare words", "fewer rare words"), rate(&uses, |uses| (1.0..rare).contains(uses))),
            (feature(Vocabulary, "more words beyond the everyday", "fewer words beyond the everyday"), rate(&uses, |uses| (rare..uncommon).contains(uses))),
            (feature(Vocabulary, "plainer words", "rarer words"), mean(uses.iter().filter(|&&uses| uses > 0.0).map(|uses| uses.ln()))),
            (feature(Vocabulary, "more words that other essays do not use", "fewer words of its own"), self.per_word(unknown).sqrt()),
            (feature(Vocabulary, "more kanji", "fewer kanji"), in_script(Script::Kanji)),
            (feature(Vocabulary, "more katakana", "less katakana"), in_script(Script::Katakana).sqrt()),
            (fault(Spelling, MISSPELLINGS, "fewer words that look misspelt"), self.per_word(misspelt).sqrt()),
        ]
    }

    fn mechanics(&self) -> Vec<(Feature, f32)> {
        let (essay, text) = (self.essay, &self.essay.text);
        let spelt = |spellings: &[&str]| essay.tokens.iter().filter(|token| spellings.contains(&essay.spelling(token))).count();
        let is_capital = |token: &Token| essay.spelling(token).starts_with(char::is_uppercase);
        let inner_capitals = essay.tokens.windows(2).filter(|pair| pair[0].is_word() && is_capital(&pair[1]) && pair[1].span().len() > 1);
        let misspaced = text.as_bytes().windows(2).filter(|pair| matches!(pair, [b' ', b',' | b'.'] | [b',' | b'.', b'a'..=b'z' | b'A'..=b'Z']));
        let starts_small = |sentence: &[Token]| essay.spelling(&sentence[0]).starts_with(char::is_lowercase);
        vec![
            (feature(Punctuation, "more commas", "fewer commas"), self.per_word(spelt(&[",", "、"])).sqrt()),
            (feature(Punctuation, "more apostrophes", "fewer apostrophes"), self.per_word(text.matches('\'').count()).sqrt()),
            (fault(Punctuation, "more sentences without a capital", "fewer sentences without a capital"), rate(essay.sentences(), starts_small).sqrt()),
            (fault(Punctuation, "more uses of “i” for “I”", "fewer uses of “i” for “I”"), self.per_word(spelt(&["i"])).sqrt()),
            (fault(Punctuation, "more capitals inside sentences", "fewer capitals inside sentences"), self.per_word(inner_capitals.count()).sqrt()),
            (fault(Punctuation, "more misplaced spaces at punctuation", "fewer misplaced spaces at punctuation"), share(misspaced.count(), essay.sentences().len()).sqrt()),
            (fault(Punctuation, "more paragraphs without a full stop", "fewer paragraphs without a full stop"), rate(text.lines(), |line| !line.ends_with(['.', '!', '?', '"', '。', '」']))),
        ]
    }

    fn grammar(&self) -> Vec<(Feature, f32)> {
        let (tokens, others) = (&self.essay.tokens, self.others);
        let uses: Vec<f32> = tokens.iter().map(|token| self.uses(token)).collect();
        // For each pair of neighbours: the essays that have it, and about how many have both words somewhere.
        let pairs = tokens.windows(2).zip(uses.windows(2));
        let pairs: Vec<_> = pairs.map(|(pair, uses)| (others.sharing(Family::Words.key(pair)), uses[0] * uses[1] / others.essays)).collect();
        let of_common_words = pairs.iter().filter(|pair| pair.1 > 0.1 * others.essays);
        let patterns: Vec<f32> = tokens.windows(3).map(|run| others.sharing(Family::Shapes.key(run))).collect();
        let function_words = self.distinct.iter().filter(|word| word.stem == 0 && !word.class.is_content()).count();
        let is_polite = |sentence: &[Token]| sentence.iter().any(|token| ["です", "でし", "ます", "まし", "ませ"].iter().any(|form| token.class == Class::Auxiliary && self.essay.spelling(token).contains(form)));
        vec![
            (fault(Grammar, "more unusual pairs of words", "fewer unusual pairs of words"), rate(&pairs, |pair| pair.0 == 0.0)),
            (fault(Grammar, "more everyday words joined in unusual ways", "fewer everyday words joined in unusual ways"), rate(of_common_words, |pair| pair.0 == 0.0).sqrt()),
            (feature(Grammar, "more words that go together", "fewer words that go together"), mean(pairs.iter().map(|pair| ((pair.0 + 1.0) / (0.02 * pair.1 + 1.0)).ln()))),
            (fault(Grammar, "more unusual word order", "less unusual word order"), rate(&patterns, |&uses| uses == 0.0)),
            (feature(Grammar, "plainer constructions", "rarer constructions"), mean(patterns.iter().map(|uses| uses.ln_1p()))),
            (feature(Grammar, "a wider range of grammar words", "a narrower range of grammar words"), function_words as f32 / (self.words.len().max(1) as f32).sqrt()),
            (feature(Grammar, "more です and ます forms", "fewer です and ます forms"), rate(self.essay.sentences(), is_polite)),
            (feature(Grammar, "more nouns", "fewer nouns"), self.class_share(Class::Noun)),
            (feature(Grammar, "more verbs", "fewer verbs"), self.class_share(Class::Verb)),
            (feature(Grammar, "more adjectives", "fewer adjectives"), self.class_share(Class::Adjective)),
            (feature(Grammar, "more adverbs", "fewer adverbs"), self.class_share(Class::Adverb)),
            (feature(Grammar, "more pronouns", "fewer pronouns"), self.class_share(Class::Pronoun)),
            (feature(Grammar, "more determiners", "fewer determiners"), self.class_share(Class::Determiner)),
            (feature(Grammar, "more prepositions or particles", "fewer prepositions or particles"), self.class_share(Class::Preposition)),
            (feature(Grammar, "more auxiliary verbs", "fewer auxiliary verbs"), self.class_share(Class::Auxiliary)),
        ]
    }

    fn linking(&self) -> Vec<(Feature, f32)> {
        let connectives = self.distinct.iter().filter(|word| word.class == Class::Connective).count();
        let neighbours = self.essay.sentences().zip(self.essay.sentences().skip(1));
        let carries_on = |(first, second): (&[Token], &[Token])| {
            let stems: HashSet<u32> = first.iter().map(|token| token.stem).collect();
            second.iter().any(|token| token.stem != 0 && stems.contains(&token.stem))
        };
        vec![
            (feature(Linking, "more linking words", "fewer linking words"), self.class_share(Class::Connective).sqrt()),
            (feature(Linking, "a wider range of linking words", "a narrower range of linking words"), log(connectives)),
            (feature(Linking, "more clauses strung together", "fewer clauses strung together"), self.class_share(Class::Conjunction)),
            (feature(Linking, "more sentences that take up the one before", "fewer sentences that take up the one before"), rate(neighbours, carries_on)),
        ]
    }
}
