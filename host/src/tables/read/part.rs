//! One file's responses, as tokens under its own columns.

use std::path::Path;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::cells::Holds;
use super::columns::{Columns, Role};
use super::forms::Filled;
use super::{Account, Request, headings, long, token, wide};
use crate::tables::rows::Rows;
use crate::tables::stream::{Header, Stream};
use crate::tables::text::{fold, listed, quoted};
use crate::tables::{Attribute, Ids, limits};
use crate::{Error, Result};

/// How often each token occurs.
pub type Tally = [u32; token::RESPONSES];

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

/// A wide table's column of responses, or what would be one if a long table were wide.
#[derive(Debug, Clone)]
pub struct ItemColumn {
    pub item: String,
    /// Its position in a wide table's header, or among a long table's items.
    pub origin: usize,
    pub holds: Holds,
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
    pub fn read(
        mut stream: Stream<'_>,
        header: Header,
        mut sample: Vec<Vec<String>>,
        request: &Request<'_>,
        account: &mut Account,
    ) -> Result<Self> {
        sample.retain(|row| !row.iter().take(3).any(|cell| headings::is_summary_row(cell)));
        let columns = Columns::decide(&header, &sample, request)?;
        let is_long = columns.roles.contains(&Role::ItemNames);
        let read = if is_long { long::read } else { wide::read };
        let part = read(&mut stream, header, &columns, request, account)?;
        if part.rows.len() == 0 {
            return Err(stream.source.error("there are no examinees below the header"));
        }
        let names = |role| columns.with_role(role).map(|column| &part.header.headings[column]);
        let mut facts = vec![columns.tool.unwrap_or(if is_long { "long" } else { "wide" }).to_owned()];
        facts.extend(stream.source.sheet.as_ref().map(|sheet| format!("sheet {}", quoted(sheet))));
        facts.push(match names(Role::Id).next() {
            None => "no ids, so examinees are numbered".to_owned(),
            Some(name) if name.is_empty() => "ids from the row names".to_owned(),
            Some(name) => format!("ids from {}", quoted(name)),
        });
        let form = columns.attributes.iter().find(|(name, _)| name == Attribute::FORM);
        facts
            .extend(form.map(|&(_, column)| format!("forms from {}", quoted(&part.header.headings[column]))));
        facts.extend(
            names(Role::Responses).filter(|_| is_long).map(|name| format!("responses from {}", quoted(name))),
        );
        account.files.push((part.header.path.display().to_string(), facts.join(", ")));
        // An export has an item's answers under its name, and its marks beside them.
        let items: HashSet<&String> = columns.items.iter().map(|column| &column.item).collect();
        let is_news = |name: &&String| request.ignored.contains(&fold(name)) || !items.contains(name);
        account
            .left_out
            .extend(names(Role::LeftOut).filter(|name| !name.is_empty()).filter(is_news).cloned());
        account.left_out.extend(columns.ignored_items.iter().cloned());
        part.note_odd_names(request, account);
        Ok(part)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| fold(&attribute.name) == name)
    }

    pub fn item_names(&self, columns: &[u16]) -> Vec<String> {
        columns.iter().map(|&column| self.columns[usize::from(column)].item.clone()).collect()
    }

    /// A 0/1 column such as `tutored` cannot be told from an item, except by a person who reads its name.
    fn note_odd_names(&self, request: &Request<'_>, account: &mut Account) {
        let names = self.columns.iter().map(|column| &column.item);
        let odd: Vec<_> =
            names.filter(|name| headings::stem(name).is_none() && !request.knows(name)).collect();
        if !odd.is_empty() && 4 * odd.len() < self.columns.len() {
            account.notes.insert(format!(
                "taken for items, though not numbered like the rest: {} (see --ignore)",
                listed(odd)
            ));
        }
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
    pub fn row_error(&self, row: usize, column: usize, message: String) -> Error {
        match &self.lines {
            Lines::Wide(lines) => self.header.cell_error(lines[row], self.columns[column].origin, message),
            Lines::Long { responses, empties, .. } => {
                self.header.cell_error(empties[row], *responses, message)
            }
        }
    }

    /// An error that names the first cell of `column` with `token`.
    pub fn cell_error(&self, column: usize, token: u8, message: &str) -> Error {
        let ItemColumn { item, origin, .. } = &self.columns[column];
        match &self.lines {
            Lines::Wide(lines) => {
                let row = (0..self.rows.len())
                    .find(|&row| self.rows.get(row).iter().any(|it| it == (column, token)));
                self.header.cell_error(row.map_or(self.header.line, |row| lines[row]), *origin, message)
            }
            Lines::Long { responses, firsts, .. } => {
                let message = format!("item {}: {message}", quoted(item));
                self.header.cell_error(firsts[*origin][usize::from(token)], *responses, message)
            }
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
