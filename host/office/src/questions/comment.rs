//! An author's feedback, and when each piece of it is shown.

use super::TypedKey;
use crate::content::{Content, Reader, Remarks};

/// One piece of an author's feedback. Only a practice shows it.
#[derive(Debug, Clone, PartialEq)]
pub struct Comment {
    /// When it is shown.
    pub occasion: Occasion,
    /// What it says.
    pub text: Content,
}

/// When a [`Comment`] is shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Occasion {
    /// If the option at this position, from 0, is ticked.
    Chosen(usize),
    /// If this is the first such key to accept what was typed. A comment with no text only keeps later ones away.
    Typed(TypedKey),
    /// If its row of a match lacks the right answer.
    Missed,
    /// If the whole answer earns full marks.
    Right,
    /// If it earns some of them.
    PartlyRight,
    /// If it earns nothing.
    Wrong,
    /// After any answer.
    Always,
    /// It is left out, for this reason.
    Never(String),
}

impl Occasion {
    /// The occasion of feedback whose file does not say when to show it, or says so in a way that a kiosk cannot follow.
    pub(super) fn untold() -> Self {
        Self::Never("it cannot be told when to show it".into())
    }

    /// Whether it depends on one part's answer, and not on the whole.
    pub(crate) fn is_of_part(&self) -> bool {
        matches!(self, Self::Chosen(_) | Self::Typed(_) | Self::Missed)
    }

    pub(super) fn saying(self, text: Content) -> Comment {
        Comment { occasion: self, text }
    }

    /// The occasion of an answer as Moodle lists it, where `*` or nothing stands for every other answer.
    pub(super) fn of_typed(answer: &str, key: &dyn Fn(&str) -> Result<TypedKey, String>) -> Self {
        match answer.trim().split(['±', ':']).next() {
            Some("*" | "") if key(answer).is_err() => Self::Typed(TypedKey::anything()),
            _ => key(answer).map_or_else(Self::Never, Self::Typed),
        }
    }
}

/// Feedback on each option in turn.
pub(super) fn on_options(texts: impl IntoIterator<Item = Content>) -> Vec<Comment> {
    texts.into_iter().enumerate().map(|(option, text)| Occasion::Chosen(option).saying(text)).collect()
}

/// What is said on one occasion; empty if nothing is.
pub(super) fn said(comments: &[Comment], occasion: &Occasion) -> Content {
    comments.iter().find(|it| it.occasion == *occasion).map(|it| it.text.clone()).unwrap_or_default()
}

/// Each typed answer that has feedback, or keeps later feedback away, in order.
pub(super) fn on_typed(comments: &[Comment]) -> impl Iterator<Item = (&TypedKey, &Content)> {
    comments
        .iter()
        .filter_map(|it| if let Occasion::Typed(key) = &it.occasion { Some((key, &it.text)) } else { None })
}

impl Reader<'_> {
    /// Calls `read` with a reader that keeps its remarks to itself, since an ordinary exam says nothing of feedback.
    pub(super) fn quietly<T>(&self, read: impl FnOnce(&Reader<'_>) -> T) -> T {
        read(&Reader { remarks: &Remarks::default(), ..*self })
    }
}
