//! Makes one table of the files: which columns are one item, and which rows are one examinee.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use thetabox_files::text::fold;
use thetabox_stats::responses::rows::RowsBuilder;
use thetabox_stats::responses::{Account, Attribute, Form, Ids, Parts};

use super::coding::{self, Tallied};
use super::part::{Names, Part, check_size};
use super::request::Request;
use super::tally::{CHOICE_SHIFT, FORFEIT, SCORE_BITS};
use super::versions;
use crate::error::ResponsesError;
use crate::{Error, Note, Result, limits};

pub fn combine(parts: Vec<Part>, request: &Request<'_>, mut account: Account) -> Result<Parts> {
    let (names, places) = identify_items(&parts, request)?;
    let in_sheet = |part: &Part| part.columns.iter().any(|column| request.sheet_item(&column.item).is_some());
    if request.options.items.is_some() && !parts.is_empty() && !parts.iter().any(in_sheet) {
        account.notes.insert(request.word(Note::NoItemInQuestions));
    }
    if request.is_closed {
        account.absent_items = request.known.len() - places.iter().flatten().collect::<HashSet<_>>().len();
    }
    let files = parts.into_iter().zip(places).map(|(part, places)| Tallied::new(part, places, request));
    let mut files = files.collect::<Result<Vec<_>>>()?;
    let items =
        if request.is_closed { request.known.to_vec() } else { coding::decide(names, &files, request)? };
    for file in &mut files {
        file.recode(&items, request, &mut account)?;
        versions::check(&file.part, request, &mut account)?;
        file.part.rows.move_columns(&file.places);
    }
    let (has_choices, has_forfeits) =
        (files.iter().any(Tallied::has_choices), files.iter().any(Tallied::has_forfeits));

    let mut parts: Vec<Part> = files.into_iter().map(|file| file.part).collect();
    let mut responses = if parts.is_empty() {
        Parts { items, ..Parts::default() }
    } else if parts.len() == 1 {
        let Part { ids, rows, attributes, .. } = parts.remove(0);
        Parts { items, ids, rows, attributes, ..Parts::default() }
    } else {
        let stacked = Parts { items, ..stack(parts, request)? };
        let shared = stacked.rows.len() - stacked.ids.iter().collect::<HashSet<_>>().len();
        if shared > 0 && !request.options.same_examinees {
            account.notes.insert(request.word(Note::SharedIds(shared)));
        }
        if request.options.same_examinees { join_examinees(stacked)? } else { stacked }
    };
    if has_forfeits {
        responses.rows.rewrite(0, |row, cells| {
            let forfeits = cells.extract_if(.., |&mut (_, cell)| cell == FORFEIT);
            responses.forfeits.extend(forfeits.map(|(item, _)| (row as u32, item)));
        });
    }
    if has_choices {
        let cells = &mut responses.rows.cells;
        responses.choices = cells.iter().map(|cell| (cell >> CHOICE_SHIFT).wrapping_sub(1)).collect();
        cells.iter_mut().for_each(|cell| *cell &= SCORE_BITS);
    }
    responses.reading = request.reading.clone();
    let mut forms: IndexSet<Form> = std::mem::take(&mut responses.reading.forms).into_iter().collect();
    // A name stands for this year's form from now on.
    forms.retain(|old| old.name.is_none() || account.forms.iter().all(|new| new.name != old.name));
    forms.extend(std::mem::take(&mut account.forms));
    responses.reading.forms = forms.into_iter().collect();
    account.positions.extend(std::mem::take(&mut responses.reading.positions));
    responses.reading.positions = account.positions.drain(..).collect();
    if request.options.reading.blank.is_some() {
        let items = responses.items.len() - account.absent_items;
        responses.reading.is_sparse = 2 * responses.rows.cells.len() <= responses.rows.len() * items;
    }
    responses.account = account;
    Ok(responses)
}

