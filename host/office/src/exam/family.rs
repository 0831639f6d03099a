//! The `[family]` section of `exam.toml`.

use serde::Deserialize;

/// What the sheets for families say, besides the results. A bank holds none of it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Family {
    /// Whom a percentile is among. By default it is the population if there is a model, and otherwise the cohort.
    pub percentile: Option<ComparedWith>,
    /// The office's own words for that group.
    pub compared_with: Option<String>,
    /// Words that end the subject on every sheet, such as whom to ask.
    pub message: Option<String>,
}

/// The group in which a percentile places a score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ComparedWith {
    /// The model's population.
    Population,
    /// Those whose results are given.
    Cohort,
    /// No percentile is shown.
    None,
}
