//! Splits Japanese into morphemes, with vibrato and IPADIC.

mod install;
mod morpheme;
pub(crate) mod verb;
pub(crate) mod word;

use std::fs::File;
use std::io::{BufReader, ErrorKind};
use std::path::{Path, PathBuf};

pub(crate) use morpheme::Morpheme;
use vibrato::Tokenizer;
use vibrato::tokenizer::worker::Worker;

use crate::{Error, Result};

/// MeCab's limit on the characters of an unknown word.
const LONGEST_UNKNOWN_WORD: usize = 24;

/// The compiled IPADIC.
pub struct Dictionary(Tokenizer);

impl Dictionary {
    /// Opens the dictionary at its [`default_path`](Self::default_path).
    pub fn installed() -> Result<Self> {
        Self::open(&Self::default_path()?)
    }

    /// The file that `THETABOX_DICTIONARY` names, or else one in the user's data folder.
    pub fn default_path() -> Result<PathBuf> {
        let named =
            std::env::var_os("THETABOX_DICTIONARY").filter(|path| !path.is_empty()).map(PathBuf::from);
        named
            .or_else(|| Some(dirs::data_dir()?.join("thetabox/ipadic.dictionary")))
            .ok_or(Error::NoHomeFolder)
    }

    /// Opens a file that [`install`](Self::install) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Error::NoDictionary(path.into()),
            _ => Error::io(path, cause),
        })?;
        vibrato::Dictionary::read(BufReader::with_capacity(1 << 16, file))
            .and_then(|dictionary| Tokenizer::new(dictionary).ignore_space(true))
            .map(|tokenizer| Self(tokenizer.max_grouping_len(LONGEST_UNKNOWN_WORD)))
            .map_err(|_| Error::DamagedDictionary(path.into()))
    }

    /// A new splitter. Each thread needs its own.
    pub(crate) fn splitter(&self) -> Splitter<'_> {
        Splitter { worker: self.0.new_worker(), text: String::new() }
    }

    /// The copy that the tests share, which is installed on first use.
    #[cfg(test)]
    pub(crate) fn for_tests() -> &'static Self {
        static SHARED: std::sync::LazyLock<Dictionary> = std::sync::LazyLock::new(|| {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/tools/ipadic.dictionary");
            if !path.exists() {
                Dictionary::install(&path, None, thetabox_files::Progress::Hidden).unwrap();
            }
            Dictionary::open(&path).unwrap()
        });
        &SHARED
    }
}

/// Splits one sentence after another, in the same memory.
pub(crate) struct Splitter<'d> {
    worker: Worker<'d>,
    text: String,
}

impl<'d> Splitter<'d> {
    /// The morphemes of a sentence, without the spaces between them.
    pub fn split(&mut self, sentence: &str) -> impl ExactSizeIterator<Item = Morpheme<'_, 'd>> {
        self.text.clear();
        self.text.extend(sentence.chars().map(as_jis));
        self.worker.reset_sentence(&self.text);
        self.worker.tokenize();
        (0..self.worker.num_tokens()).map(|position| Morpheme(self.worker.token(position)))
    }
}

/// Windows and JIS give six of the dictionary's characters different code points.
fn as_jis(character: char) -> char {
    match character {
        '\u{ff5e}' => '\u{301c}',
        '\u{ff0d}' => '\u{2212}',
        '\u{2225}' => '\u{2016}',
        '\u{ffe0}' => '\u{a2}',
        '\u{ffe1}' => '\u{a3}',
        '\u{ffe2}' => '\u{ac}',
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_as_mecab_does() {
        let mut splitter = Dictionary::for_tests().splitter();
        let words: Vec<_> =
            splitter.split("すもももももももものうち").map(|word| word.surface().to_owned()).collect();
        assert_eq!(words, ["すもも", "も", "もも", "も", "もも", "の", "うち"]);
        let verb = splitter.split("令和に 書いた").nth(2).unwrap();
        assert_eq!((verb.characters(), verb.part_of_speech(), verb.lemma()), (4..6, "動詞", Some("書く")));
    }
}
