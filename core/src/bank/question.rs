//! What an examinee sees of an item, and how their reply is scored.

use serde::{Deserialize, Serialize};

use super::MAX_OPTIONS;
use super::marking::{Marking, checked_text};
#[cfg(feature = "parts")]
use super::parts::Parts;
use super::typed::Comma;
use crate::Error;

/// An item's wording and key.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question<'a> {
    /// The question.
    pub text: &'a str,
    /// The options, in order. A question whose answer is typed has none.
    #[serde(borrow)]
    pub options: heapless::Vec<&'a str, MAX_OPTIONS>,
    /// A bit for each option that shuffling leaves in its place, the first option's lowest.
    pub fixed: u32,
    /// What earns a mark.
    #[serde(borrow)]
    pub marking: Marking<'a>,
    /// A picture that goes with the text.
    #[serde(borrow)]
    pub image: Option<Image<'a>>,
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
    /// Part by part, which takes the feature `parts`.
    Parts,
}

/// What an examinee answered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply<'a> {
    /// The option at this position in the bank, wherever it was shown.
    Option(u8),
    /// This text.
    Typed(&'a str),
    /// A line for each part of the question: what was typed, or the letters of options' positions in the bank.
    #[cfg_attr(not(feature = "parts"), serde(skip))]
    Parts(&'a str),
}

impl Question<'_> {
    /// How it is answered.
    pub fn input(&self) -> Input {
        match self.marking {
            Marking::Key(_) | Marking::Scale => Input::Choice,
            Marking::Number { .. } => Input::Number,
            Marking::Text { .. } | Marking::LiteralText { .. } | Marking::Pattern { .. } => Input::Text,
            Marking::Parts(_) => Input::Parts,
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
            #[cfg(feature = "parts")]
            (Marking::Parts(bytes), Reply::Parts(reply)) => {
                let parts = Parts::decode(bytes)?;
                if matches!(comma, Comma::Ambiguous) {
                    parts.check(reply)?;
                }
                Ok(parts.score(reply))
            }
            (key, Reply::Typed(text)) if !matches!(self.input(), Input::Choice | Input::Parts) => {
                key.accepts(checked_text(text)?, comma).map(u8::from)
            }
            _ => Err(Error::NoSuchOption { options }),
        }
    }

    pub(crate) fn suits(&self, highest_score: u8) -> bool {
        let (options, highest) = (self.options.len(), usize::from(highest_score));
        match self.marking {
            Marking::Key(key) => options > 1 && usize::from(key) < options,
            Marking::Scale => (2..=highest + 1).contains(&options),
            #[cfg(feature = "parts")]
            Marking::Parts(bytes) => {
                Parts::decode(bytes).is_ok_and(|parts| parts.thresholds.len() <= highest)
            }
            key => options == 0 && key.is_typed(),
        }
    }
}
