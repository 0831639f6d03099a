//! Measures a workbook before calamine opens it: a few kilobytes can describe more cells than memory holds.

use std::io::{BufReader, Read, Seek};

use anyhow::{Result, ensure};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::limits;

/// No cell is this long, so XML without a tag in so many bytes is not a sheet.
const STRETCH: u64 = 1 << 20;

pub(in crate::tables) fn too_large() -> String {
    let limit = limits::UNPACKED_BYTES >> 20;
    format!("it unpacks to more than {limit} MiB, which is the limit; give the table as plain CSV")
}

/// Unpacks every part, since the sizes that an archive declares need not be true.
pub(super) fn check_archive(archive: &mut ZipArchive<impl Read + Seek>) -> Result<()> {
    ensure!(archive.decompressed_size().unwrap_or(0) <= limits::UNPACKED_BYTES as u128, too_large());
    let (mut total, mut stretch) = (0, Vec::new());
    for index in 0..archive.len() {
        let mut part = archive.by_index(index)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        // Sheets are streamed. These parts are held, in several times the bytes of their XML.
        let weight = [("sharedstrings.xml", 4), ("styles.xml", 32), ("workbook.xml", 32)]
            .into_iter()
            .find_map(|(ending, weight)| name.ends_with(ending).then_some(weight));
        while part.by_ref().take(STRETCH).read_to_end(&mut stretch)? > 0 {
            total += stretch.len() * weight.unwrap_or(1);
            ensure!(total <= limits::UNPACKED_BYTES, too_large());
            let has_tag =
                stretch.len() < STRETCH as usize || !name.ends_with(".xml") || stretch.contains(&b'<');
            ensure!(has_tag, limits::passed(limits::CELL_BYTES, "bytes in a cell"));
            stretch.clear();
        }
    }
    Ok(())
}

/// Counts the cells and text of an OpenDocument workbook with its repeated rows and columns written out.
pub(super) fn check_ods(content: impl Read) -> Result<()> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(content));
    let (mut buffer, mut earlier_cells, mut text_bytes) = (Vec::new(), 0_usize, 0_usize);
    let (mut rows, mut columns, mut used_rows, mut used_columns) = (0_usize, 0_usize, 0_usize, 0_usize);
    let (mut row_copies, mut cell_copies) = (1_usize, 1_usize);
    loop {
        let event = xml.read_event_into(&mut buffer)?;
        let added_bytes = match &event {
            Event::Eof => return Ok(()),
            Event::Text(text) => text.len(),
            Event::Start(tag) | Event::Empty(tag) => match tag.name().into_inner() {
                "table:table" => {
                    earlier_cells += used_rows * used_columns;
                    (rows, used_rows, used_columns, row_copies, cell_copies) = (0, 0, 0, 1, 1);
                    0
                }
                "table:table-row" => {
                    (row_copies, columns) = (repeats(tag, "table:number-rows-repeated"), 0);
                    rows += row_copies;
                    0
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    cell_copies = repeats(tag, "table:number-columns-repeated");
                    columns += cell_copies;
                    let has_value = tag.contains("value") || tag.contains("formula");
                    if has_value {
                        (used_rows, used_columns) = (rows, used_columns.max(columns));
                    }
                    tag.attributes()
                        .flatten()
                        .map(|attribute| attribute.value.len())
                        .filter(|_| has_value)
                        .sum()
                }
                "text:s" => repeats(tag, "text:c"),
                _ => 0,
            },
            _ => 0,
        };
        text_bytes =
            added_bytes.saturating_mul(row_copies).saturating_mul(cell_copies).saturating_add(text_bytes);
        ensure!(
            used_rows.saturating_mul(used_columns).saturating_add(earlier_cells) <= limits::ODS_CELLS,
            "{}; clear any stray cells far from the table, or save it as .xlsx or CSV",
            limits::passed(limits::ODS_CELLS, "cells in the sheets' used ranges")
        );
        ensure!(text_bytes <= limits::UNPACKED_BYTES, too_large());
        buffer.clear();
    }
}

pub(super) fn repeats(tag: &BytesStart<'_>, attribute: &str) -> usize {
    let count = tag.try_get_attribute(attribute).ok().flatten();
    count.map_or(1, |count| count.value.parse().unwrap_or(u32::MAX) as usize)
}
