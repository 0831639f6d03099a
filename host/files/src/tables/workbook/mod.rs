//! One sheet of an .xlsx or .ods workbook as CSV, with each row at its own number.

mod excel;
mod look;
mod looks;
mod open_document;
mod parts;
mod size;

use quick_xml::events::Event;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use calamine::{Ods, Reader, SheetType, SheetVisible, Xlsx};
use look::{Look, shown};
pub use looks::{Formatting, Looks, Run, Shown};
pub(super) use size::too_large;

use super::Sought;
use crate::text::{column_letters, fold, heading_key, listed, quoted};
use crate::{Error, Progress, limits};

/// The cells of each sheet that are looked at to choose among them.
const GLANCE: usize = 2000;

pub(super) struct Sheet {
    pub name: String,
    pub csv: Vec<u8>,
    /// What `csv` lacks, if people will read its cells.
    pub looks: Looks,
}

enum Workbook<'a> {
    Excel(Box<Xlsx<Cursor<&'a [u8]>>>),
    OpenDocument(Box<Ods<Cursor<&'a [u8]>>>),
}

pub(super) fn sheet_as_csv(bytes: &[u8], path: &Path, sought: Sought<'_>) -> Result<Sheet> {
    let unknown = "this is a damaged workbook, or another kind of zip file; give a .csv, .xlsx or .ods file";
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).context(unknown)?;
    size::check_archive(&mut archive)?;
    let mut workbook = if let Ok(content) = archive.by_name("content.xml") {
        size::check_ods(content)?;
        Workbook::OpenDocument(Box::new(Ods::new(Cursor::new(bytes)).context(unknown)?))
    } else {
        Workbook::Excel(Box::new(Xlsx::new(Cursor::new(bytes)).context(unknown)?))
    };
    let name = workbook.choose(path, sought)?;
    let mut csv = SparseCsv::default();
    workbook.visit(&name, usize::MAX, |row, column, text| csv.put(row, column, text))?;
    let looks = if sought.is_wording {
        workbook.looks(&name, &mut archive, sought.progress)?
    } else {
        Looks::default()
    };
    Ok(Sheet { name, csv: csv.text, looks })
}

impl Workbook<'_> {
    /// The sheet asked for; else the only one with a table; else the only one with every sought heading.
    fn choose(&mut self, path: &Path, sought: Sought<'_>) -> Result<String> {
        let mut sheets = match self {
            Self::Excel(book) => book.sheets_metadata().to_vec(),
            Self::OpenDocument(book) => book.sheets_metadata().to_vec(),
        };
        if let Some(asked) = sought.sheet {
            let named = sheets.iter().find(|sheet| fold(sheet.name.trim()) == fold(asked.trim()));
            let numbered = || sheets.get(asked.parse::<usize>().ok()?.checked_sub(1)?);
            return named.or_else(numbered).map(|sheet| sheet.name.clone()).with_context(|| {
                let names = listed(sheets.iter().map(|sheet| &sheet.name));
                format!("there is no sheet {}; the sheets are {names}", quoted(asked))
            });
        }
        sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
        let mut ranked = Vec::new();
        for sheet in sheets {
            let mut cells = Vec::new();
            self.visit(&sheet.name, GLANCE, |row, _, text| {
                cells.push((row, heading_key(text)));
                Ok(())
            })?;
            let table_rows = cells.chunk_by(|one, next| one.0 == next.0).filter(|row| row.len() > 1).count();
            let is_table = table_rows > 1 || cells.len() == GLANCE;
            let has_headings =
                sought.headings.iter().all(|heading| cells.iter().any(|(_, key)| key == heading));
            ranked.push(((is_table, has_headings, !cells.is_empty()), sheet.name));
        }
        let best = ranked.iter().map(|(rank, _)| *rank).max().filter(|rank| rank.2);
        ranked.retain(|(rank, _)| Some(*rank) == best);
        match &ranked[..] {
            [] => bail!("the workbook is empty"),
            [(_, name)] => Ok(name.clone()),
            _ => bail!(Error::SeveralSheets {
                path: path.into(),
                sheets: listed(ranked.iter().map(|(_, name)| name))
            }),
        }
    }

    fn looks(
        &mut self,
        sheet: &str,
        archive: &mut parts::Archive<'_>,
        progress: Progress<'_>,
    ) -> Result<Looks> {
        let is_drawing = |path: &String| {
            path.contains("drawings/drawing") && path.ends_with(".xml") || path == "content.xml"
        };
        let mut has_shapes = false;
        for part in archive.file_names().flatten().map(String::from).filter(is_drawing).collect::<Vec<_>>() {
            let is_shape =
                |name: &str| matches!(name, "sp" | "graphicFrame" | "custom-shape" | "object" | "shapes");
            parts::each_event(archive, &part, |event| {
                has_shapes |= matches!(event, Event::Start(tag) if is_shape(tag.local_name().as_ref()))
            })?;
        }
        if has_shapes {
            progress.note(&"the workbook's shapes, charts, equations and other drawings are not used; put any that a question needs in its row as a picture");
        }
        match self {
            Self::Excel(book) => excel::looks(book, sheet, archive),
            Self::OpenDocument(_) => open_document::looks(sheet, archive),
        }
    }

    /// Visits the first `most` cells that hold something, row by row.
    fn visit(
        &mut self,
        sheet: &str,
        mut most: usize,
        mut visit: impl FnMut(usize, usize, &str) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Excel(book) => {
                let mut cells = book.worksheet_cells_reader(sheet)?;
                let looks: Vec<_> = cells.styles().iter().map(Look::of).collect();
                while most > 0
                    && let Some((cell, style)) = cells.next_cell_with_style_id()?
                {
                    let (row, column) = cell.get_position();
                    let text = shown(
                        &cell.get_value().clone().into(),
                        looks.get(style).copied().unwrap_or_default(),
                    );
                    if !text.is_empty() {
                        visit(row as usize, column as usize, &text)?;
                        most -= 1;
                    }
                }
            }
            Self::OpenDocument(book) => {
                let range = book.worksheet_range(sheet)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells().take(most) {
                    visit(top as usize + row, left as usize + column, &shown(value, Look::default()))?;
                }
            }
        }
        Ok(())
    }
}

/// CSV written from the cells that hold something, so that a stray cell far away costs next to nothing.
#[derive(Default)]
struct SparseCsv {
    text: Vec<u8>,
    last: Option<(usize, usize)>,
}

impl SparseCsv {
    fn put(&mut self, row: usize, column: usize, cell: &str) -> Result<()> {
        let place = || format!("cell {}{}", column_letters(column), row + 1);
        ensure!(self.last < Some((row, column)), "{} is out of order; save the workbook again", place());
        ensure!(
            cell.len() <= limits::CELL_BYTES,
            "{}: {}",
            place(),
            limits::passed(limits::CELL_BYTES, "bytes")
        );
        let (last_row, last_column) = self.last.replace((row, column)).unwrap_or_default();
        let (line_ends, commas) =
            if row == last_row { (0, column - last_column) } else { (row - last_row, column) };
        ensure!(self.text.len() + line_ends + commas + 2 * cell.len() < limits::UNPACKED_BYTES, too_large());
        self.text.extend(std::iter::repeat_n(b'\n', line_ends).chain(std::iter::repeat_n(b',', commas)));
        if cell.contains(['"', ',', '\n', '\r']) {
            self.text.extend(format!("\"{}\"", cell.replace('"', "\"\"")).bytes());
        } else {
            self.text.extend(cell.bytes());
        }
        Ok(())
    }
}
