//! What an examinee sees of an item, and how their reply is scored.

use serde::{Deserialize, Serialize};

use super::typed::{self, Comma};
use crate::{Curve, Error};

/// The most options that a question can have.
pub const MAX_OPTIONS: usize = 10;
/// The longest typed answer or examinee's id, in bytes of UTF-8.
pub const MAX_TYPED: usize = 64;

/// An item's wording and key.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question<'a> {
    /// The question.
    pub text: &'a str,
    /// The options, in order. A question whose answer is typed has none.
    #[serde(borrow)]
    pub options: heapless::Vec<&'a str, MAX_OPTIONS>,
    /// A bit for each option that shuffling leaves in its place, the first option's lowest.
    pub fixed: u16,
    /// What earns a mark.
    #[serde(borrow)]
    pub marking: Marking<'a>,
    /// A picture that goes with the text.
    #[serde(borrow)]
    pub image: Option<Image<'a>>,
}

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

/// A picture in the bank; see [`Bank::reveal_image`](crate::Bank::reveal_image).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image<'a> {
    /// Its position among the bank's images.
    pub index: u16,
    /// Such as `image/png`.
    pub media_type: &'a str,
    /// What a screen reader says in its place.
    pub alt: &'a str,
}

/// How a question is answered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// By choosing one option.
    Choice,
    /// By typing a number.
    Number,
    /// By typing a word or a few.
    Text,
}

/// What an examinee answered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply<'a> {
    /// The option at this position in the bank, wherever it was shown.
    Option(u8),
    /// This text.
    Typed(&'a str),
}

impl Question<'_> {
    /// How it is answered.
    pub fn input(&self) -> Input {
        match self.marking {
            Marking::Key(_) | Marking::Scale => Input::Choice,
            Marking::Number { .. } => Input::Number,
            Marking::Text { .. } | Marking::LiteralText { .. } => Input::Text,
        }
    }

    /// The score that `reply` earns. An error means that it is no answer to this question, and should be asked for
    /// again.
    ///
    /// ```
    /// use thetabox_core::Marking;
    /// use thetabox_core::{Error, Question, Reply};
    ///
    /// let marking = Marking::Number { low: "3.135", high: "3.145" };
    /// let pi = Question { text: "π?", options: Default::default(), fixed: 0, marking, image: None };
    /// assert_eq!(pi.score(Reply::Typed("３，１４")), Ok(1));
    /// assert_eq!(pi.score(Reply::Typed("3.15")), Ok(0));
    /// assert_eq!(pi.score(Reply::Typed("three")), Err(Error::NotANumber));
    /// ```
    pub fn score(&self, reply: Reply<'_>) -> Result<u8, Error> {
        self.mark(reply, Comma::Ambiguous)
    }

    /// The score of a reply that a kiosk has taken, and that cannot be asked for again. Its comma marks decimals.
    pub fn score_stored(&self, reply: Reply<'_>) -> Result<u8, Error> {
        self.mark(reply, Comma::Decimal)
    }

    fn mark(&self, reply: Reply<'_>, comma: Comma) -> Result<u8, Error> {
        let options = self.options.len();
        match (self.marking, reply) {
            (Marking::Key(key), Reply::Option(option)) if usize::from(option) < options => {
                Ok((option == key).into())
            }
            (Marking::Scale, Reply::Option(option)) if usize::from(option) < options => Ok(option),
            (Marking::Number { low, high }, Reply::Typed(text)) => {
                typed::is_within(low, high, checked_text(text)?, comma).map(u8::from)
            }
            (Marking::Text { accepted, match_case }, Reply::Typed(text)) => {
                typed::is_accepted(accepted, checked_text(text)?, match_case, comma).map(u8::from)
            }
            (Marking::LiteralText { accepted, match_case }, Reply::Typed(text)) => {
                Ok(typed::is_listed(accepted, checked_text(text)?, match_case).into())
            }
            _ => Err(Error::NoSuchOption { options }),
        }
    }

    pub(crate) fn suits(&self, curve: &Curve<'_>) -> bool {
        let (options, highest) = (self.options.len(), usize::from(curve.highest_score()));
        match self.marking {
            Marking::Key(key) => options > 1 && usize::from(key) < options,
            Marking::Scale => (2..=highest + 1).contains(&options),
            Marking::Number { low, high } => options == 0 && typed::is_range(low, high),
            Marking::Text { .. } | Marking::LiteralText { .. } => options == 0,
        }
    }
}

/// An id or a typed answer as it is stored: trimmed, short, and safe to show.
pub(crate) fn checked_text(text: &str) -> Result<&str, Error> {
    let text = text.trim();
    let sound = (1..=MAX_TYPED).contains(&text.len()) && !text.chars().any(char::is_control);
    if sound { Ok(text) } else { Err(Error::BadText) }
}
