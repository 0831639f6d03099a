//! The sections and keys of `exam.toml`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Deserializer, de};
use thetabox_core::Method;
use thetabox_core::format::{Selection, Unfinished};
use thetabox_files::disk::read_file;
use thetabox_files::text::fold;

use super::spelling::{check_keys, explain};
use super::{Family, ReportingScale};
use crate::error::BankError;
use crate::{Error, Result};

/// An exam's rules. [`pack`](crate::pack::pack) fills in what is left out, to suit the bank.
///
/// ```
/// let exam = thetabox_office::exam::Exam::parse("title = 'Fractions'\n[stop]\nmax_items = 20")?;
/// assert_eq!(exam.stop.max_items, Some(20));
/// # Ok::<(), thetabox_office::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Exam {
    /// Shown to examinees.
    pub title: String,
    /// The language of the questions, such as `en` or `ja`.
    pub language: Option<String>,
    /// The time allowed for the whole exam.
    pub minutes: Option<f32>,
    /// Whether the examinee may go back.
    pub navigation: Option<Navigation>,
    /// Whether each answer can be checked, which shows the key and the author's feedback.
    pub practice: bool,
    /// When the exam ends.
    pub stop: Stop,
    /// How questions are chosen.
    pub selection: Choosing,
    /// How many examinees may see one item.
    pub exposure: Exposure,
    /// How an adaptive exam takes passages.
    pub passages: Passages,
    /// Each topic's share of the exam: fractions, percentages, or numbers of questions.
    pub topics: BTreeMap<String, Share>,
    /// How many questions a fixed form draws from each of these topics, afresh for each sitting.
    pub draw: BTreeMap<String, u16>,
    /// How the final score is computed.
    pub scoring: Scoring,
    /// The written questions.
    pub written: Writing,
    /// The reporting scale.
    pub scale: Option<ReportingScale>,
    /// The lowest scale score of each grade.
    pub grades: BTreeMap<String, f32>,
    /// What each grade means, in the office's words for families.
    pub meanings: BTreeMap<String, String>,
    /// What else their sheets say.
    pub family: Family,
}

/// How an examinee moves through the questions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Navigation {
    /// From any question to any other, changing answers until they hand in.
    Free,
    /// One question after another, and each answer is final.
    Forward,
}

/// The `[stop]` section.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stop {
    /// The fewest scored questions.
    pub min_items: Option<u16>,
    /// The most scored questions.
    pub max_items: Option<u16>,
    /// The standard error of θ that is good enough; 0 gives a fixed length.
    pub se: Option<f32>,
    /// Stop once the grade is right with this probability.
    pub confidence: Option<Share>,
    /// Stop once the best item left has less information than this.
    pub min_information: Option<f32>,
}

impl Stop {
    pub(crate) const USUAL_MIN_ITEMS: u16 = 10;
}

/// The `[selection]` section.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choosing {
    /// What makes an item the best to ask.
    pub rule: Option<Selection>,
    /// How many unscored pretest questions each examinee gets.
    pub pretest_items: Option<u8>,
    /// Whether options come in another order at each sitting.
    pub shuffle_options: Option<bool>,
    /// Whether a fixed form's questions do.
    pub shuffle_questions: bool,
}

/// The `[exposure]` section.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Exposure {
    /// The share of all examinees who may see an item; 1 turns exposure control off.
    pub max_rate: Option<Share>,
    /// The share of any one band of ability who may see an item.
    pub band_rate: Option<Share>,
    /// Each question is drawn from this many of the best.
    pub randomesque: Option<u8>,
}

/// The `[passages]` section. Its limits count scored questions.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Passages {
    /// The fewest questions on a passage that has as many.
    pub min_questions: Option<u8>,
    /// The most questions on a passage.
    pub max_questions: Option<u8>,
    /// The most passages in an exam.
    pub max_passages: Option<u16>,
}

impl Passages {
    /// The default of `max_passages` in an exam of `length`: three for every ten questions.
    pub(crate) fn usual_most(length: u16) -> u16 {
        length.saturating_mul(3).div_ceil(10)
    }
}

/// The `[scoring]` section.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scoring {
    /// The estimator.
    pub method: Method,
    /// How an exam that ends too soon is scored.
    pub unfinished: Unfinished,
}

/// The `[written]` section.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Writing {
    /// How much of the exam's time only the written questions can use.
    pub minutes: Option<f32>,
}

/// A proportion, written as `0.25` or `"25%"`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Share(pub f32);

impl<'de> Deserialize<'de> for Share {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let share = match toml::Value::deserialize(deserializer)? {
            toml::Value::Integer(number) => Some(number as f64),
            toml::Value::Float(number) => Some(number),
            toml::Value::String(text) => {
                text.strip_suffix('%').and_then(|number| Some(number.trim().parse::<f64>().ok()? / 100.0))
            }
            _ => None,
        };
        share
            .map(|share| Self(share as f32))
            .ok_or(de::Error::custom("expected a share, such as 0.25 or \"25%\""))
    }
}

impl Exam {
    /// Reads an `exam.toml` in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_file(path)?;
        let (text, _, garbled) = encoding_rs::UTF_8.decode(&bytes);
        if garbled {
            return Err(Error::file(path, "it is not Unicode text; save it as UTF-8"));
        }
        Self::parse(&text).map_err(|error| Error::in_file(path, error))
    }

    /// Parses the text of an `exam.toml`.
    pub fn parse(text: &str) -> Result<Self> {
        // TOML allows neither a lone carriage return nor the spaces that web pages and Japanese keyboards put in.
        let text = &text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{a0}', '\u{3000}'], " ");
        check_keys(&text.parse().map_err(|error| explain(text, &error))?)?;
        let mut exam: Self = toml::from_str(text).map_err(|error| explain(text, &error))?;
        exam.language = exam.language.as_deref().map(language_tag).transpose()?;
        Ok(exam)
    }

    pub(crate) fn checked_scale(&self) -> Result<ReportingScale> {
        let ReportingScale { mean, sd } = self.scale.unwrap_or_default();
        Ok(ReportingScale {
            mean: within("the scale's mean", mean, -1e6..=1e6)?,
            sd: within("the scale's sd", sd, 0.001..=1e6)?,
        })
    }
}

/// Kiosks and screen readers go by this, and would silently take English for one that they do not know.
pub(crate) fn language_tag(typed: &str) -> Result<String> {
    let tag = fold(typed.trim()).replace('_', "-");
    let is_part = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    match tag.split('-').next() {
        Some(first) if (2..=3).contains(&first.len()) && first != "jp" && tag.split('-').all(is_part) => {
            Ok(tag)
        }
        _ => Err(BankError::rule(
            "language",
            format!("language = {typed:?} is no language code; use one such as en, ja or pt-BR"),
        )
        .into()),
    }
}

pub(crate) fn within(key: &str, value: f32, range: RangeInclusive<f32>) -> Result<f32> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(BankError::rule(
        key,
        format!("{key} is {value}, and must be from {} to {}", range.start(), range.end()),
    )
    .into())
}
