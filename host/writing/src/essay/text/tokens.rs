//! Splits a line into words and marks. Japanese is split where the script changes, and at listed words.

use std::ops::Range;

use super::lexicon::{self, Class};
use super::{Script, hash_word, mix};

/// A longer run of letters is cut, so that its bytes can be counted in a `u8`.
const LONGEST_WORD_BYTES: usize = 200;
/// The most hiragana in a listed word.
const LONGEST_LISTED: usize = 6;
const KANA_BYTES: usize = 3;

/// A word or a mark, in 16 bytes: a large training set has tens of millions.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Token {
    pub(super) start: u32,
    /// The hash of its text in lower case.
    pub word: u32,
    /// The hash of its root if it can tell one topic from another, or else 0.
    pub stem: u32,
    /// The token as a part of grammar: a function word itself, or a content word's class and inflection.
    pub shape: u16,
    bytes: u8,
    pub class: Class,
}

impl Token {
    pub(super) fn paragraph_break(start: usize) -> Self {
        Self::plain("\n", start, Class::Mark)
    }

    /// Its place in the text.
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.bytes)
    }

    pub fn is_word(&self) -> bool {
        self.class != Class::Mark
    }

    fn plain(text: &str, start: usize, class: Class) -> Self {
        let word = hash_word(text);
        Self { start: start as u32, word, stem: 0, shape: word as u16, bytes: text.len() as u8, class }
    }

    fn shaped(self, form: u8) -> Self {
        Self { shape: mix(self.class as u32, form.into()) as u16, ..self }
    }
}

/// Replaces `tokens` with those of `line`.
pub(super) fn split(line: &str, tokens: &mut Vec<Token>) {
    tokens.clear();
    let (mut start, mut lower_case) = (0, String::new());
    while let Some(first) = line[start..].chars().next() {
        if first == ' ' {
            start += 1;
            continue;
        }
        let (rest, script) = (&line[start..], Script::of(first));
        let run = &rest[..run_length(rest, script)];
        let token = match script {
            Script::None => Token::plain(run, start, Class::Mark),
            Script::Digit => Token::plain(run, start, Class::Number).shaped(0),
            Script::Latin | Script::Other => spaced_word(run, start, &mut lower_case),
            Script::Kanji | Script::Katakana => japanese_word(run, start, script),
            Script::Hiragana => hiragana(run, start),
        };
        start = token.span().end;
        tokens.push(token);
    }
}

/// The bytes at the start of `text` that stay in `script`. Apostrophes and decimal points join what is around them.
fn run_length(text: &str, script: Script) -> usize {
    let mut characters = text.char_indices().skip(1);
    let end = characters.find(|&(at, character)| {
        let joins = || {
            matches!((script, character), (Script::Latin, '\'') | (Script::Digit, '.' | ','))
                && text[at + 1..].starts_with(|next| Script::of(next) == script)
        };
        script == Script::None || at > LONGEST_WORD_BYTES || (Script::of(character) != script && !joins())
    });
    end.map_or(text.len(), |(at, _)| at)
}

fn spaced_word(text: &str, start: usize, lower_case: &mut String) -> Token {
    let mut token = Token::plain(text, start, Class::Noun);
    let listed = lexicon::listed(token.word);
    if let Some(class) = listed.filter(|class| !class.is_content()) {
        token.class = class;
    } else {
        text.clone_into(lower_case);
        lower_case.make_ascii_lowercase();
        let (inflection, root) = lexicon::inflection(lower_case);
        token.class = listed.unwrap_or_else(|| lexicon::guessed(lower_case));
        token = token.shaped(inflection);
        if listed.is_none() && text.len() >= 3 {
            token.stem = hash_word(root[..root.floor_char_boundary(6)].trim_end_matches('e'));
        }
    }
    token.shape ^= u16::from(text.starts_with(char::is_uppercase));
    token
}

fn japanese_word(text: &str, start: usize, script: Script) -> Token {
    let mut token = Token::plain(text, start, Class::Noun);
    let listed = lexicon::listed(token.word);
    token.class = listed.unwrap_or(Class::Noun);
    if listed.is_none() {
        let root = if script == Script::Kanji { 2 } else { 4 };
        token.stem = hash_word(&text[..text.floor_char_boundary(root * KANA_BYTES)]);
    }
    // A lone kanji is most often the root of a verb or an adjective.
    let form = if script == Script::Katakana { 10 } else { 11 + u8::from(text.len() > KANA_BYTES) };
    if token.class.is_content() { token.shaped(form) } else { token }
}

/// The longest listed word that starts `run`, or else all that comes before the next one.
fn hiragana(run: &str, start: usize) -> Token {
    let listed_at = |at: usize| {
        let ends = (1..=LONGEST_LISTED).rev().map(|length| at + length * KANA_BYTES);
        ends.filter_map(|end| run.get(at..end))
            .find_map(|word| Some((word, lexicon::listed(hash_word(word))?)))
    };
    if let Some((word, class)) = listed_at(0) {
        return Token::plain(word, start, class);
    }
    let end = (KANA_BYTES..run.len()).step_by(KANA_BYTES).find(|&at| listed_at(at).is_some());
    let token = Token::plain(&run[..end.unwrap_or(run.len())], start, Class::Kana);
    if token.span().len() > KANA_BYTES { token.shaped(0) } else { token }
}
