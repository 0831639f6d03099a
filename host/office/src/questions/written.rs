//! The terms of a question that a person marks.

use thetabox_core::format::MAX_WRITTEN_CHARACTERS;
use thetabox_files::Result;
use thetabox_files::text::{self, fold, grouped, quoted};

/// A question that is answered in the examinee's own words, after the others, and marked by a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Written {
    /// Whether the answer is an essay, as opposed to a sentence or two.
    pub is_essay: bool,
    /// The most characters that an answer can have.
    pub limit: u16,
    /// The marks available, which examinees are told.
    pub marks: Option<u8>,
}

impl Written {
    /// A short answer, with its usual limit.
    pub const SHORT: Self = Self { is_essay: false, limit: 500, marks: None };
    /// An essay, with its usual limit: some thousand words of English.
    pub const ESSAY: Self = Self { is_essay: true, limit: 6000, marks: None };

    /// A written question as GIFT's tags describe it, such as `short`, `limit=200` and `marks=4`.
    pub(super) fn tagged(tags: &[String]) -> Result<Self, String> {
        let usual = if tags.iter().any(|tag| tag == "short") { Self::SHORT } else { Self::ESSAY };
        tags.iter().try_fold(usual, |terms, tag| match tag.split_once('=') {
            Some((name, value)) if name.trim() == "limit" => terms.limited(value.trim()),
            Some((name, value)) if name.trim() == "marks" => terms.worth(value.trim()),
            _ => Ok(terms),
        })
    }

    pub(super) fn limited(self, cell: &str) -> Result<Self, String> {
        Ok(Self { limit: count(cell, MAX_WRITTEN_CHARACTERS, "characters")? as u16, ..self })
    }

    pub(super) fn worth(self, cell: &str) -> Result<Self, String> {
        Ok(Self { marks: Some(count(cell, u8::MAX.into(), "marks")? as u8), ..self })
    }
}

/// `2,000` is a thousand times what a decimal comma would make of it, so it is refused.
fn count(cell: &str, most: usize, unit: &str) -> Result<usize, String> {
    let number = text::number(cell).filter(|number| number.fract() == 0.0 && !fold(cell).contains(','));
    number.map(|number| number as usize).filter(|count| (1..=most).contains(count)).ok_or_else(|| {
        format!("{} is not a number of {unit} from 1 to {}; write digits alone", quoted(cell), grouped(most))
    })
}
