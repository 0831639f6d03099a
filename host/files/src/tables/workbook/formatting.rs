//! Finds the cells that a sheet shows otherwise than they are read. calamine gives neither runs of text nor shown numbers.

use std::io::{BufReader, Read, Seek};

use anyhow::{Context, Result};
use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::size::repeats;

/// What a cell shows that its plain text lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Formatting {
    /// A superscript or a subscript.
    RaisedOrLowered,
    /// A line under it.
    Underline,
    /// A line through it.
    Strike,
    /// Bold or italics.
    Emphasis,
    /// The same number in other digits, as `2.50` is.
    Digits,
    /// Rounding, a unit, a date or a time.
    NumberFormat,
}

/// One thing that reading a cell loses.
#[derive(Debug, Clone, Copy)]
pub struct Loss {
    /// The row, from 0.
    pub row: usize,
    /// The column, from 0.
    pub column: usize,
    /// What is lost.
    pub formatting: Formatting,
}

/// The formatted runs of an .xlsx sheet, by their cell's position among all of the sheet's `<c>` elements.
pub(super) fn excel_runs(
    archive: &mut ZipArchive<impl Read + Seek>,
    sheet: &str,
) -> Result<HashMap<usize, Vec<Formatting>>> {
    let id = find_attribute(archive, "workbook.xml", ("name", sheet), "id")?;
    let part = find_attribute(archive, "workbook.xml.rels", ("Id", &id), "Target")?;
    let (mut shared, mut cells) = (Vec::<Vec<Formatting>>::new(), HashMap::<_, Vec<_>>::default());
    each_event(archive, "sharedStrings.xml", |event| match event {
        Event::Start(tag) if tag.local_name().as_ref() == "si" => shared.push(Vec::new()),
        Event::Start(tag) => shared.last_mut().into_iter().for_each(|runs| add(runs, of_excel_run(tag))),
        _ => {}
    })?;
    let (mut count, mut is_shared) = (0_usize, false);
    each_event(archive, &part, |event| match event {
        Event::Start(tag) if tag.local_name().as_ref() == "c" => {
            (count, is_shared) = (count + 1, attribute(tag, "t").is_some_and(|kind| kind == "s"));
        }
        Event::Start(tag) if let Some(formatting) = of_excel_run(tag) => {
            add(cells.entry(count.wrapping_sub(1)).or_default(), Some(formatting));
        }
        Event::Text(index) if is_shared && let Ok(index) = index.trim().parse::<usize>() => {
            cells.extend(
                shared.get(index).filter(|runs| !runs.is_empty()).map(|runs| (count - 1, runs.clone())),
            );
        }
        Event::End(tag) if tag.local_name().as_ref() == "c" => is_shared = false,
        _ => {}
    })?;
    Ok(cells)
}

fn of_excel_run(tag: &BytesStart<'_>) -> Option<Formatting> {
    let formatting = match tag.local_name().as_ref() {
        "vertAlign" => Formatting::RaisedOrLowered,
        "u" => Formatting::Underline,
        "strike" => Formatting::Strike,
        "b" | "i" => Formatting::Emphasis,
        _ => return None,
    };
    (!matches!(attribute(tag, "val").as_deref(), Some("0" | "false" | "none" | "baseline")))
        .then_some(formatting)
}

/// A cell of an OpenDocument sheet, which stores the text that it shows.
#[derive(Default, Clone)]
pub(super) struct ShownCell {
    pub text: String,
    pub styles: Vec<Formatting>,
}

