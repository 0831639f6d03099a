//! One word of a split sentence, and what IPADIC says of it.

use std::ops::Range;

use vibrato::token::Token;

pub(crate) struct Morpheme<'s, 'd>(pub(super) Token<'s, 'd>);

impl<'s, 'd> Morpheme<'s, 'd> {
    pub fn surface(&self) -> &'s str {
        self.0.surface()
    }

    /// Its place in the sentence, in characters.
    pub fn characters(&self) -> Range<usize> {
        self.0.range_char()
    }

    /// Such as 名詞 or 助詞.
    pub fn part_of_speech(&self) -> &'d str {
        self.field(0).unwrap_or_default()
    }

    /// Such as 代名詞 or 終助詞.
    pub fn subclass(&self) -> Option<&'d str> {
        self.field(1)
    }

    /// How it inflects, such as 一段 or 五段・カ行イ音便.
    pub fn conjugation(&self) -> Option<&'d str> {
        self.field(4)
    }

    /// The form that it is in, such as 基本形 or 連用形.
    pub fn inflection(&self) -> Option<&'d str> {
        self.field(5)
    }

    /// The dictionary form.
    pub fn lemma(&self) -> Option<&'d str> {
        self.field(6)
    }

    /// In katakana. A word that the dictionary lacks has none.
    pub fn reading(&self) -> Option<&'d str> {
        self.field(7)
    }

    /// The dictionary's number for its part of speech and inflection.
    pub fn connection(&self) -> u16 {
        self.0.left_id()
    }

    /// The dictionary's cost of the sentence up to and including this word.
    pub fn path_cost(&self) -> i32 {
        self.0.total_cost()
    }

    fn field(&self, position: usize) -> Option<&'d str> {
        self.0.feature().split(',').nth(position).filter(|field| *field != "*")
    }
}
