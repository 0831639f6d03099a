//! The kinds of question that a table can name.

use thetabox_files::text::{self, heading_key};

use crate::questions::range::PLUS_OR_MINUS;
use crate::questions::{TypedKey, Written};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Choice,
    Number,
    Text,
    Written(Written),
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
            _ => None,
        }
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
