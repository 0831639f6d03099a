//! The usual words in a panel's table, as [`heading_key`] has them.

use std::sync::LazyLock;

use regex_lite::Regex;
use thetabox_files::text::{fold, heading_key};

#[rustfmt::skip]
pub(super) const PANELIST: &[&str] = &[
    "panelist", "panellist", "judge", "rater", "expert", "member", "panelmember", "participant", "teacher", "sme",
    "panelistid", "panellistid", "judgeid", "raterid", "panelistname", "panellistname", "judgename", "評定者", "委員",
];
pub(super) const ITEM: &[&str] =
    &["item", "itemid", "itemname", "questionid", "questionname", "question", "項目", "問題"];
pub(super) const GRADE: &[&str] =
    &["grade", "cut", "level", "standard", "performancelevel", "boundary", "段階"];
pub(super) const ROUND: &[&str] = &["round", "ラウンド", "回"];
/// A column that holds judgements, and whose heading names nobody and no grade.
#[rustfmt::skip]
const VALUE: &[&str] = &[
    "page", "pagenumber", "bookmark", "bookmarkpage", "rating", "angoff", "angoffrating", "probability", "percent",
    "percentage", "share", "value", "estimate", "judgement", "judgment", "ページ", "評定",
];
#[rustfmt::skip]
const SUMMARY: &[&str] = &[
    "mean", "average", "avg", "median", "total", "sum", "sd", "stdev", "stddev", "standarddeviation", "se",
    "minimum", "maximum", "range", "cutscore", "平均", "合計", "中央値", "標準偏差",
];
/// What describes an item or a panelist, and may be a number.
#[rustfmt::skip]
const DETAILS: &[&str] = &[
    "id", "no", "nr", "number", "itemno", "itemnumber", "position", "order", "difficulty", "pvalue", "facility",
    "percentcorrect", "topic", "key", "answer", "table", "group", "school", "years", "experience", "date", "番号",
];
pub(super) const MARKS: &[&str] =
    &["marks", "points", "maxmarks", "maxpoints", "maxscore", "fullmarks", "outof", "weight", "配点"];

/// Starts the last heading of a booklet's own table, which ends with its label.
pub(in crate::cuts) const BOOKLET_HEADING: &str = "booklet";

/// How that table starts. Its grades follow.
pub(in crate::cuts) const FIRST_COLUMNS: [&str; 2] = ["panelist", "round"];

/// Whether these are the headings of a booklet's own table.
pub(crate) fn is_template(headings: &[String]) -> bool {
    headings.iter().take(2).eq(FIRST_COLUMNS)
        && headings.last().is_some_and(|it| it.starts_with(BOOKLET_HEADING))
}

pub(super) fn is_among(words: &[&str], heading: &str) -> bool {
    words.contains(&&*heading_key(heading))
}

pub(super) fn is_value(heading: &str) -> bool {
    is_among(VALUE, heading) || fold(heading) == "%"
}

/// Max and Min are also people, so they are summaries only where a table `has_extremes`.
pub(super) fn is_summary(name: &str, has_extremes: bool) -> bool {
    is_among(SUMMARY, name) || (has_extremes && is_among(&["min", "max"], name))
}

pub(super) fn has_extremes<'n>(names: impl Iterator<Item = &'n str> + Clone) -> bool {
    ["min", "max"].iter().all(|word| names.clone().any(|name| heading_key(name) == *word))
}

/// Whether a column describes an item or a panelist, or only numbers the rows.
pub(super) fn is_detail(heading: &str) -> bool {
    is_among(DETAILS, heading) || (heading_key(heading).is_empty() && !is_value(heading))
}

pub(super) fn booklet_label(heading: &str) -> Option<String> {
    let label = heading_key(heading).strip_prefix(BOOKLET_HEADING)?.to_owned();
    (label.len() == 4 && label.bytes().all(|byte| byte.is_ascii_digit())).then_some(label)
}

/// Of `2`, `R2` or `Round 2`.
pub(super) fn round_number(cell: &str) -> Option<u32> {
    let cell = fold(cell);
    let digits = ["round", "r"].iter().find_map(|word| cell.strip_prefix(word)).unwrap_or(&cell);
    digits.trim().trim_end_matches(".0").parse().ok()
}

/// The round in a heading such as `merit (round 2)`, and the rest of it. `R2` is a round only if it `may_be_short`, as
/// it could also be a rater.
pub(super) fn without_round(heading: &str, may_be_short: bool) -> (Option<u32>, &str) {
    static ROUND: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^\(?(round|r)[ _]*(\d+)\)?([ _:,-]+|$)|[ _:,(-]+(round|r)[ _]*(\d+)\)?$")
            .expect("it is sound")
    });
    let split = |found: regex_lite::Captures<'_>| {
        let (word, number, whole) =
            (found.get(1).or(found.get(4))?, found.get(2).or(found.get(5))?, found.get(0)?);
        let rest = if whole.start() == 0 { &heading[whole.end()..] } else { &heading[..whole.start()] };
        (may_be_short || word.len() > 1).then(|| (number.as_str().parse().ok(), rest))
    };
    ROUND.captures(heading).and_then(split).unwrap_or((None, heading))
}
