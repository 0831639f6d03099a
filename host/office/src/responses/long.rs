//! Reads a table with a row for each response, in any order.

use foldhash::HashMap;
use thetabox_files::tables::{Block, Header, Stream, span};
use thetabox_files::text::{clean, fold, quoted};
use thetabox_stats::responses::rows::RowsBuilder;
use thetabox_stats::responses::{Account, Attribute, Blank, Ids};

use super::cells::CellReader;
use super::columns::{Columns, Role};
use super::item_column::ItemColumn;
use super::part::{Lines, Names, Part, check_size, make_room};
use super::request::Request;
use super::token;
use crate::error::ResponsesError;
use crate::{Error, Result, limits};

/// The cells of a block that matter, column by column.
#[derive(Default)]
struct Parsed {
    ids: Ids,
    items: Ids,
    tokens: Vec<u8>,
    lines: Vec<u32>,
    attributes: Vec<Ids>,
}

/// Every row so far, in eleven bytes each.
#[derive(Default)]
struct Entries {
    examinees: Vec<u32>,
    items: Vec<u16>,
    tokens: Vec<u8>,
    lines: Vec<u32>,
}

struct Gatherer<'a> {
    header: &'a Header,
    columns: &'a Columns,
    request: &'a Request<'a>,
    entries: Entries,
    ids: Names,
    /// Each spelling of an item's name, as typed and folded; `None` for an item that is ignored.
    item_by_name: HashMap<Box<str>, Option<u16>>,
    items: Vec<ItemColumn>,
    first_lines: Vec<[u32; token::RESPONSES]>,
    attributes: Vec<(Names, Vec<u32>)>,
    /// The columns that turned out to be about the response, and not the examinee.
    varying: Vec<usize>,
}

pub fn read(
    stream: &mut Stream<'_>,
    header: Header,
    columns: &Columns,
    request: &Request<'_>,
    account: &mut Account,
) -> Result<Part> {
    let mut gatherer = Gatherer {
        header: &header,
        columns,
        request,
        entries: Entries::default(),
        ids: Names::default(),
        item_by_name: HashMap::default(),
        items: Vec::new(),
        first_lines: Vec::new(),
        attributes: columns.attributes.iter().map(|_| Default::default()).collect(),
        varying: Vec::new(),
    };
    let parse_block = |block: &Block| parse(block, &header, columns, request);
    stream.fold(parse_block, |parsed| gatherer.append(&parsed))?;

    let Gatherer { entries, ids: names, item_by_name, items, first_lines, attributes, varying, .. } =
        gatherer;
    let mut ignored: Vec<_> =
        item_by_name.into_iter().filter(|it| it.1.is_none()).map(|it| fold(&it.0)).collect();
    ignored.sort_unstable();
    account.left_out.extend(ignored);
    let mut ids = Ids::default();
    names.0.into_iter().for_each(|id| ids.push(&id));
    let responses = column_of(columns, Role::Responses);
    let attributes =
        attributes.into_iter().zip(&columns.attributes).filter(|(_, it)| !varying.contains(&it.1));
    let mut part = Part {
        ids,
        rows: Default::default(),
        columns: items,
        attributes: attributes
            .map(|((levels, of_row), (name, _))| levels.into_attribute(name, of_row))
            .collect(),
        lines: Lines::Wide(Vec::new()),
        filled: Default::default(),
        header,
    };
    let empties = entries.into_rows(&mut part, responses, request, account)?;
    part.lines = Lines::Long { responses, firsts: first_lines, empties };
    Ok(part)
}

fn column_of(columns: &Columns, role: Role) -> usize {
    columns.with_role(role).next().unwrap_or_default()
}

