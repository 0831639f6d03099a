//! The key of a question whose answer is typed.

use thetabox_core::{MAX_TYPED, Marking, Question, Reply};
use thetabox_files::text::quoted;
use unicode_normalization::UnicodeNormalization;

use super::range::Range;

/// Which typed answers are right.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TypedKey {
    /// Any number from `low` to `high`, both included. They are decimals or fractions in text, so that the ends are exact.
    Number {
        /// The lowest right answer.
        low: String,
        /// The highest right answer.
        high: String,
    },
    /// A short text.
    Text {
        /// The right answers, one a line.
        accepted: String,
        /// Whether capitals matter.
        match_case: bool,
    },
}

impl TypedKey {
    /// The key as a bank holds it.
    pub fn marking(&self) -> Marking<'_> {
        match self {
            Self::Number { low, high } => Marking::Number { low, high },
            Self::Text { accepted, match_case } => Marking::Text { accepted, match_case: *match_case },
        }
    }

    /// Whether a kiosk would mark `answer` right. An error is an answer that it would ask for again.
    pub fn accepts(&self, answer: &str) -> Result<bool, thetabox_core::Error> {
        let question = Question {
            text: "",
            options: Default::default(),
            fixed: 0,
            marking: self.marking(),
            image: None,
        };
        // Decomposed letters take up to three times the bytes that a kiosk allows.
        let composed = (answer.len() > MAX_TYPED).then(|| answer.nfc().collect::<String>());
        Ok(question.score(Reply::Typed(composed.as_deref().unwrap_or(answer)))? > 0)
    }

    /// Reads `3.14`, `3.14 ± 0.01`, `200 ± 5%` or `1..5`.
    pub(super) fn number(key: &str) -> Result<Self, String> {
        Range::parse(key).map(Self::from)
    }

    pub(super) fn text(answers: Vec<String>, match_case: bool) -> Result<Self, String> {
        // Composed letters are the shortest, and are what a board's keyboard sends.
        let answers: Vec<String> = answers.iter().map(|answer| answer.nfc().collect()).collect();
        for answer in &answers {
            if Marking::plain_form(answer).trim().is_empty() {
                return Err("an accepted answer is empty".into());
            }
            if answer.len() > MAX_TYPED || answer.contains(char::is_control) {
                let answer = quoted(answer);
                return Err(format!(
                    "{answer} cannot be typed; an answer is one line of at most {MAX_TYPED} bytes"
                ));
            }
        }
        Ok(Self::Text { accepted: answers.join("\n"), match_case })
    }
}

impl From<Range> for TypedKey {
    fn from(Range { low, high, denominator }: Range) -> Self {
        let below = if denominator > 1 { format!("/{denominator}") } else { String::new() };
        Self::Number { low: format!("{low}{below}"), high: format!("{high}{below}") }
    }
}
