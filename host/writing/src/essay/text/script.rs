//! The script of a character, and the language that it suggests. Stored essay models depend on these ranges.

use serde::{Deserialize, Serialize};

/// The language of a model's essays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Language {
    /// English.
    English,
    /// Japanese.
    Japanese,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Script {
    Latin,
    Hiragana,
    Katakana,
    Kanji,
    Other,
    Digit,
    None,
}

impl Script {
    #[inline]
    pub fn of(character: char) -> Self {
        match character {
            'a'..='z' | 'A'..='Z' => Self::Latin,
            '0'..='9' => Self::Digit,
            '\0'..='\u{bf}' | '×' | '÷' => Self::None,
            'À'..='\u{24f}' => Self::Latin,
            'ぁ'..='ゖ' => Self::Hiragana,
            'ァ'..='ヺ' | 'ー' => Self::Katakana,
            '々' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}' => Self::Kanji,
            other if other.is_alphabetic() => Self::Other,
            _ => Self::None,
        }
    }

    pub fn is_japanese(self) -> bool {
        matches!(self, Self::Hiragana | Self::Katakana | Self::Kanji)
    }

    pub fn language(self) -> Option<Language> {
        if self == Self::Latin {
            Some(Language::English)
        } else {
            self.is_japanese().then_some(Language::Japanese)
        }
    }
}
