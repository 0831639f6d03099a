//! Which of an examinee's rows counts, where a tool writes one for each attempt.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use thetabox_files::text::{self, fold};
use thetabox_stats::responses::Ids;

use super::same_text::{cell_in, is_same_text};
use super::{Attempt, headings, moment};
use crate::error::ResponsesError;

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
    pub fn check_grade(
        &self,
        row: &[&str],
        answers: &[(usize, usize)],
    ) -> Result<(), (usize, ResponsesError)> {
        let cell = |column| cell_in(row, column);
        let Some((column, most)) = self.grade else { return Ok(()) };
        let right =
            answers.iter().filter(|&&(answer, right)| is_same_text(cell(answer), cell(right))).count();
        let expected = most * right as f64 / answers.len() as f64;
        match text::number(cell(column)) {
            Some(grade) if (grade - expected).abs() > 0.4 * most / answers.len() as f64 => {
                Err((column, ResponsesError::GradeDisagrees { right, answers: answers.len() }))
            }
            _ => Ok(()),
        }
    }
}

impl Attempts {
    pub fn push(&mut self, columns: &AttemptColumns, row: &[&str], has_answers: bool) {
        let cell = |column| cell_in(row, column);
        self.orders.push(columns.order.map_or("", cell));
        let is_graded = |(grade, _)| !cell(grade).is_empty() && !text::is_absent(&fold(cell(grade)));
        self.is_finished.push(columns.grade.map_or(has_answers, is_graded));
    }

    pub fn append(&mut self, other: Self) {
        self.orders.append(&other.orders);
        self.is_finished.extend(other.is_finished);
    }

    /// The rows that count, in order. Fails with a row whose place among its examinee's attempts is not certain.
    pub fn choose(&self, ids: &Ids, which: Attempt) -> Result<Vec<usize>, usize> {
        let mut rows_by_id = IndexMap::<String, Vec<usize>, RandomState>::default();
        // Tools take an address in any letter case for one.
        let person = |id: &str| if id.contains('@') { fold(id) } else { id.to_owned() };
        ids.iter().zip(0..).for_each(|(id, row)| rows_by_id.entry(person(id)).or_default().push(row));
        let mut counting = Vec::new();
        for mut rows in rows_by_id.into_values() {
            if rows.iter().any(|&row| self.is_finished[row]) {
                rows.retain(|&row| self.is_finished[row]);
            }
            if which == Attempt::Last {
                rows.reverse();
            }
            counting.push(self.foremost(&rows, which).ok_or(rows[0])?);
        }
        counting.sort_unstable();
        Ok(counting)
    }

    /// The row of the attempt that counts. If the attempts have equal times or none, it is the first of `rows`.
    fn foremost(&self, rows: &[usize], which: Attempt) -> Option<usize> {
        if rows.iter().all(|&row| self.orders.get(row) == self.orders.get(rows[0])) {
            return Some(rows[0]);
        }
        let sign = if which == Attempt::First { 1 } else { -1 };
        moment::foremost(rows.iter().map(|&row| self.orders.get(row)), sign).map(|at| rows[at])
    }
}
