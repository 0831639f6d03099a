//! The kinds of key.

use serde::{Deserialize, Serialize};

use super::MAX_TYPED;
use super::typed::{self, Comma};
use crate::Error;

/// How a reply is scored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Marking<'a> {
    /// The option at this position is right.
    Key(u8),
    /// Each option earns its position: 0, 1, 2 and so on.
    Scale,
    /// A typed number is right from `low` to `high`. They are decimal text, such as `6.0e23`, and compared exactly.
    /// If they are fractions, such as `1/3`, the answer may be one too.
    Number {
        /// The least right answer.
        low: &'a str,
        /// The greatest.
        high: &'a str,
    },
    /// [`Text`](Self::Text) as a bank of version 1 marks it, which allows only for width, runs of spaces and capitals.
    LiteralText {
        /// The right answers, one a line.
        accepted: &'a str,
        /// Whether capitals matter.
        match_case: bool,
    },
    /// Typed text is right if it is one of the lines of `accepted`, however it is encoded and spaced.
    ///
    /// Without the feature `unicode`, it is marked as [`LiteralText`](Self::LiteralText) is, which may miss a right
    /// answer. The office's mark is final.
    Text {
        /// The right answers, one a line.
        accepted: &'a str,
        /// Whether capitals matter.
        match_case: bool,
    },
    /// Typed text is right if it fits `pattern`, in which `*` stands for any text. Only a part has such a key.
    #[cfg_attr(not(feature = "parts"), serde(skip))]
    Pattern {
        /// The right answers.
        pattern: &'a str,
        /// Whether capitals matter.
        match_case: bool,
    },
    /// The answer has several parts, or can be partly right. This holds them, in postcard.
    #[cfg_attr(not(feature = "parts"), serde(skip))]
    Parts(&'a [u8]),
}

impl Marking<'_> {
    /// Whether this is a sound key for typed text.
    pub(super) fn is_typed(&self) -> bool {
        match *self {
            Self::Number { low, high } => typed::is_range(low, high),
            Self::Text { .. } | Self::LiteralText { .. } => true,
            Self::Pattern { .. } => cfg!(feature = "parts"),
            Self::Key(_) | Self::Scale | Self::Parts(_) => false,
        }
    }

    pub(super) fn accepts(&self, text: &str, comma: Comma) -> Result<bool, Error> {
        match *self {
            Self::Number { low, high } => typed::is_within(low, high, text, comma),
            Self::Text { accepted, match_case } => typed::is_accepted(accepted, text, match_case, comma),
            Self::LiteralText { accepted, match_case } => Ok(typed::is_listed(accepted, text, match_case)),
            #[cfg(feature = "parts")]
            Self::Pattern { pattern, match_case } => Ok(typed::fits(pattern, text, match_case)),
            _ => Ok(false),
        }
    }
}

#[cfg(feature = "unicode")]
impl Marking<'_> {
    /// Text with its digits in ASCII, and with differences of encoding and width removed.
    #[doc(hidden)]
    pub fn plain_form(text: &str) -> alloc::string::String {
        typed::plain_form(text)
    }

    /// The form in which texts are compared: two texts with the same form are the same answer.
    #[doc(hidden)]
    pub fn compared_form(&self, text: &str) -> alloc::string::String {
        let match_case =
            matches!(self, Self::Text { match_case: true, .. } | Self::LiteralText { match_case: true, .. });
        typed::compared_form(&typed::plain_form(text), match_case)
    }
}

/// An id or a typed answer as it is stored: trimmed, short, and safe to show.
pub(crate) fn checked_text(text: &str) -> Result<&str, Error> {
    let text = text.trim();
    let sound = (1..=MAX_TYPED).contains(&text.len()) && !text.chars().any(char::is_control);
    if sound { Ok(text) } else { Err(Error::BadText) }
}
