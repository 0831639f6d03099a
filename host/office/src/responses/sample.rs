//! What the first rows of a table show of its columns.

use foldhash::{HashMap, HashSet};

use super::token::{self, Tokeniser};

/// The highest score that an item can have.
const HIGHEST: u8 = thetabox_core::Curve::MAX_STEPS as u8;

pub struct Sample<'a> {
    pub rows: &'a [Vec<String>],
    pub tokeniser: Tokeniser,
}

impl<'a> Sample<'a> {
    /// The cells of a column that are not empty.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        self.rows
            .iter()
            .filter_map(move |row| row.get(column))
            .map(String::as_str)
            .filter(|cell| !cell.is_empty())
    }

    /// The cells of two columns, row by row.
    pub fn pairs(&self, one: usize, other: usize) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.rows.iter().filter_map(move |row| Some((&**row.get(one)?, &**row.get(other)?)))
    }

    fn answers(&mut self, column: usize) -> impl Iterator<Item = u8> {
        self.cells(column).map(|cell| self.tokeniser.of(cell)).filter(|&token| token::is_answer(token))
    }

    /// Whether a column differs in every row, as no item can.
    pub fn has_ids(&mut self, column: usize) -> bool {
        let distinct: HashSet<&str> = self.cells(column).collect();
        let is_text = self.cells(column).all(|cell| self.tokeniser.of(cell) == token::UNKNOWN);
        let is_many = distinct.len() > usize::from(HIGHEST) + 1;
        distinct.len() == self.rows.len().max(1) && (is_text || is_many)
    }

    pub fn is_mostly_scores(&mut self, column: usize) -> bool {
        let is_score = |token| matches!(token, 0..=HIGHEST | token::LETTERS..=token::RIGHT);
        self.answers(column).map(|token| if is_score(token) { 1 } else { -1 }).sum::<i64>() >= 0
    }

    /// Whether many cells are 0 and 1, and none is anything else.
    pub fn is_right_or_wrong(&mut self, column: usize) -> bool {
        let answers: Vec<u8> = self.answers(column).collect();
        answers.len() >= 10 && answers.iter().min() == Some(&0) && answers.iter().max() == Some(&1)
    }

    /// Whether `column` is the same wherever `other` is, as a key is for its item and a total for its examinee.
    pub fn follows_from(&self, column: usize, other: usize) -> bool {
        let (mut values, mut rows) = (HashMap::default(), 0);
        let agrees = self
            .pairs(other, column)
            .inspect(|_| rows += 1)
            .all(|(by, cell)| *values.entry(by).or_insert(cell) == cell);
        agrees && 2 * values.len() <= rows
    }

    /// The column that is the sum of the others in every row, whatever it is called.
    pub fn total_among(&mut self, columns: &[usize]) -> Option<usize> {
        let (mut candidates, mut telling_rows) = (columns.to_vec(), 0);
        for row in self.rows {
            let mut value = |column: usize| match row.get(column).map(|cell| self.tokeniser.of(cell)) {
                Some(number @ 0..token::NUMBERS) => u32::from(number),
                other => u32::from(other == Some(token::RIGHT)),
            };
            let sum: u32 = columns.iter().map(|&column| value(column)).sum();
            candidates.retain(|&column| 2 * value(column) == sum);
            telling_rows += usize::from(sum > 2);
            candidates.first()?;
        }
        (telling_rows >= 5 && columns.len() > 2).then(|| candidates[0])
    }
}
