//! Decides from a table's header and first rows what each of its columns is.

use foldhash::{HashMap, HashSet};

use super::token::{self, Tokeniser};
use super::{Request, headings};
use crate::tables::limits;
use crate::tables::stream::Header;
use crate::tables::table::no_column;
use crate::tables::text::{self, fold, heading_key, listed, quoted};
use crate::{Error, Result};

/// The highest score that an item can have.
const HIGHEST: u8 = thetabox_core::Curve::MAX_STEPS as u8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Id,
    /// One of the columns kept as attributes, by position among them.
    Attribute(usize),
    /// Responses: one item's in a wide table, and every item's in a long one.
    Responses,
    /// A long table's names of items.
    ItemNames,
    LeftOut,
    /// It has no heading, so it must be empty.
    Unnamed,
}

pub struct Columns {
    pub roles: Vec<Role>,
    /// The name and position of each column kept as an attribute.
    pub attributes: Vec<(String, usize)>,
}

impl Columns {
    pub fn decide(header: &Header, sample: &[Vec<String>], request: &Request<'_>) -> Result<Self> {
        let names = &header.headings;
        for (column, name) in names.iter().enumerate() {
            header.name(header.line, column, name)?;
        }
        let (folded, keys): (Vec<_>, Vec<_>) =
            names.iter().map(|name| (fold(name), heading_key(name))).unzip();
        let named = |name: &str| {
            let (name, key) = (fold(name.trim()), heading_key(name));
            folded
                .iter()
                .position(|it| *it == name)
                .or_else(|| keys.iter().position(|it| *it == key && !key.is_empty()))
        };
        let mut roles: Vec<_> = names.iter().map(|name| name.is_empty().then_some(Role::Unnamed)).collect();
        for (role, _) in roles.iter_mut().zip(&folded).filter(|(_, name)| request.ignored.contains(*name)) {
            *role = Some(Role::LeftOut);
        }
        let mut attributes = Vec::new();
        for (name, is_required) in request.attributes() {
            match named(name).map(|column| (column, roles[column])) {
                Some((column, None)) => {
                    roles[column] = Some(Role::Attribute(attributes.len()));
                    attributes.push((names[column].clone(), column));
                }
                None if is_required => return Err(no_column(header, name)),
                _ => {}
            }
        }
        let mut sample = Sample { rows: sample, tokeniser: request.tokeniser.clone() };
        let is_free = |column: usize| roles[column].is_none() && !request.knows(&names[column]);
        let free_keys: Vec<_> =
            (0..).zip(&keys).map(|(at, key)| if is_free(at) { key } else { "" }.to_owned()).collect();
        let row_names = names.iter().position(|name| !name.is_empty()).and_then(|first| first.checked_sub(1));
        let row_names = row_names.filter(|&column| sample.cells(column).next().is_some());
        let id = match &request.options.id {
            Some(name) => Some(named(name).ok_or_else(|| no_column(header, name))?),
            None => headings::find(&free_keys, headings::ID)
                .or(row_names)
                .or_else(|| headings::find(&free_keys, headings::STAND_IN_ID))
                .or_else(|| {
                    roles
                        .iter()
                        .position(Option::is_none)
                        .filter(|&first| is_free(first) && sample.has_ids(first, names))
                }),
        };
        let long =
            headings::find(&free_keys, headings::ITEM).zip(headings::find(&free_keys, headings::RESPONSE));
        if let Some(column) = row_names {
            roles[column] = Some(Role::LeftOut);
        }
        if let Some((item, response)) = long {
            if id.is_none() || id == row_names {
                return Err(Error::file(
                    &header.path,
                    "a long table needs a column of ids; name it with --id",
                ));
            }
            (roles[item], roles[response]) = (Some(Role::ItemNames), Some(Role::Responses));
        }
        if let Some(id) = id {
            if matches!(roles[id], Some(Role::Attribute(_))) {
                return Err(header.cell_error(
                    header.line,
                    id,
                    "this column cannot hold both the ids and the groups",
                ));
            }
            roles[id] = Some(Role::Id);
        }
        if long.is_none() {
            find_items(header, &mut roles, &mut sample, request)?;
        }
        let columns =
            Self { roles: roles.into_iter().map(|role| role.unwrap_or(Role::LeftOut)).collect(), attributes };
        columns.check(header, &folded)?;
        Ok(columns)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&column| self.roles[column] == role)
    }

    fn check(&self, header: &Header, folded: &[String]) -> Result<()> {
        let mut first_with = HashMap::default();
        for (column, name) in folded.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let first = *first_with.entry(name).or_insert(column);
            if first != column && self.roles[first] != Role::LeftOut {
                let (first, second) = (text::column_letters(first), text::column_letters(column));
                let remedy = match text::number(name) {
                    Some(0.0 | 1.0) => "if this row is an examinee's, add a header above it",
                    _ => "give each its own",
                };
                let message = format!("the heading is repeated, in columns {first} and {second}; {remedy}");
                return Err(header.cell_error(header.line, column, message));
            }
        }
        match self.with_role(Role::Responses).count() {
            0 => Err(Error::file(
                &header.path,
                format!(
                    "no column holds responses; the header, in row {}, has {}. Give a column of scores for each item, or \
                 the columns id,item,resp, separated by commas, semicolons or tabs",
                    header.line,
                    listed(&header.headings)
                ),
            )),
            1..=limits::ITEMS => Ok(()),
            _ => Err(Error::file(&header.path, limits::passed(limits::ITEMS, "items"))),
        }
    }
}

