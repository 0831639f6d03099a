//! Words that the user vouches for.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use thetabox_files::{Progress, Result};

use super::sentence::{normalised, sentences};
use crate::characters::boundaries;
use crate::japanese::Dictionary;

/// A place is quoted from the prompt if this many characters around it are there too.
const CONTEXT: usize = 4;

/// A word list and a prompt, in which nothing is a typo.
///
/// ```
/// let sound = thetabox_writing::typos::SoundWords::new(["ぽけっとさん", "θボックス"]);
/// ```
#[derive(Debug, Clone, Default)]
pub struct SoundWords {
    listed: Arc<Words>,
    prompt: String,
    prompt_nouns: Words,
}

impl SoundWords {
    /// These words or phrases.
    pub fn new(words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut listed = Words::default();
        words.into_iter().for_each(|word| listed.insert(normalised(word.as_ref().trim())));
        Self { listed: Arc::new(listed), ..Self::default() }
    }

    /// Reads a word or phrase from each line of a file.
    pub fn read(path: &Path, progress: Progress<'_>) -> Result<Self> {
        Ok(Self::new(super::documents::read_text(path, progress)?.split(['\n', '\r'])))
    }

    /// The same list, with the nouns and phrases of `prompt` in place of any earlier prompt's.
    pub fn with_prompt(&self, prompt: &str, dictionary: &Dictionary) -> Self {
        let (mut splitter, mut prompt_nouns) = (dictionary.splitter(), Words::default());
        for sentence in sentences(prompt) {
            // Formal nouns such as こと and よう are left out, since they would hide the slips around them.
            let nouns = splitter.split(&sentence.text).filter(|word| {
                word.part_of_speech() == "名詞"
                    && word.characters().len() > 1
                    && !matches!(word.subclass(), Some("非自立" | "代名詞"))
            });
            nouns.for_each(|noun| prompt_nouns.insert(noun.surface().to_owned()));
        }
        Self { listed: self.listed.clone(), prompt: normalised(prompt), prompt_nouns }
    }

    /// Whether an edit of these `characters` of a normalised sentence would change something sound.
    pub(crate) fn covers(&self, sentence: &str, characters: &Range<usize>) -> bool {
        if self.prompt.is_empty() && self.listed.words.is_empty() {
            return false;
        }
        let bytes = boundaries(sentence);
        let length = bytes.len() - 1;
        let part = |start: usize, end: usize| &sentence[bytes[start]..bytes[end.min(length)]];
        let has_word = |Words { words, longest }: &Words| {
            (characters.start.saturating_sub(*longest)..characters.end).any(|start| {
                let mut ends = start.max(characters.start) + 1..=length.min(start + longest);
                ends.any(|end| words.contains(part(start, end)))
            })
        };
        let is_quoted = |before: usize| {
            let start = characters.start.saturating_sub(before);
            self.prompt.contains(part(start, characters.end + CONTEXT - (characters.start - start)))
        };
        has_word(&self.listed) || has_word(&self.prompt_nouns) || (1..CONTEXT).any(is_quoted)
    }
}

#[derive(Debug, Clone, Default)]
struct Words {
    words: HashSet<String>,
    /// The length of the longest word, in characters.
    longest: usize,
}

impl Words {
    fn insert(&mut self, word: String) {
        if !word.is_empty() {
            self.longest = self.longest.max(word.chars().count());
            self.words.insert(word);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_covers_its_own_characters_and_the_gaps_between_them() {
        let sound = SoundWords::new(["ﾎﾟｹﾓ", ""]);
        let covers = |characters| sound.covers("このポケモが好き", &characters);
        assert!(covers(2..3) && covers(4..6) && covers(3..3));
        assert!(!covers(1..2) && !covers(5..6) && !covers(2..2) && !covers(5..5));
    }

    #[test]
    fn a_prompt_covers_its_nouns_and_what_is_quoted_from_it() {
        let sound =
            SoundWords::default().with_prompt("里山をまもるることについて書け。", Dictionary::for_tests());
        assert!(sound.covers("私は里山が好きだ。", &(2..4)));
        assert!(sound.covers("森をまもるることだ。", &(5..6)));
        assert!(!sound.covers("私は里山を好きだ。", &(4..5)));
    }
}
