//! An essay as paragraphs, sentences and words. No dictionary is used, so none can change a score.

mod hash;
mod lexicon;
mod normal;
mod script;
mod tokens;

use std::ops::Range;

use foldhash::HashSet;
pub(super) use hash::{hash_word, mix};
pub(super) use lexicon::{Class, listed};
pub(super) use normal::normalise;
pub use script::Language;
pub(super) use script::Script;
pub(super) use tokens::Token;

/// A shorter sentence, such as "Why?", may come again and be no padding.
const SHORTEST_REPEAT: usize = 4;

/// An essay without the sentences that repeat an earlier one or the prompt, which must earn nothing.
#[derive(Debug, Default)]
pub(super) struct Document {
    /// Normalised, with a line to a paragraph.
    pub text: String,
    /// The hash of `text`.
    pub hash: u32,
    pub tokens: Vec<Token>,
    /// Each sentence's range of tokens.
    sentences: Vec<Range<usize>>,
    /// Each paragraph's range of sentences.
    paragraphs: Vec<Range<usize>>,
    /// How many sentences were left out as repeats, and how many tokens they had.
    pub repeated: (usize, usize),
}

impl Document {
    pub fn new(text: &str, prompt: &Self) -> Self {
        let text = normalise(text);
        let mut seen: HashSet<u32> = prompt.sentences().map(hash_sentence).collect();
        let (mut document, mut tokens) = (Self::default(), Vec::new());
        for line in text.lines() {
            tokens::split(line, &mut tokens);
            let (mut rest, first) = (&tokens[..], document.sentences.len());
            while !rest.is_empty() {
                let sentence;
                (sentence, rest) = rest.split_at(sentence_length(line, rest));
                if sentence.len() < SHORTEST_REPEAT || seen.insert(hash_sentence(sentence)) {
                    document.push(line, sentence, document.sentences.len() == first);
                } else {
                    document.repeated = (document.repeated.0 + 1, document.repeated.1 + sentence.len());
                }
            }
            document.paragraphs.extend(Some(first..document.sentences.len()).filter(|kept| !kept.is_empty()));
        }
        document.hash = hash_word(&document.text);
        document.text.shrink_to_fit();
        document.tokens.shrink_to_fit();
        document
    }

    fn push(&mut self, line: &str, sentence: &[Token], starts_paragraph: bool) {
        let span = span(sentence);
        if starts_paragraph && !self.text.is_empty() {
            self.tokens.push(Token::paragraph_break(self.text.len()));
            self.text.push('\n');
        } else if !starts_paragraph && line[..span.start].ends_with(' ') {
            self.text.push(' ');
        }
        self.sentences.push(self.tokens.len()..self.tokens.len() + sentence.len());
        for mut token in sentence.iter().copied() {
            token.start = (token.span().start - span.start + self.text.len()) as u32;
            self.tokens.push(token);
        }
        self.text.push_str(&line[span]);
    }

    pub fn sentences(&self) -> impl ExactSizeIterator<Item = &[Token]> + Clone {
        self.sentences.iter().map(|range| &self.tokens[range.clone()])
    }

    /// Each paragraph's sentences.
    pub fn paragraphs(&self) -> impl ExactSizeIterator<Item = Vec<&[Token]>> {
        let tokens = |range: &Range<usize>| &self.tokens[range.clone()];
        self.paragraphs.iter().map(move |range| self.sentences[range.clone()].iter().map(tokens).collect())
    }

    pub fn words(&self) -> impl Iterator<Item = &Token> + Clone {
        self.tokens.iter().filter(|token| token.is_word())
    }

    pub fn spelling(&self, token: &Token) -> &str {
        &self.text[token.span()]
    }

    /// The text from the first of some tokens to the last.
    pub fn quote(&self, tokens: &[Token]) -> &str {
        &self.text[span(tokens)]
    }

    /// The text of some tokens, widened so that a Japanese word keeps the hiragana that follow it.
    pub fn phrase(&self, tokens: Range<usize>) -> &str {
        const REACH: usize = 4;
        let is_kana =
            |at: usize| self.tokens.get(at).is_some_and(|token| self.script(token) == Script::Hiragana);
        let before = (1..=tokens.start)
            .rev()
            .take(REACH)
            .take_while(|&at| is_kana(at) && self.tokens[at - 1].is_word());
        let after = (tokens.end..).take(REACH).take_while(|&at| is_kana(at));
        self.quote(&self.tokens[tokens.start - before.count()..tokens.end + after.count()])
    }