/// Marks the items among the columns of a wide table that have no role yet.
fn find_items(
    header: &Header,
    roles: &mut [Option<Role>],
    sample: &mut Sample<'_>,
    request: &Request<'_>,
) -> Result<()> {
    let names = &header.headings;
    let is_open = |&column: &usize| roles[column].is_none();
    let (known, open): (Vec<_>, Vec<_>) =
        (0..names.len()).filter(is_open).partition(|&at| request.knows(&names[at]));
    let open: Vec<_> =
        open.into_iter().filter(|&column| !headings::describes_examinee(&names[column])).collect();
    let mut items = known;
    let mut doubtful = Vec::new();
    for column in open {
        if sample.is_mostly_scores(column) { items.push(column) } else { doubtful.push(column) }
    }
    // A column numbered like the items is one, however bad its cells are: they are then reported.
    let stems: HashSet<_> = items.iter().filter_map(|&column| headings::stem(&names[column])).collect();
    let is_numbered = |column: usize| {
        headings::stem(&names[column]).is_some_and(|it| stems.contains(&it) || stems.is_empty())
    };
    items.extend(doubtful.into_iter().filter(|&column| is_numbered(column)));
    let total = sample.total_among(&items).filter(|&column| !request.knows(&names[column]));
    for column in items.into_iter().filter(|&column| Some(column) != total) {
        if request.is_closed && request.options.map.is_none() && !request.is_known_item(&names[column]) {
            return Err(header.cell_error(header.line, column, request.unknown_item(&names[column])));
        }
        roles[column] = Some(Role::Responses);
    }
    Ok(())
}

struct Sample<'a> {
    rows: &'a [Vec<String>],
    tokeniser: Tokeniser<'a>,
}

impl<'a> Sample<'a> {
    fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        self.rows
            .iter()
            .filter_map(move |row| row.get(column))
            .map(String::as_str)
            .filter(|cell| !cell.is_empty())
    }

    /// Whether a column differs in every row, as no item can.
    fn has_ids(&mut self, column: usize, names: &[String]) -> bool {
        let distinct: HashSet<&str> = self.cells(column).collect();
        let is_text = self.cells(column).all(|cell| self.tokeniser.of(cell) == token::UNKNOWN);
        let is_many = distinct.len() > usize::from(HIGHEST) + 1;
        distinct.len() == self.rows.len().max(1)
            && (is_text || is_many)
            && !headings::describes_examinee(&names[column])
    }

    fn is_mostly_scores(&mut self, column: usize) -> bool {
        let (mut scores, mut others) = (0, 0);
        for cell in self.cells(column) {
            match self.tokeniser.of(cell) {
                token::NOT_GIVEN => {}
                0..=HIGHEST | token::LETTERS..=token::RIGHT => scores += 1,
                _ => others += 1,
            }
        }
        scores >= others
    }

    /// The column that is the sum of the others in every row, whatever it is called.
    fn total_among(&mut self, columns: &[usize]) -> Option<usize> {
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

/// The message for an id that two rows have.
pub fn repeated_id(id: &str, first_line: u32) -> String {
    format!(
        "the id {} is repeated from row {first_line}; give each examinee their own, or name another column with --id",
        quoted(id)
    )
}
