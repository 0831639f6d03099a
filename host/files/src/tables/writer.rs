//! Writes a table to standard output or, atomically, to a file.

use std::borrow::Cow;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use rust_xlsxwriter::{Format, FormatAlign, Workbook, Worksheet, XlsxError};
use tempfile::SpooledTempFile;

use super::CellDigest;
use crate::disk::{folder_of, has_ending, write_file, write_with};
use crate::text::{needs_guard, printable};
use crate::{Error, Result};

/// A longer table waits for its end in a nameless file, which no interruption can leave behind.
const HELD_BYTES: usize = 32 << 20;
const BUFFER_BYTES: usize = 64 << 10;
/// Longer text wraps, so that an essay can be read with its mark still on the screen.
const COLUMN_CHARACTERS: usize = 60;
const COLUMN_PIXELS: u32 = 7 * COLUMN_CHARACTERS as u32;
/// The least width of a column that a person fills in.
const TYPED_CHARACTERS: u8 = 9;

/// One cell of a table being written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    /// Text, which stays text.
    Text(&'a str),
    /// A count or a score.
    Integer(i64),
    /// A measurement, written to four decimals. One that is not finite is left empty.
    Number(f64),
    /// A parameter, written with every digit needed to read the same value back.
    Exact(f32),
    /// Nothing.
    Empty,
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell<'_> {
    fn from(count: usize) -> Self {
        Self::Integer(count as i64)
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<f32> for Cell<'_> {
    fn from(number: f32) -> Self {
        Self::Number(number.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// A table on its way out. A file appears only at [`finish`](Self::finish).
///
/// In CSV, text that a spreadsheet would run as a formula gets an apostrophe before it, which thetabox's readers
/// take off again. A file with anything but ASCII starts with the byte-order mark that Excel needs to see UTF-8.
pub struct TableWriter {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    StandardOutput(Delimited<io::Stdout>),
    Text(Delimited<SpooledTempFile>),
    Workbook { sheet: Box<Worksheet>, rows: u32, digest: CellDigest },
}

impl TableWriter {
    /// Starts a table in `file`, or on standard output. A name that ends in `.xlsx` or `.tsv` chooses that format.
    pub fn create(file: Option<&Path>, header: &[impl AsRef<str>]) -> Result<Self> {
        let file = file.filter(|&file| file != "-");
        let path = file.unwrap_or(Path::new("standard output")).to_owned();
        let spool = || SpooledTempFile::new_in(HELD_BYTES, folder_of(&path));
        Self::check_name(&path)?;
        let sink = match file {
            None => Sink::StandardOutput(Delimited::new(io::stdout(), b',')),
            Some(file) if has_ending(file, &["xlsx"]) => {
                Sink::Workbook { sheet: Box::default(), rows: 0, digest: CellDigest::default() }
            }
            Some(file) if has_ending(file, &["tsv"]) => Sink::Text(Delimited::new(spool(), b'\t')),
            Some(_) => Sink::Text(Delimited::new(spool(), b',')),
        };
        let mut table = Self { path, sink };
        table.row(header.iter().map(|heading| Cell::Text(heading.as_ref())))?;
        Ok(table)
    }

    /// Refuses a name that promises another format. CSV may also be called `.txt`, or have no ending, as a device has.
    pub(crate) fn check_name(path: &Path) -> Result<()> {
        match has_ending(path, &["csv", "tsv", "xlsx", "txt", ""]) {
            true => Ok(()),
            false => Err(Error::file(path, "this would hold a table; end its name in .csv, .tsv or .xlsx")),
        }
    }

    /// Keeps a spreadsheet from turning what a person types in the first `columns` into dates or numbers. CSV cannot.
    pub fn keep_typed_text(&mut self, columns: usize) -> Result<()> {
        let Sink::Workbook { sheet, .. } = &mut self.sink else { return Ok(()) };
        let last = columns.saturating_sub(1).try_into().unwrap_or(u16::MAX);
        let formatted = sheet.set_column_range_format(0, last, &Format::new().set_num_format("@"));
        let widened = formatted.and_then(|sheet| sheet.set_column_range_width(0, last, TYPED_CHARACTERS));
        widened.map(drop).map_err(|cause| workbook_error(&self.path, &cause))
    }

    /// Adds a row.
    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) -> Result<()> {
        let written = match &mut self.sink {
            Sink::StandardOutput(text) => text.row(cells, printable),
            Sink::Text(text) => text.row(cells, |text| text.into()),
            Sink::Workbook { sheet, rows, digest } => {
                *rows += 1;
                return sheet_row(sheet, *rows - 1, cells, digest)
                    .map_err(|cause| workbook_error(&self.path, &cause));
            }
        };
        written.map_err(|failure| match failure.into_kind() {
            csv::ErrorKind::Io(cause) => Error::io(&self.path, cause),
            _ => Error::file(&self.path, "a row does not match the header"),
        })
    }

    /// Ends the table, and puts its file in place.
    pub fn finish(self) -> Result<()> {
        let path = &self.path;
        match self.sink {
            Sink::StandardOutput(mut text) => text.writer.flush().map_err(|cause| Error::io(path, cause)),
            Sink::Text(Delimited { writer, is_ascii, .. }) => write_with(path, |file| {
                let mut spool = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
                spool.rewind()?;
                file.write_all(if is_ascii { "" } else { "\u{feff}" }.as_bytes())?;
                io::copy(&mut io::BufReader::with_capacity(BUFFER_BYTES, spool), file).map(drop)
            }),
            Sink::Workbook { sheet, digest, .. } => write_file(
                path,
                &workbook_bytes(*sheet, &digest).map_err(|cause| workbook_error(path, &cause))?,
            ),
        }
    }
}

struct Delimited<W: Write> {
    writer: csv::Writer<W>,
    is_ascii: bool,
    record: csv::ByteRecord,
}

impl<W: Write> Delimited<W> {
    fn new(sink: W, delimiter: u8) -> Self {
        let writer =
            csv::WriterBuilder::new().delimiter(delimiter).buffer_capacity(BUFFER_BYTES).from_writer(sink);
        Self { writer, is_ascii: true, record: csv::ByteRecord::new() }
    }

    fn row<'a>(
        &mut self,
        cells: impl IntoIterator<Item = Cell<'a>>,
        show: fn(&str) -> Cow<'_, str>,
    ) -> csv::Result<()> {
        self.record.clear();
        let mut digits = [0; 24];
        for cell in cells {
            match cell {
                Cell::Text(text) => {
                    self.is_ascii &= text.is_ascii();
                    let text = show(text);
                    let guarded = if needs_guard(&text) { format!("'{text}").into() } else { text };
                    self.record.push_field(guarded.as_bytes());
                }
                Cell::Integer(integer) => self.record.push_field(decimal(integer, 0, &mut digits)),
                Cell::Number(number) if number.abs() < 1e11 => {
                    self.record.push_field(decimal(ten_thousandths(number) as i64, 4, &mut digits));
                }
                Cell::Number(number) if number.is_finite() => {
                    self.record.push_field(format!("{number:.4}").as_bytes())
                }
                Cell::Exact(number) => self.record.push_field(number.to_string().as_bytes()),
                Cell::Number(_) | Cell::Empty => self.record.push_field(b""),
            }
        }
        self.writer.write_byte_record(&self.record)
    }
}

fn ten_thousandths(number: f64) -> f64 {
    (number * 1e4).round_ties_even()
}

/// `units` with a point before its last `places` digits. `format!` would take longer than the scoring does.
fn decimal(units: i64, places: usize, digits: &mut [u8; 24]) -> &[u8] {
    let (mut rest, mut start) = (units.unsigned_abs(), digits.len());
    let mut put = |byte| {
        start -= 1;
        digits[start] = byte;
    };
    for place in 1.. {
        put(b'0' + (rest % 10) as u8);
        rest /= 10;
        if place == places {
            put(b'.');
        } else if place > places && rest == 0 {
            break;
        }
    }
    if units < 0 {
        put(b'-');
    }
    &digits[start..]
}

fn sheet_row<'a>(
    sheet: &mut Worksheet,
    row: u32,
    cells: impl IntoIterator<Item = Cell<'a>>,
    digest: &mut CellDigest,
) -> Result<(), XlsxError> {
    for (cell, column) in cells.into_iter().zip(0..=u16::MAX) {
        let number = match cell {
            Cell::Text(text) => {
                digest.add_text(row as usize, column, text);
                sheet_text(sheet, row, column, text)?;
                continue;
            }
            Cell::Integer(integer) => integer as f64,
            Cell::Number(number) if number.is_finite() => ten_thousandths(number) / 1e4,
            // Through its shortest digits, or 0.1 would show as 0.100000001490116.
            Cell::Exact(number) => number.to_string().parse().unwrap_or(f64::NAN),
            Cell::Number(_) | Cell::Empty => continue,
        };
        digest.add_number(row as usize, column, number);
        sheet.write_number(row, column, number)?;
    }
    Ok(())
}

fn sheet_text(sheet: &mut Worksheet, row: u32, column: u16, text: &str) -> Result<(), XlsxError> {
    let format = match row {
        0 => Format::new().set_bold(),
        _ if text.len() > COLUMN_CHARACTERS || text.contains('\n') => {
            Format::new().set_text_wrap().set_align(FormatAlign::Top)
        }
        _ => return sheet.write_string(row, column, text).map(drop),
    };
    sheet.write_string_with_format(row, column, text, &format).map(drop)
}

fn workbook_bytes(mut sheet: Worksheet, digest: &CellDigest) -> Result<Vec<u8>, XlsxError> {
    sheet.set_freeze_panes(1, 0)?.set_autofit_max_width(COLUMN_PIXELS).autofit();
    let mut workbook = Workbook::new();
    // The same table is then the same file, whenever it is written.
    let created = rust_xlsxwriter::ExcelDateTime::from_ymd(2000, 1, 1)?;
    let properties = rust_xlsxwriter::DocProperties::new().set_creation_datetime(&created);
    workbook.set_properties(&properties.set_custom_property(CellDigest::PROPERTY, digest.to_string()));
    workbook.push_worksheet(sheet);
    workbook.save_to_buffer()
}

fn workbook_error(path: &Path, cause: &XlsxError) -> Error {
    Error::file(path, format!("the table does not fit a workbook ({cause}); write it as .csv"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_match_the_standard_library() {
        for number in (-70_000..70_000).map(|step| f64::from(step as f32 / 1024.0)).chain([123_456_789.25]) {
            assert_eq!(
                decimal(ten_thousandths(number) as i64, 4, &mut [0; 24]),
                format!("{number:.4}").as_bytes()
            );
        }
        for integer in [0, 7, -10, i64::MIN, i64::MAX] {
            assert_eq!(decimal(integer, 0, &mut [0; 24]), integer.to_string().as_bytes());
        }
    }
}
