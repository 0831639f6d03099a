//! The key of a question whose answer is typed.

use super::decimal::Range;
use crate::tables::text::quoted;

/// The most bytes that a kiosk lets an examinee type.
const MAX_TYPED: usize = 64;

/// Which typed answers are right.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TypedKey {
    /// Any number from `low` to `high`, both included. They are decimal texts, so that the ends are exact.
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
    /// Reads `3.14`, `3.14 ± 0.01`, `200 ± 5%` or `1..5`.
    pub(super) fn number(key: &str) -> Result<Self, String> {
        Range::parse(key).map(Self::from)
    }

    pub(super) fn text(answers: Vec<String>, match_case: bool) -> Result<Self, String> {
        for answer in &answers {
            if answer.trim().is_empty() {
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
