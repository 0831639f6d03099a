//! One file's responses, as tokens under its own columns.

use std::path::Path;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use rayon::prelude::*;
use thetabox_files::tables::Header;
use thetabox_files::text::fold;
use thetabox_stats::responses::rows::Rows;
use thetabox_stats::responses::{Attribute, Ids};

use super::item_column::ItemColumn;
use super::patterns::Filled;
use super::tally::Tally;
use super::token;
use crate::error::ResponsesError;
use crate::{Error, Result, limits};

pub struct Part {
    pub header: Header,
    pub ids: Ids,
    pub rows: Rows,
    pub columns: Vec<ItemColumn>,
    pub attributes: Vec<Attribute>,
    pub lines: Lines,
    /// What is not empty, until the empty cells are settled.
    pub filled: Filled,
}

/// Enough to say where in the file a token was.
pub enum Lines {
    /// Each examinee's row.
    Wide(Vec<u32>),
    Long {
        /// The column of responses.
        responses: usize,
        /// The row in which each item first has each token.
        firsts: Vec<[u32; token::RESPONSES]>,
        /// A row of each examinee, with an empty cell if any has one.
        empties: Vec<u32>,
    },
}

impl Part {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| fold(&attribute.name) == name)
    }

    pub fn item_names(&self, columns: &[u16]) -> Vec<String> {
        columns.iter().map(|&column| self.columns[usize::from(column)].item.clone()).collect()
    }

    /// Each column's tokens.
    pub fn tallies(&self) -> Vec<Tally> {
        let empty = || vec![[0; token::RESPONSES]; self.columns.len()];
        let share = self.rows.len().div_ceil(rayon::current_num_threads().min(8));
        let count = |first: usize| {
            let mut tallies = empty();
            for row in first..self.rows.len().min(first + share) {
                self.rows
                    .get(row)
                    .iter()
                    .for_each(|(column, token)| tallies[column][usize::from(token)] += 1);
            }
            tallies
        };
        let add = |mut sum: Vec<Tally>, more: Vec<Tally>| {
            sum.as_flattened_mut().iter_mut().zip(more.as_flattened()).for_each(|(sum, more)| *sum += more);
            sum
        };
        (0..self.rows.len()).into_par_iter().step_by(share).map(count).reduce_with(add).unwrap_or_else(empty)
    }

    /// An error that names an examinee's cell in `column`. In a long table it is one of their empty cells.
    pub fn row_error(&self, row: usize, column: usize, cause: ResponsesError) -> Error {
        let (line, column) = match &self.lines {
            Lines::Wide(lines) => (lines[row], self.columns[column].origin),
            Lines::Long { responses, empties, .. } => (empties[row], *responses),
        };
        Error::at(self.header.place(line, column), cause)
    }

    /// An error that names the first cell of `column` with `token`.
    pub fn cell_error(&self, column: usize, token: u8, cause: ResponsesError) -> Error {
        let ItemColumn { item, origin, .. } = &self.columns[column];
        match &self.lines {
            Lines::Wide(lines) => {
                let row = (0..self.rows.len())
                    .find(|&row| self.rows.get(row).iter().any(|it| it == (column, token)));
                Error::at(self.header.place(row.map_or(self.header.line, |row| lines[row]), *origin), cause)
            }
            Lines::Long { responses, firsts, .. } => Error::at(
                self.header.place(firsts[*origin][usize::from(token)], *responses),
                ResponsesError::OfItem { item: item.clone(), cause: cause.into() },
            ),
        }
    }
}

/// Distinct names, numbered in order of first appearance.
#[derive(Default)]
pub struct Names(pub IndexSet<Box<str>, RandomState>);

impl Names {
    #[inline]
    pub fn number(&mut self, name: &str) -> u32 {
        self.0.get_index_of(name).unwrap_or_else(|| self.0.insert_full(name.into()).0) as u32
    }

    pub fn into_attribute(self, name: &str, of_row: Vec<u32>) -> Attribute {
        Attribute { name: name.to_owned(), levels: self.0.into_iter().map(Into::into).collect(), of_row }
    }
}

/// Refuses a table that has grown past the limits.
pub fn check_size(path: &Path, examinees: usize, responses: usize) -> Result<()> {
    let sizes = [(examinees, limits::EXAMINEES, "examinees"), (responses, limits::RESPONSES, "responses")];
    match sizes.into_iter().find(|(size, limit, _)| size > limit) {
        Some((_, limit, what)) => Err(Error::file(path, limits::passed(limit, what))),
        None => Ok(()),
    }
}

/// Makes room in a table's largest vectors, so that too little memory gets a message and not an abort.
pub fn make_room<T>(path: &Path, vector: &mut Vec<T>, more: usize) -> Result<()> {
    // An eighth at a time, as doubling would ask for much that is never used.
    let wanted = if vector.capacity() - vector.len() < more { more + vector.len() / 8 } else { 0 };
    vector
        .try_reserve_exact(wanted)
        .map_err(|_| Error::file(path, "there is not enough memory for this table"))
}
