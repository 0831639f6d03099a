//! Finds a roster's extra time. Passing over that column would deny someone their time.

use thetabox_files::Result;
use thetabox_files::tables::{Table, TableRow};
use thetabox_files::text::{fold, quoted};

/// A day.
const MOST_MINUTES: f64 = 1440.0;

const MORE: &[&str] = &["extra", "additional", "added", "extended", "extension", "延長", "追加"];
const MINUTES: &[&str] = &["min", "mins", "minute", "minutes", "分"];
const TIME: &[&str] = &["time", "hours", "seconds", "percent", "時間"];
#[rustfmt::skip]
const ARRANGEMENTS: &[&str] = &[
    "extratime", "et", "accommodation", "accommodations", "arrangement", "arrangements", "adjustment", "adjustments",
    "allowance", "limit", "duration", "multiplier", "延長", "配慮",
];

/// The column whose heading says that it holds extra minutes. With none, a column that may be about time is refused.
pub(super) fn column(table: &Table, unused: &[usize]) -> Result<Option<usize>> {
    let heading = |column: usize| words(&table.header()[column]);
    let mut columns = unused.iter().copied().filter(|&column| is_extra_minutes(&heading(column)));
    if let Some(column) = table.column("extra_minutes").or_else(|| columns.next()) {
        return match columns.find(|&other| other != column) {
            Some(other) => {
                Err(table.heading_error(other, "another column gives extra minutes too; keep one"))
            }
            None => Ok(Some(column)),
        };
    }
    for &column in unused {
        let is_about_time = may_be_about_time(&heading(column));
        let mut cells = table.rows().map(|row| row.text(column)).filter(|cell| !cell.is_empty());
        if let Some(cell) = cells.find(|cell| is_about_time || grants_time(cell)) {
            let advice = "give it in minutes and name this column extra_minutes, or else delete the column";
            return Err(table.heading_error(column, format!("{} may be extra time; {advice}", quoted(cell))));
        }
    }
    Ok(None)
}

pub(super) fn minutes(row: TableRow<'_>, column: usize) -> Result<u16> {
    match row.number(column)?.unwrap_or(0.0) {
        minutes if minutes.fract() == 0.0 && (0.0..=MOST_MINUTES).contains(&minutes) => Ok(minutes as u16),
        _ => Err(row.error(column, format!("give whole minutes, from 0 to {MOST_MINUTES}"))),
    }
}

/// Any further word, as in `Time with extra (min)`, could change the meaning.
fn is_extra_minutes(words: &[String]) -> bool {
    let is_known = |word: &String| [MORE, MINUTES, &["time", "時間", "in"]].concat().contains(&&**word);
    has(words, MORE) && has(words, MINUTES) && words.iter().all(is_known)
}

fn may_be_about_time(words: &[String]) -> bool {
    let is_bare = words.len() == 1 && (has(words, MORE) || has(words, TIME));
    is_bare || (has(words, MORE) && has(words, TIME)) || has(words, MINUTES) || has(words, ARRANGEMENTS)
}

/// Whether a note grants time, as `25% extra time` and `+10 min` do.
fn grants_time(cell: &str) -> bool {
    let words = words(cell);
    let has_amount = cell.contains(char::is_numeric);
    (has(&words, MORE) && (has(&words, TIME) || has_amount)) || (has(&words, MINUTES) && has_amount)
}

fn has(words: &[String], any: &[&str]) -> bool {
    words.iter().any(|word| any.contains(&&**word))
}

/// Splits `ExtraMins` and `延長時間(分)` too.
fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in text.chars() {
        spaced.extend(
            (last.is_lowercase() && letter.is_uppercase()).then_some(' ').into_iter().chain([letter]),
        );
        last = letter;
    }
    let apart = |text: String, word| text.replace(word, &format!(" {word} "));
    let spaced = ["延長", "追加", "時間", "配慮"].into_iter().fold(fold(&spaced), apart);
    spaced
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}
