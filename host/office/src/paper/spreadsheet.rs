//! Tells whether a cell may be what a spreadsheet made of a right answer.

use std::sync::LazyLock;

use jiff::ToSpan;
use regex_lite::Regex;
use thetabox_core::Marking;
use thetabox_files::text::{fold, number};

/// Excel's General format rounds a decimal to this many characters.
const GENERAL_WIDTH: usize = 11;

/// What spreadsheets make of `1/2`, `3-4` and `3:15`, in workbooks and in the CSV of several countries.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = "(jan|feb|fév|m[aä]r|a[pbv]r|ma[iy]|jun|jul|jui|au[g]|ao[uû]|ago|sep|o[ck]t|nov|d[eéi][cz]|ene)[a-zû]*\\.?";
    let forms = [
        r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}( .*)?",
        r"\d{4}[-/]\d\d?[-/]\d",
        r"\d\d?:\d\d(:00)?( [ap]m)?",
        r"(\d+年)?\d+月(\d+日)?",
        &format!(r"\d\d?(-|\. ?){month}(-\d+)?"),
        &format!(r"{month}[- ]\d\d"),
    ];
    Regex::new(&format!("^({})$", forms.join("|"))).expect("the pattern is valid")
});

/// Whether a spreadsheet could have turned an answer that `key` accepts into `cell`.
pub(super) fn may_be_converted(cell: &str, key: Marking<'_>) -> bool {
    let cell = &*fold(cell);
    let is_from_text = |text: &str| {
        let is_same_value = |value| value_of(cell) == Some(value) || is_rounded_from(cell, value, value);
        is_date_from(cell, &fold(text)) || value_of(text).is_some_and(is_same_value)
    };
    match key {
        _ if matches!(cell, "#name?" | "#value!" | "#ref!" | "#div/0!") => true,
        Marking::Text { accepted, .. } | Marking::LiteralText { accepted, .. } => {
            accepted.lines().any(is_from_text)
        }
        Marking::Pattern { pattern, .. } => is_from_text(pattern),
        Marking::Number { low, high } => match number(low).zip(number(high)) {
            Some((low, high)) => is_rounded_from(cell, low, high),
            // Any equal fraction is right, so any day of a recent year may have been one.
            None => DATE.is_match(cell) || cell.parse().is_ok_and(|day| (40_000..60_000).contains(&day)),
        },
        _ => false,
    }
}

fn value_of(text: &str) -> Option<f64> {
    match text.strip_suffix('%') {
        Some(percent) => number(percent.trim()).map(|percent| percent / 100.0),
        None => number(text),
    }
}

/// Whether `cell` is a number from `low` to `high` as a spreadsheet shortens it, such as `1.23e-05`.
fn is_rounded_from(cell: &str, low: f64, high: f64) -> bool {
    let (digits, exponent) = cell.split_once('e').unwrap_or((cell, "0"));
    let decimals = digits.split_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
    let is_shortened = exponent.len() >= "+00".len() || (decimals > 0 && digits.len() >= GENERAL_WIDTH);
    let rounded = number(cell).zip(number(exponent)).filter(|_| is_shortened);
    rounded.is_some_and(|(value, exponent)| {
        // The margin covers the error of binary arithmetic at an exact half.
        let half_step = 0.501 * 10f64.powf(exponent - decimals as f64);
        (low - half_step..=high + half_step).contains(&value)
    })
}

/// Whether `cell` is a date or time that has the numbers of `text` in another layout.
fn is_date_from(cell: &str, text: &str) -> bool {
    let layout = |text: &str| text.replace(|letter: char| letter.is_ascii_digit(), "0");
    let wanted = numbers_in(text);
    let mut found = match cell.parse::<i32>() {
        // A date that has lost its format shows as its days since 1900.
        Ok(days @ 10_000..60_000) if wanted.len() > 1 => {
            numbers_in(&(jiff::civil::date(1899, 12, 30) + days.days()).to_string())
        }
        _ if DATE.is_match(cell) && !wanted.is_empty() && layout(cell) != layout(text) => numbers_in(cell),
        _ => return false,
    };
    let mut take = |number: &u32| found.iter().position(|it| it == number).map(|at| found.swap_remove(at));
    // A month's name, or `pm`, may stand for one number.
    let has_word = [cell, text].concat().contains(|letter: char| letter.is_ascii_alphabetic());
    wanted.iter().filter(|number| take(number).is_none()).count() <= has_word.into()
}

/// Each number's last two digits, since a year may gain or lose its century.
fn numbers_in(text: &str) -> Vec<u32> {
    let runs = text.split(|letter: char| !letter.is_ascii_digit());
    runs.filter_map(|digits| Some(digits.parse::<u32>().ok()? % 100)).collect()
}
