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
    /// Texts that fit a pattern. Only a [part](super::Part) has such a key.
    Pattern {
        /// In it `*` stands for any text, and `\*` for a star.
        pattern: String,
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
            Self::Pattern { pattern, match_case } => Marking::Pattern { pattern, match_case: *match_case },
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

    /// Reads one of Moodle's accepted answers.
    pub(super) fn with_wildcards(answer: &str, match_case: bool) -> Result<Self, String> {
        let match_case = match_case && answer.to_lowercase() != answer.to_uppercase();
        match answer.replace("\\*", "").contains('*') {
            true => Ok(Self::Pattern { pattern: answer.trim().into(), match_case }),
            false => Self::text(vec![answer.trim().replace("\\*", "*")], match_case),
        }
    }

    /// The key of each answer with its credit. Wrong ones after the last that earns anything are only for feedback.
    pub(super) fn ranked(
        answers: Vec<(String, i32)>,
        key: &dyn Fn(&str) -> Result<Self, String>,
    ) -> Result<Vec<(Self, i32)>, String> {
        let last = answers.iter().rposition(|(_, credit)| *credit > 0).ok_or("no answer is right")?;
        answers[..=last].iter().map(|(answer, credit)| Ok((key(answer)?, *credit))).collect()
    }

    /// Each accepted answer as Moodle writes it. A range is its middle, a colon and its tolerance.
    pub(super) fn as_moodle(&self) -> Vec<String> {
        match self {
            Self::Number { .. } => self.range().map(Range::with_tolerance).into_iter().collect(),
            Self::Text { accepted, .. } => accepted.lines().map(|line| line.replace('*', "\\*")).collect(),
            Self::Pattern { pattern, .. } => vec![pattern.clone()],
        }
    }

    /// None for a number.
    pub(super) fn match_case(&self) -> Option<bool> {
        match self {
            Self::Number { .. } => None,
            Self::Text { match_case, .. } | Self::Pattern { match_case, .. } => Some(*match_case),
        }
    }

    pub(super) fn range(&self) -> Option<Range> {
        if let Self::Number { low, high } = self {
            Range::parse(&format!("{low}..{high}")).ok()
        } else {
            None
        }
    }

    /// The key that accepts every answer.
    pub(super) fn anything() -> Self {
        Self::Pattern { pattern: "*".into(), match_case: false }
    }

    /// A key for each of its accepted texts.
    pub(super) fn singly(&self) -> Vec<Self> {
        let &Self::Text { ref accepted, match_case } = self else { return vec![self.clone()] };
        accepted.lines().map(|line| Self::Text { accepted: line.into(), match_case }).collect()
    }

    /// The same key, whose capitals matter if it has any and they are meant to.
    pub(super) fn minding_case(mut self, is_meant: bool) -> Self {
        if let Self::Text { accepted: text, match_case } | Self::Pattern { pattern: text, match_case } =
            &mut self
        {
            *match_case = is_meant && text.to_lowercase() != text.to_uppercase();
        }
        self
    }

    /// Whether it accepts the texts of `other`, or both ends of its range.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let accepts = |text: &str| self.accepts(text) == Ok(true);
        match (other, self.range().zip(other.range())) {
            _ if *self == Self::anything() => true,
            (_, Some((own, other))) => own.ends()[0] <= other.ends()[0] && other.ends()[1] <= own.ends()[1],
            (Self::Number { low, high }, _) => low == high && accepts(low),
            (Self::Text { accepted, .. }, _) => accepted.lines().all(accepts),
            (Self::Pattern { pattern, .. }, _) => matches!(self, Self::Pattern { .. }) && accepts(pattern),
        }
    }

    /// False only if no answer fits both.
    pub(super) fn may_meet(&self, other: &Self) -> bool {
        match (self, other, self.range().zip(other.range())) {
            (.., Some((own, other))) => !matches!(own.joined(other), Ok(None)),
            (Self::Pattern { .. }, Self::Pattern { .. }, _) => true,
            _ => self.covers(other) || other.covers(self),
        }
    }

    /// One key that accepts what either does, if there is such a key.
    pub(super) fn joined(&self, other: &Self) -> Option<Self> {
        let is_caseless = |text: &str| text.to_lowercase() == text.to_uppercase();
        match (self, other) {
            (Self::Text { accepted, match_case }, Self::Text { accepted: more, match_case: also })
                if match_case == also || is_caseless(accepted) || is_caseless(more) =>
            {
                let is_new = !accepted.lines().any(|known| known == more);
                Some(Self::Text {
                    accepted: if is_new { format!("{accepted}\n{more}") } else { accepted.clone() },
                    match_case: *match_case || *also,
                })
            }
            _ => self.range()?.joined(other.range()?).ok()?.map(Into::into),
        }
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