/// Visits each cell of an OpenDocument sheet that has a value, with its row and column.
pub(super) fn each_shown_cell(
    archive: &mut ZipArchive<impl Read + Seek>,
    sheet: &str,
    mut visit: impl FnMut(usize, usize, &ShownCell),
) -> Result<()> {
    let (mut styles, mut style) = (HashMap::<String, Vec<Formatting>>::default(), String::new());
    let (mut rows, mut columns, mut is_sought) = (0..0, 0..0, false);
    let mut cell = None::<ShownCell>;
    each_event(archive, "content.xml", |event| match event {
        Event::Start(tag) => {
            match tag.name().into_inner() {
                "style:style" => style = attribute(tag, "name").unwrap_or_default(),
                "style:text-properties" => drop(styles.insert(style.clone(), of_text_properties(tag))),
                "table:table" => {
                    (rows, is_sought) = (0..0, attribute(tag, "name").is_some_and(|it| it == sheet))
                }
                "table:table-row" => {
                    (rows, columns) = (rows.end..rows.end + repeats(tag, "table:number-rows-repeated"), 0..0);
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    columns = columns.end..columns.end + repeats(tag, "table:number-columns-repeated");
                    cell = (is_sought && attribute(tag, "value-type").is_some()).then(ShownCell::default);
                }
                _ => {}
            }
            if let Some((cell, name)) = cell.as_mut().zip(attribute(tag, "style-name")) {
                styles.get(&name).into_iter().flatten().for_each(|&it| add(&mut cell.styles, Some(it)));
            }
        }
        Event::Text(text) => cell.iter_mut().for_each(|cell| cell.text.push_str(text.trim())),
        // A comment comes before the cell's own text.
        Event::End(tag) if tag.name().into_inner() == "office:annotation" => {
            cell.iter_mut().for_each(|cell| *cell = ShownCell::default());
        }
        Event::End(tag)
            if tag.name().into_inner().ends_with("table-cell")
                && let Some(cell) = cell.take() =>
        {
            rows.clone().for_each(|row| columns.clone().for_each(|column| visit(row, column, &cell)));
        }
        _ => {}
    })
}

fn of_text_properties(tag: &BytesStart<'_>) -> Vec<Formatting> {
    let properties = [
        ("text-position", "0", Formatting::RaisedOrLowered),
        ("text-underline-style", "none", Formatting::Underline),
        ("text-line-through-style", "none", Formatting::Strike),
        ("font-weight", "normal", Formatting::Emphasis),
        ("font-style", "normal", Formatting::Emphasis),
    ];
    let is_set =
        |(name, unset, _): &(&str, &str, _)| attribute(tag, name).is_some_and(|it| !it.starts_with(unset));
    properties.into_iter().filter(is_set).map(|(.., formatting)| formatting).collect()
}

fn add(list: &mut Vec<Formatting>, formatting: Option<Formatting>) {
    list.extend(formatting.filter(|formatting| !list.contains(formatting)));
}

/// An attribute's value, whatever its namespace.
fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(quick_xml::escape::unescape(&found.value).ok()?.into_owned())
}

/// The `wanted` attribute of the first element of `part` whose attribute `name` is `value`.
fn find_attribute(
    archive: &mut ZipArchive<impl Read + Seek>,
    part: &str,
    (name, value): (&str, &str),
    wanted: &str,
) -> Result<String> {
    let mut found = None;
    each_event(archive, part, |event| match event {
        Event::Start(tag) if found.is_none() && attribute(tag, name).is_some_and(|it| it == value) => {
            found = attribute(tag, wanted);
        }
        _ => {}
    })?;
    found.context("its list of sheets is damaged; save the workbook again")
}

/// Visits the XML of the part whose path ends in `part`, if there is one. Each element has a start and an end.
fn each_event(
    archive: &mut ZipArchive<impl Read + Seek>,
    part: &str,
    mut visit: impl FnMut(&Event<'_>),
) -> Result<()> {
    let ending = format!("/{}", part.trim_start_matches(['.', '/'])).to_lowercase();
    let paths = archive.file_names().enumerate().filter_map(|(index, path)| Some((index, path.ok()?)));
    let matching =
        paths.filter(|(_, path)| format!("/{path}").replace('\\', "/").to_lowercase().ends_with(&ending));
    let Some((index, _)) = matching.min_by_key(|(_, path)| path.len()) else { return Ok(()) };
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.by_index(index)?));
    xml.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    loop {
        match xml.read_event_into(&mut buffer)? {
            Event::Eof => return Ok(()),
            event => visit(&event),
        }
        buffer.clear();
    }
}