/// The items' names, and for each file the item of each column.
fn identify_items(parts: &[Part], request: &Request<'_>) -> Result<(Vec<String>, Vec<Vec<u16>>)> {
    let may_share = request.options.same_items || request.options.map.is_some();
    let (mut names, mut first_seen, mut places) = (Vec::new(), HashMap::default(), Vec::new());
    for (file, part) in parts.iter().enumerate() {
        let path = &part.header.path;
        let mut place = |name: &String| {
            let known = request.known_position(name);
            if request.is_closed {
                return known.ok_or_else(|| Error::in_file(path, request.unknown_item(name)));
            }
            let (place, first_file) = *first_seen.entry(fold(name)).or_insert((names.len(), file));
            if place == names.len() {
                // The spelling that the model or the questions have is the one that other commands look for.
                let in_sheet = request.sheet_item(name).map(|item| &item.name);
                names
                    .push(known.map(|known| &request.known[known].name).or(in_sheet).unwrap_or(name).clone());
            }
            if first_file != file && !may_share {
                let other_file = parts[first_file].header.path.clone();
                return Err(Error::in_file(
                    path,
                    ResponsesError::ItemInTwoFiles { item: name.clone(), other_file },
                ));
            }
            if place >= limits::ITEMS {
                Err(Error::file(path, limits::passed(limits::ITEMS, "items")))
            } else {
                Ok(place)
            }
        };
        places
            .push(part.columns.iter().map(|column| Ok(place(&column.item)? as u16)).collect::<Result<_>>()?);
    }
    Ok((names, places))
}

/// One file's examinees after another's. A file without a group column is a group.
fn stack(parts: Vec<Part>, request: &Request<'_>) -> Result<Parts> {
    let mut columns: Vec<(String, Names, Vec<u32>)> = Vec::new();
    let own = parts.iter().flat_map(|part| &part.attributes).map(|attribute| &*attribute.name);
    for name in own.chain([Attribute::GROUP]) {
        if !columns.iter().any(|column| fold(&column.0) == fold(name)) {
            columns.push((name.to_owned(), Names::default(), Vec::new()));
        }
    }
    let stem = |part: &Part| part.header.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let is_passed_on = |name: &str| {
        request.options.person_columns && ![Attribute::GROUP, Attribute::FORM].contains(&&*fold(name))
    };
    let stems_differ = parts.iter().map(stem).collect::<HashSet<_>>().len() == parts.len();
    let (mut ids, mut rows) = (Ids::default(), RowsBuilder::default());
    for part in parts {
        let path = &part.header.path;
        check_size(path, ids.len() + part.ids.len(), rows.rows.cells.len() + part.rows.cells.len())?;
        ids.append(&part.ids);
        rows.append(&part.rows);
        let file = if stems_differ { stem(&part) } else { path.display().to_string() };
        for (name, levels, of_row) in &mut columns {
            match part.attributes.iter().find(|attribute| fold(&attribute.name) == fold(name)) {
                Some(own) => {
                    of_row.extend(own.of_row.iter().map(|&level| levels.number(&own.levels[level as usize])))
                }
                None if is_passed_on(name) => of_row.resize(ids.len(), levels.number("")),
                None => of_row.resize(ids.len(), levels.number(&file)),
            }
        }
    }
    let attributes =
        columns.into_iter().map(|(name, levels, of_row)| levels.into_attribute(&name, of_row)).collect();
    Ok(Parts { ids, rows: rows.rows, attributes, ..Parts::default() })
}

/// Joins the rows that have the same id. An examinee keeps the attributes of their first.
fn join_examinees(stacked: Parts) -> Result<Parts> {
    let mut people = Names::default();
    let mut order: Vec<(u32, usize)> = stacked.ids.iter().map(|id| people.number(id)).zip(0..).collect();
    order.sort_unstable();
    let (mut ids, mut rows, mut first_rows) = (Ids::default(), RowsBuilder::default(), Vec::new());
    for own in order.chunk_by(|one, next| one.0 == next.0) {
        let id = stacked.ids.get(own[0].1);
        let mut cells: Vec<_> = own.iter().flat_map(|&(_, row)| stacked.rows.get(row).iter()).collect();
        cells.sort_unstable();
        if let Some([(item, _), _]) = cells.array_windows().find(|[one, next]| one.0 == next.0) {
            return Err(ResponsesError::RepeatedResponse {
                id: id.into(),
                item: stacked.items[*item].name.clone(),
            }
            .into());
        }
        ids.push(id);
        rows.push(cells.into_iter().map(|(item, cell)| (item as u16, cell)));
        first_rows.push(own[0].1);
    }
    let of_first = |attribute: &Attribute| {
        let mut levels = Names::default();
        let of_row = first_rows
            .iter()
            .map(|&row| levels.number(&attribute.levels[attribute.of_row[row] as usize]))
            .collect();
        levels.into_attribute(&attribute.name, of_row)
    };
    Ok(Parts {
        ids,
        rows: rows.rows,
        attributes: stacked.attributes.iter().map(of_first).collect(),
        ..stacked
    })
}
