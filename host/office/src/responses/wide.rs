//! Reads a table with a row for each examinee and a column for each item.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use thetabox_files::tables::{Block, Header, Record, Stream};
use thetabox_files::text::{clean, quoted};
use thetabox_stats::responses::rows::RowsBuilder;
use thetabox_stats::responses::{Account, Blank, Ids};

use super::attempts::Attempts;
use super::cells::CellReader;
use super::columns::{Columns, Role};
use super::item_column::Holds;
use super::part::{Lines, Names, Part, check_size, make_room};
use super::patterns::Filled;
use super::request::Request;
use super::token::{self, Tokeniser};
use super::{Attempt, headings};
use crate::error::ResponsesError;
use crate::{Error, Note, Result};

/// The rows of a block, or of all blocks so far.
#[derive(Default)]
struct Gathered {
    ids: Ids,
    lines: Vec<u32>,
    rows: RowsBuilder,
    filled: Filled,
    attributes: Vec<(Names, Vec<u32>)>,
    attempts: Attempts,
    summary_rows: Vec<String>,
    /// The row and first absent column of the first two rows that stop before the last item.
    short_rows: Vec<(u32, usize)>,
    /// Whether any row writes out an empty last item, so that a short row is not this file's way of doing so.
    writes_trailing_empties: bool,
}

struct Layout<'a> {
    header: &'a Header,
    columns: &'a Columns,
    request: &'a Request<'a>,
    id_column: Option<usize>,
    /// 0, 1, … for each item.
    all_items: Vec<u16>,
    last_item: usize,
    readers: Vec<CellReader<'a>>,
    /// The items' columns, if they are side by side and hold codes.
    run: Option<Range<usize>>,
}

pub fn read(
    stream: &mut Stream<'_>,
    header: Header,
    columns: &Columns,
    request: &Request<'_>,
    account: &mut Account,
) -> Result<Part> {
    let items = &columns.items;
    let (first_item, last_item) = (items[0].origin, items[items.len() - 1].origin);
    let id_column = columns.with_role(Role::Id).next();
    let layout = Layout {
        header: &header,
        columns,
        request,
        id_column,
        all_items: (0..items.len()).map(|item| item as u16).collect(),
        last_item,
        readers: items.iter().map(|item| CellReader::new(&item.item, item.holds, request)).collect(),
        run: Some(first_item..last_item + 1)
            .filter(|run| run.len() == items.len() && items.iter().all(|item| item.holds == Holds::Codes)),
    };
    let mut all = layout.nothing();
    stream.fold(|block| layout.parse(block), |block| all.append(block, &header))?;

    if let Some(&(line, column)) = all.short_rows.first()
        && stream.source.sheet.is_none()
        && (all.writes_trailing_empties || all.short_rows.len() == 1)
    {
        let message = "the row ends before this column, so a cell is lost or the file was cut short; complete the \
                       row, or remove it if it is no examinee's";
        return Err(header.cell_error(line, column, message).into());
    }
    match id_column {
        Some(id) if columns.has_attempts => {
            let (which, order) =
                (request.options.count.unwrap_or_default(), columns.attempts.order.unwrap_or(id));
            let rows = all.attempts.choose(&all.ids, which);
            let rows = rows.map_err(|row| {
                let fault = ResponsesError::AttemptOrder { id: all.ids.get(row).into() };
                Error::at(header.place(all.lines[row], order), fault)
            })?;
            if let others @ 1.. = all.lines.len() - rows.len() {
                all.keep(&rows);
                let which = if which == Attempt::First { "first" } else { "last" };
                account.notes.insert(request.word(Note::OtherAttempts { which, others }));
            }
        }
        Some(column) => check_distinct(&all.ids, &all.lines, &header, column)?,
        None => (1..=all.lines.len()).for_each(|number| all.ids.push(&number.to_string())),
    }
    account.notes.extend(all.summary_rows.iter().map(|id| format!("the row {} is no examinee", quoted(id))));
    let attributes = all.attributes.into_iter().zip(&columns.attributes);
    Ok(Part {
        ids: all.ids,
        rows: all.rows.rows,
        columns: items.clone(),
        attributes: attributes
            .map(|((levels, of_row), (name, _))| levels.into_attribute(name, of_row))
            .collect(),
        lines: Lines::Wide(all.lines),
        filled: all.filled,
        header,
    })
}

