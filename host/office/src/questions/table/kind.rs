//! The kinds of question that a table can name.

use thetabox_files::text::{self, heading_key};

use crate::questions::range::PLUS_OR_MINUS;
use crate::questions::{TypedKey, Written};

/// What parts the alternatives of a key.
pub(super) const BARS: [char; 3] = ['|', '｜', '\n'];

pub(super) fn alternatives(key: &str) -> Vec<String> {
    key.replace("\\|", "\0").split(BARS).map(|answer| answer.trim().replace('\0', "|")).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Choice,
    Number,
    Text,
    Written(Written),
    Multiple,
    Match,
    Order,
    Gaps,
    Passage,
}

impl Kind {
    pub fn named(name: &str) -> Option<Self> {
        match &*heading_key(name) {
            "choice" | "singlechoice" | "multiplechoice" | "multichoice" | "mc" | "mcq" | "truefalse"
            | "選択" => Some(Self::Choice),
            "number" | "numeric" | "numerical" | "数値" => Some(Self::Number),
            "text" | "short" | "shortanswer" | "短答" => Some(Self::Text),
            "written" | "open" | "openended" | "freetext" | "記述" => Some(Self::Written(Written::SHORT)),
            "essay" | "作文" | "小論文" | "論述" => Some(Self::Written(Written::ESSAY)),
            "multiple" | "multipleresponse" | "multipleanswer" | "multipleanswers" | "multiselect"
            | "複数選択" => Some(Self::Multiple),
            "match" | "matching" | "組み合わせ" => Some(Self::Match),
            "order" | "ordering" | "並べ替え" => Some(Self::Order),
            "gaps" | "cloze" | "穴埋め" => Some(Self::Gaps),
            "passage" | "本文" => Some(Self::Passage),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Choice => "choice",
            Self::Number => "number",
            Self::Text => "text",
            Self::Written(terms) if terms.is_essay => "essay",
            Self::Written(_) => "written",
            Self::Multiple => "multiple",
            Self::Match => "match",
            Self::Order => "order",
            Self::Gaps => "gaps",
            Self::Passage => "passage",
        }
    }

    pub fn is_typed(self) -> bool {
        matches!(self, Self::Number | Self::Text | Self::Written(_))
    }

    /// Codes such as 007 are text. So is a fraction with no tolerance, since its lowest terms may be what is asked.
    pub fn of_key(plain: &str, has_tolerance: bool) -> Self {
        let is_code = matches!(plain.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let first = PLUS_OR_MINUS.into_iter().chain([".."]).find_map(|sign| Some(plain.split_once(sign)?.0));
        let value = first.unwrap_or(plain).trim();
        let is_fraction =
            value.contains('/') && (has_tolerance || first.is_some()) && TypedKey::number(value).is_ok();
        if !is_code && value.is_ascii() && (is_fraction || text::number(value).is_some()) {
            Self::Number
        } else {
            Self::Text
        }
    }
}