fn parse(block: &Block, header: &Header, columns: &Columns, request: &Request<'_>) -> Result<Parsed> {
    let mut tokeniser = request.tokeniser.clone();
    let are_codes = !request.options.typed_answers && !columns.has_option_text;
    let mut parsed =
        Parsed { attributes: vec![Ids::default(); columns.attributes.len()], ..Parsed::default() };
    parsed.lines.reserve(block.rows());
    block.each(|mut record| {
        let line = record.line;
        if { record }.all(|cell| clean(cell).is_empty()) {
            return Ok(());
        }
        let mut item = "";
        let mut response = (0, "");
        for (column, role) in columns.roles.iter().enumerate() {
            let cell = record.next().unwrap_or_default();
            let name = || match header.name(line, column, cell)? {
                "" => {
                    Err(header.cell_error(line, column, "this cell is empty; fill it in, or remove the row"))
                }
                name => Ok(name),
            };
            match *role {
                Role::Id => parsed.ids.push(name()?),
                Role::ItemNames => item = name()?,
                Role::Attribute | Role::LeftOut => {
                    let kept = parsed.attributes.iter_mut().zip(&columns.attributes);
                    for (cells, _) in kept.filter(|(_, attribute)| attribute.1 == column) {
                        cells.push(if *role == Role::LeftOut {
                            clean(cell)
                        } else {
                            header.name(line, column, cell)?
                        });
                    }
                }
                Role::Responses => response = (column, cell),
                Role::Unnamed => header.expect_empty(line, column, cell)?,
            }
        }
        let (column, cell) = response;
        // Looking the item up costs more than all the rest, so plain codes go without.
        let mut token = if are_codes { tokeniser.of(cell) } else { token::UNKNOWN };
        if token == token::UNKNOWN {
            let reader = CellReader::new(item, request.holds(item, columns.has_option_text), request);
            token = reader.token(cell, &mut tokeniser, &[]);
            if token == token::UNKNOWN && !request.ignored.contains(&fold(item)) {
                return Err(Error::at(header.place(line, column), reader.complaint(cell)));
            }
        }
        parsed.tokens.push(token);
        parsed.items.push(item);
        parsed.lines.push(line);
        Ok(record
            .zip(columns.roles.len()..)
            .try_for_each(|(cell, column)| header.expect_empty(line, column, cell))?)
    })?;
    Ok(parsed)
}

impl Gatherer<'_> {
    fn append(&mut self, parsed: &Parsed) -> Result<()> {
        let (path, more) = (&self.header.path, parsed.lines.len());
        check_size(path, self.ids.0.len(), self.entries.lines.len() + more)?;
        make_room(path, &mut self.entries.examinees, more)?;
        make_room(path, &mut self.entries.items, more)?;
        make_room(path, &mut self.entries.tokens, more)?;
        make_room(path, &mut self.entries.lines, more)?;
        let mut latest = ("", 0);
        for (row, (&line, &token)) in parsed.lines.iter().zip(&parsed.tokens).enumerate() {
            let id = parsed.ids.get(row);
            if id != latest.0 {
                latest = (id, self.ids.number(id));
            }
            self.describe(latest, line, parsed.attributes.iter().map(|cells| cells.get(row)))?;
            let name = parsed.items.get(row);
            let item = match self.item_by_name.get(name) {
                Some(&item) => item,
                None => self.add_item(name, line)?,
            };
            let Some(item) = item else { continue };
            if let Some(first @ 0) = self.first_lines[usize::from(item)].get_mut(usize::from(token)) {
                *first = line;
            }
            self.entries.examinees.push(latest.1);
            self.entries.items.push(item);
            self.entries.tokens.push(token);
            self.entries.lines.push(line);
        }
        Ok(())
    }

    /// Keeps an examinee's attributes, which each of their rows must agree on.
    #[inline]
    fn describe<'c>(
        &mut self,
        (id, examinee): (&str, u32),
        line: u32,
        cells: impl Iterator<Item = &'c str>,
    ) -> Result<()> {
        for ((cell, (levels, of_row)), (_, column)) in
            cells.zip(&mut self.attributes).zip(&self.columns.attributes)
        {
            match of_row.get(examinee as usize).map(|&level| &*levels.0[level as usize]) {
                None => of_row.push(levels.number(cell)),
                Some(earlier) if earlier == cell || cell.is_empty() => {}
                Some(_) if self.varying.contains(column) => {}
                Some("") if self.columns.roles[*column] == Role::LeftOut => {
                    of_row[examinee as usize] = levels.number(cell);
                }
                Some(_) if self.columns.roles[*column] == Role::LeftOut => self.varying.push(*column),
                Some(earlier) => {
                    let (id, cell, earlier) = (quoted(id), quoted(cell), quoted(earlier));
                    let message = format!(
                        "{id} has {cell} here and {earlier} in an earlier row; an examinee has only one"
                    );
                    return Err(self.header.cell_error(line, *column, message).into());
                }
            }
        }
        Ok(())
    }

    fn add_item(&mut self, name: &str, line: u32) -> Result<Option<u16>> {
        let (request, folded) = (self.request, fold(name));
        let item = match self.item_by_name.get(&*folded) {
            Some(&item) => item,
            None if request.ignored.contains(&folded) => None,
            None if request.refuses_item(name) => {
                let column = column_of(self.columns, Role::ItemNames);
                return Err(Error::at(self.header.place(line, column), request.unknown_item(name)));
            }
            None if self.items.len() == limits::ITEMS => {
                return Err(Error::file(&self.header.path, limits::passed(limits::ITEMS, "items")));
            }
            None => {
                let holds = request.holds(name, self.columns.has_option_text);
                self.items.push(ItemColumn { item: name.to_owned(), origin: self.items.len(), holds });
                self.first_lines.push([0; token::RESPONSES]);
                Some(self.items.len() as u16 - 1)
            }
        };
        self.item_by_name.extend([(name.into(), item), (folded.into(), item)]);
        Ok(item)
    }
}

