//! A sentence as the models see it: Latin text and numbers are one character each, and what is not prose is gone.

use std::ops::Range;

use super::kana::Script;

/// Stands for Latin text or code.
pub(super) const FOREIGN: char = 'A';
/// Stands for a number. The dictionary knows this digit with its counters.
const NUMBER: char = '１';

#[derive(Default)]
pub(super) struct Line {
    pub characters: Vec<char>,
    /// Where each character begins in the sentence.
    pub origins: Vec<usize>,
}

impl Line {
    pub fn new(sentence: &str) -> Self {
        let text: Vec<char> = sentence.chars().map(narrow).collect();
        let mut line = Self::default();
        let mut place = 0;
        while place < text.len() {
            let rest = &text[place..];
            let after_kanji = line.characters.last().is_some_and(|&last| Script::of(last) == Script::Kanji);
            let (length, stand_in) = match rest[0] {
                '(' if after_kanji && let Some(length) = reading(rest) => (length, None),
                '(' if let Some(length) = latin_brackets(rest) => (length, Some(FOREIGN)),
                '(' => (1, Some('（')),
                ')' => (1, Some('）')),
                first if first.is_whitespace() => (1, None),
                first if is_latin(first) => latin(rest),
                '，' => (1, Some('、')),
                '．' => (1, Some('。')),
                other => (1, Some(other)),
            };
            if let Some(character) = stand_in {
                line.push(character, place);
            }
            place += length;
        }
        line
    }

    /// A line whose characters need no change.
    pub fn of_prose(characters: &[char]) -> Self {
        Self { characters: characters.to_vec(), origins: (0..characters.len()).collect() }
    }

    fn push(&mut self, character: char, origin: usize) {
        match self.characters.last_mut() {
            Some(last @ (&mut FOREIGN | &mut NUMBER)) if matches!(character, FOREIGN | NUMBER) => {
                *last = if *last == character { character } else { FOREIGN };
            }
            _ => {
                self.characters.push(character);
                self.origins.push(origin);
            }
        }
    }

    /// Whether nothing was left out between the Japanese characters in and beside `range`. A space or a reading there
    /// may do the work of a particle.
    pub fn is_unbroken(&self, range: &Range<usize>) -> bool {
        (range.start.max(1)..self.characters.len().min(range.end + 1)).all(|place| {
            self.origins[place] == self.origins[place - 1] + 1
                || Script::Other.occurs_in(&self.characters[place - 1..=place])
        })
    }
}

/// Full-width ASCII as ASCII, but for the comma and the stop, which are Japanese punctuation.
fn narrow(character: char) -> char {
    match character {
        '，' | '．' => character,
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => character,
    }
}

fn is_latin(character: char) -> bool {
    match character {
        '(' | ')' => false,
        ..'\u{2000}' => !character.is_whitespace(),
        _ => false,
    }
}

/// The length of the run of Latin text that begins `text`, and what stands for it.
fn latin(text: &[char]) -> (usize, Option<char>) {
    let run = &text[..text.iter().take_while(|&&character| is_latin(character)).count()];
    let stand_in = match run {
        [','] => Some('、'),
        ['.'] => Some('。'),
        ['!'] => Some('！'),
        ['?'] => Some('？'),
        [':' | ';'] => Some('：'),
        ['~'] => Some('〜'),
        // Marks of emphasis and links.
        _ if run.iter().all(|mark| "*_[]\"".contains(*mark)) => None,
        _ if run[0].is_ascii_digit() && !run.iter().any(|character| character.is_alphabetic()) => {
            Some(NUMBER)
        }
        _ => Some(FOREIGN),
    };
    (run.len(), stand_in)
}

/// The length of brackets that hold nothing but characters that pass `inside`.
fn brackets(text: &[char], inside: impl Fn(char) -> bool) -> Option<usize> {
    let length = 1 + text[1..].iter().take_while(|&&character| inside(character)).count();
    (text.get(length) == Some(&')')).then_some(length + 1)
}

fn reading(text: &[char]) -> Option<usize> {
    brackets(text, |character| Script::of(character) == Script::Hiragana || " 　・ー、".contains(character))
}

fn latin_brackets(text: &[char]) -> Option<usize> {
    brackets(text, |character| is_latin(character) || character.is_whitespace())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_only_the_prose() {
        for (sentence, expected) in [
            ("`Vec::new()` を 1,024 回呼ぶ．", "Aを１回呼ぶ。"),
            ("最澄（さいちょう）は**唐**へ(８０４年)", "最澄は唐へ（１年）"),
            ("Ｔｏｋｙｏ Tower 2 へ!", "Aへ！"),
        ] {
            assert_eq!(String::from_iter(Line::new(sentence).characters), expected);
        }
    }

    #[test]
    fn remembers_where_characters_were() {
        let line = Line::new("abc を東京 大阪");
        assert_eq!(line.origins, [0, 4, 5, 6, 8, 9]);
        assert!(line.is_unbroken(&(1..2)));
        assert!(!line.is_unbroken(&(4..4)));
    }
}
