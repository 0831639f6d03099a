//! Tells the format of a question file, and hands it to that importer.

use std::path::Path;

use thetabox_files::disk::{folder_of, has_ending, read_file};
use thetabox_files::tables::{Sought, Source, Table};
use thetabox_files::text::heading_key;
use thetabox_files::{Error, Progress, Result};

use super::listing::{Listing, Survey};
use super::{ItemSheet, aiken, gift, moodle, qti, table};
use crate::content::{Dollars, Element, Package, Reader};
use crate::limits;

/// The headings that mark an items table's header and sheet.
pub(super) fn sought(progress: Progress<'_>) -> Sought<'_> {
    Sought { headings: &["item", "key"], is_wording: true, ..Sought::noting(progress) }
}

impl ItemSheet {
    /// Reads a question file of any format, or a folder of QTI, for its keys. Whether each question can be shown is
    /// left to packing, or to [`survey`](Self::survey).
    pub fn read(path: &Path) -> Result<Self> {
        Self::open(path, Progress::Hidden)
    }

    /// The same, with a note to `progress` of anything that is not used.
    pub fn open(path: &Path, progress: Progress<'_>) -> Result<Self> {
        for_keys(read(path, None, Listing::default(), progress)?, progress)
    }

    /// Reads the contents of a question file, as if it were at `path`.
    pub fn parse(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        for_keys(read(path.as_ref(), Some(bytes), Listing::default(), Progress::Hidden)?, Progress::Hidden)
    }

    /// Sorts the questions of a file into those that can be asked, formulas and pictures included, and the rest.
    pub fn survey(path: &Path, progress: Progress<'_>) -> Result<Survey> {
        Ok(read(path, None, Listing::showing(None), progress)?.0)
    }
}

/// A survey that reads nothing outside the file's own folder.
pub(super) fn confined_survey(path: &Path, bytes: Option<&[u8]>, progress: Progress<'_>) -> Result<Survey> {
    Ok(read(path, bytes, Listing::showing(Some(folder_of(path))), progress)?.0)
}

/// A fault in a file that a person typed may be a slip in a key. In an export it is a kind of question that was never
/// asked, so the other keys are still of use.
fn for_keys((survey, is_export): (Survey, bool), progress: Progress<'_>) -> Result<ItemSheet> {
    if !is_export || survey.sheet.items.is_empty() {
        return survey.whole();
    }
    survey.left_out.iter().for_each(|question| progress.note(&format!("not read: {question}")));
    Ok(survey.sheet)
}

/// Returns what was found, and whether the file is another program's export.
fn read(
    path: &Path,
    bytes: Option<&[u8]>,
    mut listing: Listing,
    progress: Progress<'_>,
) -> Result<(Survey, bool)> {
    let in_file = |cause: String| Error::file(path, cause);
    let package = match bytes {
        None if path.is_dir() => Some(Package::folder(path)),
        None if is_zip(path)? => Package::zip(&read_file(path)?),
        bytes => bytes.and_then(Package::zip),
    };
    if let Some(package) = package {
        listing.is_export = true;
        qti::read(&package, None, &mut listing, progress).map_err(in_file)?;
        return Ok((listing.finish(path, progress)?, true));
    }
    let mut source = match bytes {
        Some(bytes) => Source::new(path, bytes, sought(progress))?,
        None => Source::open(path, sought(progress))?,
    };
    let (path, folder, remarks) =
        (&source.path.clone(), Package::folder(folder_of(path)), listing.remarks.clone());
    let files = |file: &str| folder.read(&Package::resolve("", file)?);
    let reader = Reader { dollars: Dollars::IfPlainlyTex, files: &files, remarks: &remarks };
    match if source.sheet.is_some() { Format::Table } else { Format::of(path, source.peek()?) } {
        Format::Table => {
            let (looks, reader) =
                (std::mem::take(&mut source.looks), Reader { dollars: Dollars::Always, ..reader });
            table::read(
                &Table::from_source(source, sought(progress))?,
                looks,
                &reader,
                &mut listing,
                progress,
            )?;
        }
        Format::Gift => gift::read(&source.text(limits::QUESTION_FILE_BYTES)?, &reader, &mut listing),
        Format::Aiken => aiken::read(&source.text(limits::QUESTION_FILE_BYTES)?, &reader, &mut listing),
        Format::Xml => {
            listing.is_export = true;
            match Element::from_xml(&source.text(limits::XML_BYTES)?).map_err(in_file)? {
                quiz if quiz.name == "quiz" => moodle::read(&quiz, &reader, &mut listing),
                root => {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    qti::read(&folder, Some((&name, root)), &mut listing, progress).map_err(in_file)?;
                }
            }
        }
    }
    let is_export = listing.is_export;
    Ok((listing.finish(path, progress)?, is_export))
}

fn is_zip(path: &Path) -> Result<bool> {
    let (mut start, is_file) = ([0; 2], path.is_file() && !has_ending(path, &["xlsx", "ods"]));
    let read = |mut file| std::io::Read::read_exact(&mut file, &mut start);
    let is_zip = is_file && std::fs::File::open(path).and_then(read).is_ok() && start == *b"PK";
    match is_zip && path.metadata().is_ok_and(|metadata| metadata.len() > limits::XML_BYTES as u64) {
        true => Err(Error::file(path, limits::passed(limits::XML_BYTES, "bytes"))),
        false => Ok(is_zip),
    }
}

enum Format {
    Table,
    Gift,
    Aiken,
    Xml,
}

impl Format {
    /// Moodle calls two of its formats `.txt`, so the start of the text decides unless the name does.
    fn of(path: &Path, start: &str) -> Self {
        let lines = || start.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        let opens_xml = |line: &str| {
            ["<?xml", "<quiz", "<!", "<assessment", "<qti-", "<questestinterop"]
                .iter()
                .any(|it| line.starts_with(it))
        };
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "gift" => Self::Gift,
            Some(extension) if extension == "aiken" => Self::Aiken,
            Some(extension) if extension == "xml" => Self::Xml,
            _ if lines().next().is_some_and(opens_xml) => Self::Xml,
            _ if lines().take(50).any(is_header) => Self::Table,
            _ if lines().any(gift::is_label) => Self::Gift,
            _ if lines().any(|line| aiken::answer(line).is_some()) => Self::Aiken,
            Some(extension) if extension == "csv" || extension == "tsv" => Self::Table,
            _ if start.contains('{') => Self::Gift,
            _ if lines().any(|line| aiken::option(line, 1, false).is_some()) => Self::Aiken,
            _ => Self::Table,
        }
    }
}

fn is_header(line: &str) -> bool {
    let has = |names: &[&str]| {
        let is_named = |cell: &str| names.iter().any(|name| heading_key(name) == heading_key(cell));
        line.split([',', ';', '\t', '|']).take(100).any(is_named)
    };
    !line.contains('{') && has(table::NAME) && (has(table::KEY) || has(table::QUESTION))
}