    pub fn script(&self, token: &Token) -> Script {
        self.spelling(token).chars().next().map_or(Script::None, Script::of)
    }

    /// How much a word says, in English words. Two Japanese characters say about as much as one.
    pub fn weight(&self, word: &Token) -> f32 {
        if self.script(word).is_japanese() { word.span().len() as f32 / 6.0 } else { 1.0 }
    }

    /// The weight of its words.
    pub fn length(&self) -> f32 {
        self.words().map(|word| self.weight(word)).sum()
    }

    /// The weight of the words in a language's script, or for `None`, in any other.
    pub fn length_in(&self, language: Option<Language>) -> f32 {
        let words = self.words().filter(|word| word.class != Class::Number);
        words.filter(|word| self.script(word).language() == language).map(|word| self.weight(word)).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.words().next().is_none()
    }
}

fn span(tokens: &[Token]) -> Range<usize> {
    tokens.first().zip(tokens.last()).map_or(0..0, |(first, last)| first.span().start..last.span().end)
}

/// The tokens up to the first full stop, with any marks that close on it.
fn sentence_length(line: &str, tokens: &[Token]) -> usize {
    let text = |at: usize| tokens.get(at).map_or("", |token| &line[token.span()]);
    let is_stop = |at: usize| match text(at) {
        "." => at == 0 || !matches!(text(at - 1), "Mr" | "Mrs" | "Ms" | "Dr" | "St" | "vs" | "e" | "g" | "U"),
        "!" | "?" | "。" => !matches!(text(at + 1), "」" | "』"),
        _ => false,
    };
    let closes = |at: usize| {
        matches!(text(at), "." | "!" | "?" | "。" | "\"" | "'" | ")")
            && tokens[at - 1].span().end == tokens[at].span().start
    };
    let stop = (0..tokens.len()).find(|&at| !tokens[at].is_word() && is_stop(at));
    stop.and_then(|stop| (stop + 1..tokens.len()).find(|&at| !closes(at))).unwrap_or(tokens.len())
}

fn hash_sentence(tokens: &[Token]) -> u32 {
    tokens.iter().filter(|token| token.is_word()).fold(0, |hash, token| mix(hash, token.word))
}

#[cfg(test)]
pub(super) fn document(text: &str) -> Document {
    Document::new(text, &Document::default())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn sentences(document: &Document) -> Vec<&str> {
        document.sentences().map(|sentence| document.quote(sentence)).collect()
    }

    #[test]
    fn english_is_split_and_tagged() {
        let essay = document("Mr. Li didn't pay 3.50. \"Why?\" she asked angrily\n\nNo");
        assert_eq!(sentences(&essay), ["Mr. Li didn't pay 3.50.", "\"Why?\"", "she asked angrily", "No"]);
        assert_eq!(essay.paragraphs().map(|sentences| sentences.len()).collect::<Vec<_>>(), [3, 1]);
        let classes: Vec<_> = essay.words().skip(2).take(7).map(|word| word.class).collect();
        use Class::*;
        assert_eq!(classes, [Auxiliary, Verb, Number, Conjunction, Pronoun, Verb, Adverb]);
    }

    #[test]
    fn japanese_is_split_without_a_dictionary() {
        let essay = document("しかし、私は都会に住みたいです。「バスだ。」と言う。");
        assert_eq!(sentences(&essay).len(), 2);
        let words: Vec<_> = essay.words().take(8).map(|word| essay.spelling(word)).collect();
        assert_eq!(words, ["しかし", "私", "は", "都会", "に", "住", "み", "たい"]);
        assert_eq!(essay.phrase(5..7), "都会に住みたいです");
    }

    #[test]
    fn repeats_and_the_prompt_are_left_out() {
        let text = "Do you like cats? I like them all. Yes. Yes.\nI like them ALL!\nThat is it.";
        let essay = Document::new(text, &document("Do you like cats?"));
        assert_eq!((&*essay.text, essay.repeated), ("I like them all. Yes. Yes.\nThat is it.", (2, 10)));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn tokens_cover_any_text(text in "([a-cA .,'!\n0-2ぁ-ゖァ漢𠮷。」é]|\\PC){0,80}|は{90}|é{150}") {
            let essay = document(&text);
            let joined: String = essay.tokens.iter().map(|token| essay.spelling(token)).collect();
            prop_assert_eq!(joined, essay.text.replace(' ', ""));
        }
    }
}
