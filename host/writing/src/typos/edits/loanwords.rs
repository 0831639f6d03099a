//! Finds the katakana words that are one slip away from an unknown one.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::kana::Script;
use super::words::{Role, Word, hash};
use crate::typos::packed::Packed;

/// A shorter word is one slip away from too many others.
pub(super) const SHORTEST_LOANWORD: usize = 4;
const LONGEST: usize = 14;

/// The katakana words of a corpus, but for names and what the dictionary lacks.
#[derive(Clone, Default)]
pub(super) struct LoanwordSet(BTreeSet<Vec<char>>);

#[derive(Serialize, Deserialize)]
pub(super) struct Loanwords {
    words: Vec<Vec<char>>,
    /// Each of the [`keys`] of each word, and the word's position, in order.
    index: Packed<[u32; 2]>,
}

/// Hashes of a word, and of the word without each character. Words that are one slip apart share one.
fn keys(word: &[char]) -> impl Iterator<Item = u32> {
    (0..=word.len())
        .map(|gone| hash(word.iter().take(gone).chain(word.iter().skip(gone + 1)).copied()) as u32)
}

impl LoanwordSet {
    pub fn add(&mut self, text: &[char], words: &[Word]) {
        for word in words.iter().filter(|word| word.role == Role::Noun && word.reading.is_some()) {
            let surface = &text[word.characters.clone()];
            if surface.len() >= SHORTEST_LOANWORD
                && Script::Katakana.fills(surface)
                && !self.0.contains(surface)
            {
                self.0.insert(surface.to_vec());
            }
        }
    }

    pub fn finish(&self) -> Loanwords {
        let entries =
            self.0.iter().zip(0..).flat_map(|(word, position)| keys(word).map(move |key| [key, position]));
        let index = Packed(BTreeSet::from_iter(entries).into_iter().collect());
        Loanwords { words: self.0.iter().cloned().collect(), index }
    }
}

impl Loanwords {
    /// The edits that make a known word of an unknown one, of either end of it, or of a few words in a row.
    pub fn corrections(&self, text: &[char], words: &[Word]) -> Vec<Edit> {
        let is_katakana = |word: &Word| Script::Katakana.fills(&text[word.characters.clone()]);
        let mut edits = Vec::new();
        for (position, word) in words.iter().enumerate().filter(|(_, word)| is_katakana(word)) {
            let Range { start, end } = word.characters;
            if word.reading.is_none() {
                self.correct(text, start..end, &mut edits);
                for split in (start + 2..end - 1).filter(|_| end - start > SHORTEST_LOANWORD + 2) {
                    let halves =
                        [start..split, split..end].into_iter().filter(|half| half.len() > SHORTEST_LOANWORD);
                    halves.for_each(|half| self.correct(text, half, &mut edits));
                }
            }
            for last in words[position + 1..].iter().take(2).take_while(|word| is_katakana(word)) {
                self.correct(text, start..last.characters.end, &mut edits);
            }
        }
        edits
    }

    fn correct(&self, text: &[char], range: Range<usize>, edits: &mut Vec<Edit>) {
        let typed = &text[range.clone()];
        for key in keys(typed).filter(|_| (SHORTEST_LOANWORD - 1..=LONGEST).contains(&typed.len())) {
            let entries = &self.index[self.index.partition_point(|entry| entry[0] < key)..];
            let near = entries.iter().take_while(|entry| entry[0] == key);
            let near = near.filter_map(|entry| self.words.get(entry[1] as usize));
            edits.extend(near.filter_map(|meant| Edit::between(typed, meant, range.start)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::japanese::Dictionary;

    #[test]
    fn corrects_each_kind_of_slip_and_leaves_known_words() {
        let mut splitter = Dictionary::for_tests().splitter();
        let mut split = |text: &str| {
            let text = Vec::from_iter(text.chars());
            (Word::split(&mut splitter, &text), text)
        };
        let (mut set, (words, text)) = (LoanwordSet::default(), split("プログラムを書く。"));
        set.add(&text, &words);
        let mut corrected = |typed: &str| {
            let (words, text) = split(typed);
            let edits = set.finish().corrections(&text, &words);
            BTreeSet::from_iter(edits.iter().map(|edit| String::from_iter(edit.apply(&text))))
        };
        for typed in ["プロラムだ", "プロググラムだ", "プロクラムだ", "プグロラムだ", "プログラウムだ"]
        {
            assert_eq!(corrected(typed), ["プログラムだ".into()].into(), "{typed}");
        }
        assert!(corrected("プログラマだ").is_empty());
    }
}