impl Layout<'_> {
    fn nothing(&self) -> Gathered {
        let attributes = self.columns.attributes.iter().map(|_| Default::default()).collect();
        Gathered { attributes, ..Gathered::default() }
    }

    fn parse(&self, block: &Block) -> Result<Gathered> {
        let (mut gathered, mut tokeniser) = (self.nothing(), self.request.tokeniser.clone());
        let (mut given, mut filled) = (Vec::new(), Vec::new());
        block
            .each(|record| self.parse_row(record, &mut tokeniser, &mut given, &mut filled, &mut gathered))?;
        Ok(gathered)
    }

    #[inline]
    fn parse_row(
        &self,
        mut record: Record<'_>,
        tokeniser: &mut Tokeniser,
        given: &mut Vec<u16>,
        filled: &mut Vec<u16>,
        gathered: &mut Gathered,
    ) -> Result<()> {
        let (header, roles, line, whole) = (self.header, &self.columns.roles, record.line, record);
        let cell_at = |column: usize| header.name(line, column, { whole }.nth(column).unwrap_or_default());
        if { whole }.all(|cell| clean(cell).is_empty()) {
            return Ok(());
        }
        let first = clean({ whole }.next().unwrap_or_default());
        if self.id_column != Some(0) && headings::is_average_row(first) {
            gathered.summary_rows.push(first.to_owned());
            return Ok(());
        }
        let needs_row = self.columns.has_attempts || !self.columns.answers.is_empty();
        let row: Vec<&str> = if needs_row { whole.collect() } else { Vec::new() };
        if let Some(column) = self.id_column {
            match cell_at(column)? {
                "" => {
                    return Err(header
                        .cell_error(line, column, "the id is empty; fill it in, or remove the row")
                        .into());
                }
                id if headings::is_summary_row(id) => {
                    gathered.summary_rows.push(id.to_owned());
                    return Ok(());
                }
                id => gathered.ids.push(id),
            }
        }
        for ((levels, of_row), &(_, column)) in gathered.attributes.iter_mut().zip(&self.columns.attributes) {
            let as_it_is = || clean({ whole }.nth(column).unwrap_or_default());
            of_row.push(levels.number(if roles[column] == Role::LeftOut {
                as_it_is()
            } else {
                cell_at(column)?
            }));
        }
        given.clear();
        filled.clear();
        let (cells, mut column, mut item, mut is_plain) = (&mut gathered.rows.rows.cells, 0, 0, false);
        loop {
            if let Some(run) = self.run.as_ref().filter(|run| run.start == column)
                && take_plain_cells(&mut record, run.len(), tokeniser, cells)
            {
                (column, is_plain) = (run.end, true);
            }
            // Sparse tables are mostly runs of empty cells. The last item's is left, as it tells how rows end.
            if let Some(run) = self.run.as_ref().filter(|run| run.contains(&column)) {
                let skipped = record.skip_empty(run.end - 1 - column);
                (column, item) = (column + skipped, item + skipped as u16);
            }
            let Some(cell) = record.next() else { break };
            match roles.get(column) {
                Some(Role::Responses) => {
                    let reader = &self.readers[usize::from(item)];
                    match reader.token(cell, tokeniser, &row) {
                        token::EMPTY => gathered.writes_trailing_empties |= column == self.last_item,
                        token::NOT_GIVEN => filled.push(item),
                        token::UNKNOWN => {
                            return Err(Error::at(header.place(line, column), reader.complaint(cell)));
                        }
                        token => {
                            cells.push(token);
                            given.push(item);
                            filled.push(item);
                        }
                    }
                    item += 1;
                }
                Some(Role::Unnamed) | None => header.expect_empty(line, column, cell)?,
                Some(_) => {}
            }
            column += 1;
        }
        if column <= self.last_item && gathered.short_rows.len() < 2 {
            gathered.short_rows.push((line, column));
        }
        if !self.columns.answers.is_empty() {
            let graded = self.columns.attempts.check_grade(&row, &self.columns.answers);
            graded.map_err(|(column, fault)| Error::at(header.place(line, column), fault))?;
        }
        if self.columns.has_attempts {
            gathered.attempts.push(&self.columns.attempts, &row, is_plain || !given.is_empty());
        }
        gathered.rows.end_row(if is_plain { &self.all_items } else { given });
        let is_complete = is_plain || filled.len() == self.all_items.len();
        let is_settled = self.request.reading.blank == Some(Blank::NotGiven) && !self.request.doubts_blank();
        gathered.filled.push((!is_complete && !is_settled).then_some(filled));
        gathered.lines.push(line);
        Ok(())
    }
}