impl Entries {
    /// The entries' positions, examinee by examinee, and where each examinee's end. This is a counting sort.
    fn order(examinee_of_entry: Vec<u32>, examinees: usize) -> (Vec<u32>, Vec<u32>) {
        let mut next = vec![0; examinees];
        examinee_of_entry.iter().for_each(|&examinee| next[examinee as usize] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut order = vec![0; examinee_of_entry.len()];
        for (examinee, entry) in examinee_of_entry.into_iter().zip(0..) {
            order[next[examinee as usize] as usize] = entry;
            next[examinee as usize] += 1;
        }
        (order, next)
    }

    /// Returns a row of each examinee, with an empty cell if any has one.
    fn into_rows(
        self,
        part: &mut Part,
        responses: usize,
        request: &Request<'_>,
        account: &mut Account,
    ) -> Result<Vec<u32>> {
        let Self { examinees, items, tokens, lines } = self;
        let (order, ends) = Self::order(examinees, part.ids.len());
        // Where most examinees have a row for every item, or a column declares forms, the table is a wide one
        // stacked. Elsewhere an empty cell was shown, and an item with no row was not.
        let (examinees, width) = (part.ids.len(), part.columns.len());
        let is_full =
            2 * (0..examinees).filter(|&examinee| span(&ends, examinee).len() == width).count() >= examinees;
        let blank = request.reading.blank.filter(|_| !(request.doubts_blank() && is_full));
        let has_empties = blank != Some(Blank::NotGiven) && tokens.contains(&token::EMPTY);
        let absent_are_empty = match blank {
            Some(Blank::Wrong) => {
                is_full || part.attribute(Attribute::FORM).is_some_and(|it| it.levels.len() > 1)
            }
            _ => blank == Some(Blank::AllWrong),
        };
        let (mut rows, mut empties, mut own) = (RowsBuilder::default(), Vec::new(), Vec::new());
        for examinee in 0..examinees {
            own.clear();
            let entry = |&entry: &u32| (items[entry as usize], entry, tokens[entry as usize]);
            own.extend(order[span(&ends, examinee)].iter().map(entry));
            own.sort_unstable_by_key(|&(item, entry, _)| u64::from(item) << 32 | u64::from(entry));
            if let Some(&[(item, first, _), (_, second, _)]) =
                own.array_windows().find(|[one, next]| one.0 == next.0)
            {
                let message = format!(
                    "the response of {} to {} is repeated from row {}; keep one, or give each sitting its own id",
                    quoted(part.ids.get(examinee)),
                    quoted(&part.columns[usize::from(item)].item),
                    lines[first as usize]
                );
                return Err(part.header.cell_error(lines[second as usize], responses, message).into());
            }
            let empty = own.iter().find(|it| it.2 == token::EMPTY).or(own.first());
            empties.push(empty.map_or(part.header.line, |it| lines[it.1 as usize]));
            if absent_are_empty || (has_empties && is_full) {
                let mut is_filled = vec![!absent_are_empty; width];
                own.iter().for_each(|it| is_filled[usize::from(it.0)] = it.2 != token::EMPTY);
                let filled: Vec<u16> =
                    (0..=u16::MAX).zip(is_filled).filter(|it| it.1).map(|it| it.0).collect();
                part.filled.push((filled.len() < width).then_some(&filled));
            } else if has_empties && own.iter().any(|it| it.2 < token::EMPTY) {
                for (_, entry, token) in own.iter_mut().filter(|it| it.2 == token::EMPTY) {
                    if blank.is_none() {
                        let place = part.header.place(lines[*entry as usize], responses);
                        return Err(Error::at(place, ResponsesError::EmptyCell));
                    }
                    *token = token::SKIPPED;
                    account.skipped += 1;
                }
            }
            rows.push(own.iter().filter(|it| it.2 < token::EMPTY).map(|&(item, _, token)| (item, token)));
        }
        part.rows = rows.rows;
        Ok(empties)
    }
}
