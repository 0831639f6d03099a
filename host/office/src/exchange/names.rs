//! The usual headings of item parameters, each as [`heading_key`] has it. The first of each list is its letter.

use thetabox_files::tables::UnusedColumns;
use thetabox_files::text::{self, heading_key};

use crate::error::ParametersError;
use crate::{Error, Result};

pub(super) const SLOPE: &[&str] =
    &["a", "discrimination", "slope", "alpha", "disc", "discr", "discrim", "dscrmn", "識別力"];
pub(super) const DIFFICULTY: &[&str] =
    &["b", "difficulty", "location", "threshold", "beta", "diff", "dffclt", "困難度", "難易度"];
pub(super) const GUESSING: &[&str] = &[
    "c",
    "guessing",
    "guess",
    "pseudoguessing",
    "pseudochance",
    "chance",
    "lowerasymptote",
    "asymptote",
    "gussng",
    "当て推量",
];
pub(super) const UPPER_ASYMPTOTE: &[&str] = &["u", "upperasymptote"];
/// Headings that precede a step's number. `threshold` is not one, since graded items have thresholds too.
pub(super) const STEP: &[&str] = &["b", "step", "stepdifficulty", "delta"];
pub(super) const SCALING: &[&str] = &["scaling", "scaling constant", "scaling factor"];

/// Parameters whose sign or meaning differs between programs, so that they are never read.
const AMBIGUOUS: &[&str] =
    &["d", "g", "tau", "intercept", "easiness", "dimension", "factor", "upper", "lower"];
/// Words that may stand around a name, as in `IRT_a` and `c_param`.
const PADDING: &[&str] = &["item", "irt", "parameter", "param", "par", "estimate", "est", "value"];
/// Words that mark a column as a statistic or a note, which no score depends on.
const BESIDE_THE_POINT: &[&str] = &[
    "se",
    "err",
    "error",
    "stderr",
    "fit",
    "infit",
    "outfit",
    "mnsq",
    "zstd",
    "chisq",
    "rmsea",
    "p",
    "pvalue",
    "percent",
    "proportion",
    "correlation",
    "biserial",
    "rpbis",
    "pbis",
    "rit",
    "exposure",
    "time",
    "seconds",
    "version",
    "standard",
    "note",
    "notes",
];

/// A heading without the words that say only that it is a parameter.
fn bare(heading: &str) -> String {
    let key = heading_key(heading);
    let mut bare = &key[..];
    while let Some(rest) = PADDING.iter().find_map(|word| bare.strip_prefix(word).or(bare.strip_suffix(word)))
    {
        bare = rest;
    }
    bare.to_owned()
}

/// Whether a bare heading is `name`, alone or with the parameter's `letter`, as in `Difficulty (b)`.
fn is_named(bare: &str, name: &str, letter: &str) -> bool {
    bare == name
        || (name != letter && [bare.strip_prefix(letter), bare.strip_suffix(letter)].contains(&Some(name)))
}

/// Takes the column with the first of `names` that the table has.
pub(super) fn parameter(columns: &UnusedColumns<'_>, names: &[&str]) -> Option<usize> {
    let named = |name| columns.iter().find(|(_, heading)| is_named(&bare(heading), name, names[0]));
    names.iter().find_map(|name| named(name)).map(|(column, _)| columns.take_at(column))
}

/// Takes the columns with one of `names` and the number `first`, `first + 1`, … for as long as the table has them.
pub(super) fn numbered(columns: &UnusedColumns<'_>, names: &[&str], first: usize) -> Vec<usize> {
    let series = |name: &&str| -> Vec<usize> {
        (first..).map_while(|number| parameter(columns, &[&format!("{name}{number}")])).collect()
    };
    names.iter().map(series).find(|series| !series.is_empty()).unwrap_or_default()
}

/// Refuses a column of numbers that has a parameter's name, or has decimals and no name known to be harmless.
pub(super) fn refuse_unread_parameters(columns: &UnusedColumns<'_>) -> Result<()> {
    for (column, heading) in columns.filled() {
        let numbers: Vec<f64> =
            columns.table.rows().filter_map(|row| text::number(row.text(column))).collect();
        let (bare, folded) = (bare(heading), text::fold(heading));
        let stem = bare.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let lists = [SLOPE, DIFFICULTY, GUESSING, UPPER_ASYMPTOTE, STEP, AMBIGUOUS];
        let is_parameter = lists.iter().any(|names| {
            names.iter().any(|name| is_named(stem, name, names[0]) || stem.strip_suffix('s') == Some(name))
        });
        let mut words = folded.split(|letter: char| !letter.is_alphabetic());
        let is_estimate = numbers.iter().any(|number| number.fract() != 0.0)
            && !words.any(|word| BESIDE_THE_POINT.contains(&word));
        let has_digits = columns.table.rows().any(|row| row.text(column).contains(char::is_numeric));
        if (is_parameter && has_digits) || is_estimate {
            let fault = ParametersError::UnreadParameter { heading: heading.into() };
            return Err(Error::at(columns.table.heading_place(column), fault));
        }
    }
    Ok(())
}