/// The fast path: takes `count` cells at once if each is a response of one byte.
#[inline]
fn take_plain_cells(
    record: &mut Record<'_>,
    count: usize,
    tokeniser: &Tokeniser,
    cells: &mut Vec<u8>,
) -> bool {
    let (rest, separator) = (record.rest.unwrap_or_default(), record.separator);
    let Some(run) = rest.as_bytes().get(..2 * count - 1) else { return false };
    let (pairs, last) = run.as_chunks::<2>();
    let is_regular = pairs.iter().fold(true, |regular, pair| regular & (pair[1] == separator));
    if !is_regular || rest.as_bytes().get(run.len()).is_some_and(|&next| next != separator) {
        return false;
    }
    let start = cells.len();
    cells.extend(pairs.iter().map(|pair| tokeniser.of_byte(pair[0])));
    cells.push(tokeniser.of_byte(last[0]));
    // A separator in a cell's place has no response token either.
    if cells[start..].iter().fold(0, |highest, &token| token.max(highest)) >= token::EMPTY {
        cells.truncate(start);
        return false;
    }
    record.rest = rest.get(2 * count..);
    true
}

impl Gathered {
    /// Drops all but these rows.
    fn keep(&mut self, rows: &[usize]) {
        let (all_ids, all_rows) = (std::mem::take(&mut self.ids), std::mem::take(&mut self.rows));
        for &row in rows {
            self.ids.push(all_ids.get(row));
            self.rows.push(all_rows.rows.get(row).iter().map(|(column, cell)| (column as u16, cell)));
        }
        let levels = self.attributes.iter_mut().map(|(_, of_row)| of_row);
        for of_row in levels.chain([&mut self.lines, &mut self.filled.pattern_of_row]) {
            *of_row = rows.iter().map(|&row| of_row[row]).collect();
        }
    }

    fn append(&mut self, block: Self, header: &Header) -> Result<()> {
        let (cells, more) = (&mut self.rows.rows.cells, block.rows.rows.cells.len());
        check_size(&header.path, self.lines.len() + block.lines.len(), cells.len() + more)?;
        make_room(&header.path, cells, more)?;
        self.ids.append(&block.ids);
        self.lines.extend(block.lines);
        self.rows.append(&block.rows.rows);
        self.filled.append(&block.filled);
        self.attempts.append(block.attempts);
        for ((levels, of_row), (block_levels, block_rows)) in self.attributes.iter_mut().zip(block.attributes)
        {
            let numbers: Vec<u32> = block_levels.0.iter().map(|level| levels.number(level)).collect();
            of_row.extend(block_rows.into_iter().map(|level| numbers[level as usize]));
        }
        self.summary_rows
            .extend(block.summary_rows.into_iter().take(8_usize.saturating_sub(self.summary_rows.len())));
        self.short_rows.extend(block.short_rows.into_iter().take(2 - self.short_rows.len()));
        self.writes_trailing_empties |= block.writes_trailing_empties;
        Ok(())
    }
}

/// Sorts hashes first, which takes a fraction of the memory of a set of the ids.
fn check_distinct(ids: &Ids, lines: &[u32], header: &Header, column: usize) -> Result<()> {
    let hasher = foldhash::quality::RandomState::default();
    let mut hashes: Vec<u64> =
        (0..ids.len()).into_par_iter().map(|row| hasher.hash_one(ids.get(row))).collect();
    hashes.par_sort_unstable();
    let repeated: HashSet<u64> =
        hashes.chunk_by(PartialEq::eq).filter(|run| run.len() > 1).map(|run| run[0]).collect();
    if repeated.is_empty() {
        return Ok(());
    }
    let mut first_lines = HashMap::default();
    for (id, &line) in ids.iter().zip(lines).filter(|(id, _)| repeated.contains(&hasher.hash_one(id))) {
        if let Some(first) = first_lines.insert(id, line) {
            let fault = ResponsesError::RepeatedId { id: id.into(), first_row: first };
            return Err(Error::at(header.place(line, column), fault));
        }
    }
    Ok(())
}
