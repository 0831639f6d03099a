//! Which of an examinee's rows counts, where a tool writes one for each attempt.

use foldhash::HashMap;
use jiff::fmt::strtime::BrokenDownTime;

use super::cells::is_same_text;
use super::headings;
use crate::tables::Ids;
use crate::tables::text::{self, clean, counted};

/// Which attempt counts when an examinee has several. An unfinished one does only if none is finished.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Attempt {
    /// The earliest, so that trying again gains nothing.
    #[default]
    First,
    /// The latest.
    Last,
}

/// Dates that no country reads in another order.
const DATES: [&str; 5] = ["%d %B %Y", "%B %d %Y", "%Y-%m-%d", "%Y/%m/%d", "%Y年 %m月 %d日"];
const TIMES: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M"];

/// The columns that tell attempts apart.
#[derive(Debug, Clone, Copy)]
pub struct AttemptColumns {
    /// The attempt's number, or its time.
    pub order: Option<usize>,
    /// Moodle's grade and its maximum. An unfinished attempt has no grade.
    pub grade: Option<(usize, f64)>,
}

/// What each row says of its attempt.
#[derive(Default)]
pub struct Attempts {
    orders: Ids,
    is_finished: Vec<bool>,
}

impl AttemptColumns {
    pub fn find(names: &[String], keys: &[String]) -> Self {
        let grade = |(column, name): (usize, &String)| {
            let (word, most) = name.split_once('/')?;
            text::number(most.trim()).filter(|_| !word.contains(char::is_numeric)).map(|most| (column, most))
        };
        Self {
            order: headings::find(keys, headings::ATTEMPT),
            grade: names.iter().enumerate().find_map(grade),
        }
    }

    /// A tool may accept more than the one right answer that it shows, so its own grade must bear the marking out.
    pub fn check_grade(&self, row: &[&str], answers: &[(usize, usize)]) -> Result<(), (usize, String)> {
        let cell = |column: usize| clean(row.get(column).unwrap_or(&""));
        let Some((column, most)) = self.grade else { return Ok(()) };
        let right =
            answers.iter().filter(|&&(answer, right)| is_same_text(cell(answer), cell(right))).count();
        let expected = most * right as f64 / answers.len() as f64;
        match text::number(cell(column)) {
            Some(grade) if (grade - expected).abs() > 0.4 * most / answers.len() as f64 => Err((
                column,
                format!(
                    "{right} of {} responses equal the right answer, which does not give this grade. Other answers may \
                 have earned marks, so read the grades download, or give the questions with --items. If the \
                 questions only differ in weight, --ignore this column",
                    answers.len()
                ),
            )),
            _ => Ok(()),
        }
    }
}

impl Attempts {
    pub fn push(&mut self, columns: &AttemptColumns, row: &[&str], has_answers: bool) {
        let cell = |column: usize| clean(row.get(column).unwrap_or(&""));
        self.orders.push(columns.order.map_or("", cell));
        self.is_finished
            .push(columns.grade.map_or(has_answers, |(grade, _)| text::number(cell(grade)).is_some()));
    }

    pub fn append(&mut self, other: Self) {
        self.orders.append(&other.orders);
        self.is_finished.extend(other.is_finished);
    }

    /// The rows that count, in order, with a note if those are not all.
    pub fn choose(&self, ids: &Ids, which: Attempt) -> Option<(Vec<usize>, String)> {
        let mut rows_by_id = HashMap::<&str, Vec<usize>>::default();
        ids.iter().zip(0..).for_each(|(id, row)| rows_by_id.entry(id).or_default().push(row));
        let (mut counting, mut is_dated) = (Vec::new(), true);
        for mut rows in rows_by_id.into_values() {
            if rows.iter().any(|&row| self.is_finished[row]) {
                rows.retain(|&row| self.is_finished[row]);
            }
            let order = |&row: &usize| order(self.orders.get(row));
            if rows.len() > 1 && rows.iter().all(|row| order(row).is_some()) {
                rows.sort_by_cached_key(order);
            } else {
                is_dated &= rows.len() == 1;
            }
            counting.extend(if which == Attempt::First { rows.first() } else { rows.last() });
        }
        counting.sort_unstable();
        let others = counted(ids.len() - counting.len(), "other attempt");
        let which = if which == Attempt::First { "first" } else { "last" };
        let by = if is_dated { "" } else { " in the order of the rows" };
        let note =
            format!("each examinee's {which} finished attempt{by} counts, and not {others} (see --count)");
        (counting.len() < ids.len()).then_some((counting, note))
    }
}

/// An attempt's number, or its time in seconds.
fn order(cell: &str) -> Option<i64> {
    let plain = cell.replace(',', " ").split_whitespace().collect::<Vec<_>>().join(" ");
    let time = |format: String| {
        let time = BrokenDownTime::parse_prefix(format, &plain).ok()?.0.to_datetime().ok()?;
        // A short first number is a day or a month.
        (time.year() > 1900).then(|| time.duration_since(jiff::civil::DateTime::ZERO).as_secs())
    };
    cell.parse()
        .ok()
        .or_else(|| DATES.iter().flat_map(|date| TIMES.map(|time| format!("{date} {time}"))).find_map(time))
}
