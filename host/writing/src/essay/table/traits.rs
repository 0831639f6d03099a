//! Finds the columns that hold scores, and checks the scores.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use thetabox_files::tables::{Table, TableRow};
use thetabox_files::text::{fold, quoted};

use super::note::Note;
use crate::headings::{self, QUESTION};
use crate::math::levels;
use crate::{Error, Result};

/// A heading with one of these words describes the writer, the sitting or the marking.
#[rustfmt::skip]
const DESCRIBING: &[&str] = &[
    "id", "no", "nr", "number", "num", "index", "row", "unnamed", "name", "student", "pupil", "candidate", "age", "sex",
    "gender", "birth", "dob", "ethnicity", "race", "ses", "class", "classroom", "school", "teacher", "marker", "year",
    "term", "cohort", "group", "section", "period", "room", "seat", "centre", "center", "country", "district", "set",
    "fold", "split", "batch", "version", "date", "day", "month", "week", "time", "timestamp", "duration", "minutes",
    "seconds", "attempt", "sitting", "count", "words", "wordcount", "characters", "max", "maximum", "theta", "se",
    "referred", "suspicion", "flagged", "attendance", "absences", "phone", "zip", "postcode", "code",
];
const DESCRIBING_JAPANESE: &[&str] = &[
    "番号",
    "氏名",
    "名前",
    "年齢",
    "性別",
    "生年",
    "学年",
    "年度",
    "学校",
    "クラス",
    "日付",
    "日時",
    "時間",
    "字数",
    "満点",
    "採点者",
];
/// These may be a score, or a year at school, the length of the essay, or the marker's number.
const AMBIGUOUS: &[&str] =
    &["grade", "level", "grade level", "form", "length", "rater", "stage", "band", "task"];
/// No scale of marks runs this high.
const HIGHEST_SCORE: f64 = 1000.0;

pub(super) fn named(table: &Table, names: &[String], taken: &[usize]) -> Result<Vec<usize>> {
    let mut columns = Vec::new();
    for name in names {
        let column = table.require(name)?;
        if taken.contains(&column) {
            return Err(Error::NotATrait(table.heading_place(column)));
        }
        columns.extend(Some(column).filter(|column| !columns.contains(column)));
    }
    Ok(columns)
}

pub(super) fn find(table: &Table, taken: &[usize], notes: &mut Vec<Note>) -> Result<Vec<usize>> {
    let header = table.header();
    let free = (0..header.len()).filter(|column| !taken.contains(column) && !header[*column].is_empty());
    // The table of written answers that `thetabox collect` makes has one trait, whatever else it records.
    let mark = headings::find(table, QUESTION).and(table.column("answer")).and(table.column("mark"));
    let (traits, others): (Vec<usize>, Vec<usize>) = free.partition(|&column| {
        mark.map_or_else(|| !describes(&header[column]), |mark| mark == column) && holds_scores(table, column)
    });
    let names = |columns: &[usize]| columns.iter().map(|&column| header[column].clone()).collect();
    if traits.is_empty() {
        return Err(Error::NoScoreColumn { path: table.path().into(), others: names(&others) });
    }
    let is_ambiguous = |column: &&usize| AMBIGUOUS.contains(&&*words(&header[**column]).join(" "));
    if let Some(&column) = traits.iter().find(is_ambiguous).filter(|_| traits.len() > 1) {
        return Err(Error::AmbiguousTrait { place: table.heading_place(column), traits: names(&traits) });
    }
    notes.extend((!others.is_empty()).then(|| Note::NotTraits(names(&others))));
    Ok(traits)
}

fn words(heading: &str) -> Vec<String> {
    let words = heading.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(fold).collect()
}

fn describes(heading: &str) -> bool {
    let is_describing = |word: &String| {
        DESCRIBING.contains(&word.as_str())
            || word.strip_suffix("id").is_some_and(|owner| DESCRIBING.contains(&owner))
            || word == "組"
            || DESCRIBING_JAPANESE.iter().any(|part| word.contains(part))
    };
    words(heading).iter().any(is_describing)
}

/// Whether most of a column's filled cells are numbers that could be marks. The rest are then mistakes to report.
fn holds_scores(table: &Table, column: usize) -> bool {
    let cells = table.rows().filter_map(|row| score(row, column).transpose());
    let votes = cells.map(|cell| if cell.is_ok_and(|number| number.abs() <= HIGHEST_SCORE) { 1 } else { -1 });
    votes.sum::<i64>() > 0
}

fn score(row: TableRow<'_>, column: usize) -> Result<Option<f64>> {
    row.number(column).or_else(|_| {
        let cell = row.text(column);
        let points = fold(cell).strip_suffix('点').and_then(|points| points.trim().parse().ok());
        points.filter(|points: &f64| points.is_finite()).map(Some).ok_or_else(|| {
            let remedy = "write the score as one, or empty the cell if the essay was not scored";
            row.error(column, format!("{} is not a number; {remedy}", quoted(cell))).into()
        })
    })
}

/// A column's scores. As in tables of responses, an empty cell, `NA` and −1 are none.
pub(super) fn scores(table: &Table, column: usize, notes: &mut Vec<Note>) -> Result<Vec<Option<f64>>> {
    let mut scores = table.rows().map(|row| score(row, column)).collect::<Result<Vec<_>>>()?;
    if let [-1.0, (0.0..), ..] = levels(scores.iter().flatten().copied())[..]
        && scores.iter().flatten().any(|&score| score > 1.0)
    {
        scores.iter_mut().for_each(|score| *score = score.filter(|&score| score != -1.0));
        notes.push(Note::MinusOne(table.header()[column].clone()));
    }
    // One question may be out of 2 and another out of 20, so each is looked at alone.
    let question = headings::find(table, QUESTION).unwrap_or(usize::MAX);
    let mut by_question = IndexMap::<_, Vec<_>>::new();
    for (row, score) in table.rows().zip(&scores) {
        by_question.entry(row.text(question)).or_default().extend(score.map(|score| (row, score)));
    }
    for cells in by_question.values() {
        if let Some(rest) = usual_range(cells.iter().map(|cell| cell.1).collect())
            && let Some((row, score)) = cells.iter().find(|cell| !rest.contains(&cell.1))
        {
            let (lowest, highest) = rest.into_inner();
            let message = format!(
                "{score} is far from the other scores, which run from {lowest} to {highest}; correct it, or empty the \
                 cell if the essay was not scored"
            );
            return Err(row.error(column, message).into());
        }
    }
    Ok(scores)
}

/// The range of the scale, if some scores lie far beyond it: a code such as 99, or 35 typed for 3.5.
fn usual_range(mut scores: Vec<f64>) -> Option<RangeInclusive<f64>> {
    scores.sort_unstable_by(f64::total_cmp);
    let is_usual = |rest: &[f64], gap: f64| {
        // A wide gap that many essays are beyond may be part of the scale.
        let widths = if 10 * rest.len() >= 9 * scores.len() { 3.0 } else { 10.0 };
        gap > widths * (rest[rest.len() - 1] - rest[0]) && rest.chunk_by(|a, b| a == b).nth(2).is_some()
    };
    let rest = (1..scores.len()).find_map(|at| {
        let ((below, above), gap) = (scores.split_at(at), scores[at] - scores[at - 1]);
        // A 0 among marks of 70 to 80 is a mark.
        let is_low_code = scores[at - 1] < 0.0 && is_usual(above, gap);
        if below.len() > above.len() && is_usual(below, gap) {
            Some(below)
        } else {
            is_low_code.then_some(above)
        }
    })?;
    Some(rest[0]..=rest[rest.len() - 1])
}
