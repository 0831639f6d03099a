//! Turns text into the sequences that a network reads.

use tokenizers::{Encoding, PostProcessor, Result, Token, Tokenizer};
use unicode_normalization::UnicodeNormalization;

/// Token ids, with the special tokens such as `[CLS]` and `[SEP]`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Sequence {
    pub tokens: Vec<u32>,
    /// For each token, which part of a pair it is in.
    pub segments: Vec<u32>,
}

impl Sequence {
    pub fn len(&self) -> usize {
        self.tokens.len()
    }
}

pub(super) struct Splitter(Tokenizer);

impl Splitter {
    /// Reads a `tokenizer.json`.
    pub fn parse(json: &[u8]) -> Result<Self> {
        let mut tokenizer = Tokenizer::from_bytes(json)?;
        // Many files ask to cut text at 128 tokens, or to pad it.
        tokenizer.with_padding(None).with_truncation(None)?;
        // "[SEP]" in an examinee's text is five ordinary characters, and not the special token.
        tokenizer.set_encode_special_tokens(true);
        let splitter = Self(tokenizer);
        if splitter.marks(false) == 0 {
            Err("it puts no opening mark before a text".into())
        } else {
            Ok(splitter)
        }
    }

    /// The start of a text, in at most `limit` tokens.
    pub fn opening(&self, text: &str, limit: usize) -> Result<Sequence> {
        let mut tokens = self.split(text)?;
        tokens.truncate(limit.saturating_sub(self.marks(false)));
        self.marked(&tokens, None)
    }

    /// The whole of a text, in the fewest even windows of at most `limit` tokens.
    pub fn windows(&self, text: &str, limit: usize) -> Result<Vec<Sequence>> {
        let tokens = self.split(text)?;
        let windows = tokens.len().div_ceil(limit.saturating_sub(self.marks(false)).max(1)).max(1);
        let edge = |window: usize| tokens.len() * window / windows;
        (0..windows).map(|window| self.marked(&tokens[edge(window)..edge(window + 1)], None)).collect()
    }

    /// `[CLS] prompt [SEP] text [SEP]`, cut to `limit` tokens. A prompt takes no more than half from a long text.
    pub fn pair(&self, prompt: &str, text: &str, limit: usize) -> Result<Sequence> {
        let (mut prompt, mut text) = (self.split(prompt)?, self.split(text)?);
        let room = limit.saturating_sub(self.marks(true));
        prompt.truncate(room - text.len().min(room / 2));
        text.truncate(room - prompt.len());
        self.marked(&prompt, Some(&text))
    }

    fn split(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.0.encode_fast(text, false)?.get_ids().to_vec())
    }

    fn marks(&self, pair: bool) -> usize {
        self.0.get_post_processor().map_or(0, |processor| processor.added_tokens(pair))
    }

    fn marked(&self, first: &[u32], second: Option<&[u32]>) -> Result<Sequence> {
        let part = |ids: &[u32], segment| {
            Encoding::from_tokens(
                ids.iter().map(|&id| Token::new(id, String::new(), (0, 0))).collect(),
                segment,
            )
        };
        let whole = self.0.post_process(part(first, 0), second.map(|ids| part(ids, 1)), true)?;
        Ok(Sequence { tokens: whole.get_ids().to_vec(), segments: whole.get_type_ids().to_vec() })
    }
}

/// The text with one space between words and one line break between paragraphs. Byte-level tokenizers see every
/// space, and an essay's score should not depend on the program that it was typed in.
pub(super) fn tidied(text: &str) -> String {
    let text: String = text.nfkc().collect();
    let lines = text.split(['\n', '\r']).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
