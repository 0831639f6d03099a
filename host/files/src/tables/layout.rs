//! Works out from the top of a table what separates its cells, and which row is its header.

use std::path::Path;

use foldhash::HashSet;

use super::Header;
use super::records::{Cuts, Span, each_record};
use crate::text::{clean, heading_key};
use crate::{Error, Result, limits};

/// Of two that fit equally well the later wins: commas are the likeliest to be part of the cells' own text.
const DELIMITERS: [u8; 4] = *b"|,;\t";
const SAMPLE_ROWS: usize = 300;
const SAMPLE_CELLS: usize = 1_000_000;
/// Room for every item, and as many other columns again.
const MOST_COLUMNS: usize = 2 * limits::ITEMS;

fn top_rows(text: &str, delimiter: u8, is_whole: bool) -> Vec<Span> {
    let mut cuts = Cuts::default();
    cuts.extend(text, delimiter, is_whole);
    cuts.spans.truncate(SAMPLE_ROWS);
    cuts.spans
}

fn widths(text: &str, delimiter: u8, is_whole: bool) -> Result<Vec<usize>> {
    let mut widths = Vec::new();
    each_record(text, &top_rows(text, delimiter, is_whole), delimiter, |record| {
        widths.push(record.count());
        Ok::<_, Error>(())
    })?;
    Ok(widths)
}

/// Whether single spaces part every row alike, as in R's write.table, which gives row names no heading.
pub(super) fn is_spaced(text: &str, is_whole: bool) -> Result<bool> {
    let header = text.split(['\n', '\r']).next().unwrap_or_default();
    let unquoted = header.split('"').step_by(2).flat_map(str::bytes);
    Ok(match widths(text, b' ', is_whole)?[..] {
        _ if { unquoted }.any(|byte| DELIMITERS.contains(&byte)) => false,
        [headings, first, ref rest @ ..] if headings > 1 => {
            (headings..=headings + 1).contains(&first) && rest.iter().all(|&width| width == first)
        }
        _ => false,
    })
}

/// The delimiter that splits the largest share of rows, and of them equally.
pub(super) fn delimiter(text: &str, is_whole: bool) -> Result<u8> {
    let mut best = (0.0, b',');
    for delimiter in DELIMITERS.into_iter().filter(|&byte| memchr::memchr(byte, text.as_bytes()).is_some()) {
        let mut widths = widths(text, delimiter, is_whole)?;
        let rows = widths.len();
        widths.retain(|&width| width > 1);
        widths.sort_unstable();
        let equal = widths.chunk_by(PartialEq::eq).map(<[_]>::len).max().unwrap_or(0);
        let fit = (widths.len() + equal) as f64 / (rows + 1) as f64;
        if 2 * widths.len() >= rows.min(4) && equal > 0 && fit >= best.0 {
            best = (fit, delimiter);
        }
    }
    Ok(best.1)
}

/// The header, and the first rows below it. A title above it has fewer cells than the table has columns.
pub(super) fn find_header(
    path: &Path,
    text: &str,
    delimiter: u8,
    is_whole: bool,
    usual: &[&str],
) -> Result<Option<(Header, Vec<Vec<String>>)>> {
    let (mut lines, mut rows, mut total) = (Vec::new(), Vec::<Vec<String>>::new(), 0);
    each_record(text, &top_rows(text, delimiter, is_whole), delimiter, |record| {
        let width =
            record.zip(1..).filter(|(cell, _)| !clean(cell).is_empty()).last().map_or(0, |last| last.1);
        if width > MOST_COLUMNS {
            return Err(Error::file(
                path,
                format!("row {}: {}", record.line, limits::passed(limits::ITEMS, "items")),
            ));
        }
        if width > 0 && total < SAMPLE_CELLS {
            total += width;
            lines.push(record.line);
            rows.push(record.take(width).map(|cell| clean(cell).to_owned()).collect());
        }
        Ok(())
    })?;

    let filled = |row: &Vec<String>| row.iter().filter(|cell| !cell.is_empty()).count();
    let mut fills: Vec<usize> = rows.iter().map(filled).collect();
    fills.sort_unstable();
    // The upper quartile stands for a full row, since the fullest may have a stray separator.
    let Some(&full) = fills.get(fills.len() * 3 / 4) else { return Ok(None) };
    // Past the first column, `No` is more often an answer than a number's heading.
    let is_usual = |row: &Vec<String>| {
        let mut keys = row.iter().map(|cell| heading_key(cell)).enumerate();
        keys.any(|(column, key)| usual.contains(&&*key) && (column == 0 || key != "no"))
    };
    let unnamed_first = |row: &Vec<String>| usize::from(row[0].is_empty() && filled(row) > 1);
    let wide = rows.iter().position(|row| 4 * (filled(row) + unnamed_first(row)) >= 3 * full).unwrap_or(0);
    let named = rows.iter().take(wide + 4).position(|row| 2 * filled(row) > full && is_usual(row));
    let position = if delimiter == b' ' { 0 } else { named.unwrap_or(wide) };

    let mut sample = rows.split_off(position);
    let mut headings = sample.remove(0);
    // R's write.table gives row names no heading, not even an empty one.
    let first_cells: HashSet<&str> = sample.iter().map(|row| &*row[0]).collect();
    let one_wider = sample.iter().filter(|row| row.len() == headings.len() + 1).count();
    let may_be_short = delimiter == b' ' || (named.is_none() && sample.len() > 2);
    if may_be_short && one_wider == sample.len() && first_cells.len() == sample.len() {
        headings.insert(0, String::new());
    }
    Ok(Some((Header { path: path.to_owned(), line: lines[position], headings }, sample)))
}
