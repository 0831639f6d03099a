//! Cuts text into sentences, and spells each one way, so that how it was typed or saved changes no finding.

use std::ops::Range;

use unicode_normalization::char::{compose, decompose_canonical, decompose_compatible};

use super::Finding;
use crate::characters::{is_invisible, is_line_end};

/// A run of more characters than this without a full stop is cut.
const LONGEST: usize = 500;
const BRACKETS: [(char, char); 5] = [('「', '」'), ('『', '』'), ('（', '）'), ('(', ')'), ('｢', '｣')];

/// A Japanese sentence of a text.
pub(crate) struct Sentence<'t> {
    /// The sentence as [`normalised`] spells it.
    pub text: String,
    pub given: &'t str,
    /// Where it starts in the whole text, in characters.
    pub start: usize,
    /// Where it starts in the whole text, in bytes.
    pub byte: usize,
    /// For each character of `text`, its characters in `given`.
    sources: Vec<Range<u16>>,
}

impl Sentence<'_> {
    /// Moves a finding from `text` to the whole text as given. One with no characters, which inserts, is widened
    /// to its neighbours.
    pub fn place(&self, mut finding: Finding) -> Finding {
        let Range { start, end } = finding.characters;
        let given = |characters: Range<usize>| {
            usize::from(self.sources[characters.start].start)
                ..usize::from(self.sources[characters.end - 1].end)
        };
        let characters = if start < end {
            given(start..end)
        } else {
            let around = given(start.saturating_sub(1)..self.sources.len().min(end + 1));
            let gap = self.sources.get(start).map_or(around.end, |after| after.start.into());
            let part = |range: Range<usize>| self.given.chars().take(range.end).skip(range.start);
            finding.suggestion = finding.suggestion.map(|missing| {
                part(around.start..gap).chain(missing.chars()).chain(part(gap..around.end)).collect()
            });
            around
        };
        Finding { characters: self.start + characters.start..self.start + characters.end, ..finding }
    }
}

/// The sentences that have any Japanese in them.
pub(crate) fn sentences(text: &str) -> impl Iterator<Item = Sentence<'_>> {
    let mut counted = (0, 0);
    spans(text).filter_map(move |bytes| {
        counted = (bytes.start, counted.1 + text[counted.0..bytes.start].chars().count());
        let (given, mut sources) = (&text[bytes], Vec::<Range<u16>>::new());
        let text = normalise(given, |position, is_new| match sources.last_mut() {
            _ if is_new => sources.push(position as u16..position as u16 + 1),
            Some(last) => last.end = position as u16 + 1,
            None => {}
        });
        is_japanese(&text).then_some(Sentence { text, given, start: counted.1, byte: counted.0, sources })
    })
}

/// Where each sentence is, in bytes, without the space around it. A line's end also ends a sentence.
pub(crate) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start =
            end + text[end..].find(|letter: char| !letter.is_whitespace() && !is_invisible(letter))?;
        end = start + first_length(&text[start..]);
        Some(start..start + text[start..end].trim_end().len())
    })
}

/// The bytes in the first sentence. A full stop in brackets ends nothing, unless they are never closed.
fn first_length(text: &str) -> usize {
    let (mut closers, mut stop_in_brackets, mut pause) = (Vec::new(), None, None);
    let mut previous = ' ';
    for (count, (at, letter)) in text.char_indices().enumerate() {
        let after = at + letter.len_utf8();
        if is_line_end(letter) {
            return stop_in_brackets.unwrap_or(at);
        } else if count == LONGEST {
            return stop_in_brackets.or(pause).unwrap_or(at);
        } else if is_stop(letter) {
            // These are also part of numbers, addresses and code.
            let is_doubtful = matches!(letter, '．' | '!' | '?') && !is_japanese_letter(previous);
            if is_doubtful || text[after..].starts_with(is_stop) {
                continue;
            } else if closers.is_empty() {
                return after;
            }
            stop_in_brackets.get_or_insert(after);
        } else if closers.last() == Some(&letter) {
            closers.pop();
            stop_in_brackets = stop_in_brackets.filter(|_| !closers.is_empty());
        } else if let Some(&(_, closer)) = BRACKETS.iter().find(|(opener, _)| *opener == letter) {
            closers.push(closer);
        } else if matches!(letter, '、' | '，' | '､' | ' ' | '\u{3000}') {
            pause = Some(after);
        }
        previous = letter;
    }
    stop_in_brackets.unwrap_or(text.len())
}

pub(crate) fn is_stop(letter: char) -> bool {
    matches!(letter, '。' | '｡' | '．' | '！' | '？' | '!' | '?')
}

pub(crate) fn is_kanji(letter: char) -> bool {
    matches!(letter, '々' | '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn is_japanese_letter(letter: char) -> bool {
    matches!(letter, 'ぁ'..='ヺ' | 'ー' | 'ｦ'..='ﾟ') || is_kanji(letter)
}

pub(crate) fn is_japanese(text: &str) -> bool {
    text.chars().any(is_japanese_letter)
}

/// Text with full-width kana, composed voicing marks, ASCII letters and digits, and nothing invisible.
pub(crate) fn normalised(text: &str) -> String {
    normalise(text, |_, _| {})
}

/// Tells `trace` the position of each given character, and whether it starts a character of the result.
fn normalise(given: &str, mut trace: impl FnMut(usize, bool)) -> String {
    let mut text = String::with_capacity(given.len());
    for (position, mut letter) in given.chars().enumerate() {
        match letter {
            // Half-width kana, full-width letters and digits, and the radicals that PDFs give for kanji.
            '｡'..='ﾟ' | '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' | '\u{2f00}'..='\u{2fd5}' => {
                decompose_compatible(letter, |usual| letter = usual);
            }
            '\u{f900}'..='\u{faff}' => decompose_canonical(letter, |usual| letter = usual),
            _ => {}
        }
        let is_mark = matches!(letter, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}');
        let composed =
            if is_mark { text.chars().next_back().and_then(|base| compose(base, letter)) } else { None };
        if let Some(composed) = composed {
            text.pop();
            text.push(composed);
        } else if !is_invisible(letter) {
            text.push(letter);
        }
        trace(position, composed.is_none() && !is_invisible(letter));
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::Kind;
    use super::*;

    fn texts(text: &str) -> Vec<String> {
        sentences(text).map(|sentence| sentence.text).collect()
    }

    #[test]
    fn stops_end_sentences_except_in_brackets_and_numbers() {
        assert_eq!(
            texts(
                "題\r\n　彼は「行く。すぐに。」と言った。本当か！？約３．５倍だ．Only English. \n「閉じない。次だ。"
            ),
            [
                "題",
                "彼は「行く。すぐに。」と言った。",
                "本当か！？",
                "約3．5倍だ．",
                "「閉じない。",
                "次だ。"
            ]
        );
        let endless = texts(&"とても長い、".repeat(200));
        assert!(endless.len() == 3 && endless.iter().all(|part| part.ends_with('、')));
    }

    #[test]
    fn findings_return_to_the_text_as_given() {
        let text = "\u{feff}𠮷。\r\nﾃﾞｰﾀか\u{3099}葛\u{e0100}城";
        let sentence = sentences(text).nth(1).unwrap();
        assert_eq!(sentence.text, "データが葛城");
        let place = |characters| {
            let suggestion = Some("を".into());
            let finding = sentence.place(Finding { characters, kind: Kind::Dropped, suggestion, score: 1.0 });
            (finding.found(text), finding.suggestion.unwrap())
        };
        assert_eq!(place(3..4), ("か\u{3099}", "を".into()));
        assert_eq!(place(1..1), ("ﾃﾞｰ", "ﾃﾞをｰ".into()));
        assert_eq!(place(5..5), ("葛\u{e0100}城", "葛\u{e0100}を城".into()));
        assert_eq!(place(0..0), ("ﾃﾞ", "をﾃﾞ".into()));
        assert_eq!(place(6..6), ("城", "城を".into()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn sentences_lose_only_space(text in "[あか゛\u{3099}ｶﾞ𠮷a。！「」（ \r\n]{0,40}") {
            let kept: String = spans(&text).map(|bytes| &text[bytes]).collect();
            prop_assert_eq!(kept.replace(' ', ""), text.replace([' ', '\r', '\n'], ""));
            for sentence in sentences(&text) {
                prop_assert_eq!(sentence.sources.len(), sentence.text.chars().count());
                prop_assert!(text.chars().skip(sentence.start).collect::<String>().starts_with(sentence.given));
            }
        }
    }
}
