//! Tells the format of a question file, and hands it to that importer.

use std::path::{Path, PathBuf};

use thetabox_files::tables::{Sought, Source, Table};
use thetabox_files::text::heading_key;
use thetabox_files::{Progress, Result};

use super::{ItemSheet, aiken, gift, listing, table};

/// The headings that mark an items table's header and sheet.
fn sought(progress: Progress<'_>) -> Sought<'_> {
    Sought { headings: &["item", "key"], is_wording: true, ..Sought::noting(progress) }
}

impl ItemSheet {
    /// Reads a question file of any format. Images are only located; packing reads them.
    pub fn read(path: &Path) -> Result<Self> {
        Self::open(path, Progress::Hidden)
    }

    /// The same, with a note to `progress` of any columns that are not used.
    pub fn open(path: &Path, progress: Progress<'_>) -> Result<Self> {
        Self::from_source(Source::open(path, sought(progress))?, progress)
    }

    /// Reads the contents of a question file, as if it were at `path`.
    pub fn parse(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        Self::from_source(Source::new(path.as_ref(), bytes, sought(Progress::Hidden))?, Progress::Hidden)
    }

    fn from_source(mut source: Source<'_>, progress: Progress<'_>) -> Result<Self> {
        let path = source.path.clone();
        let format = if source.sheet.is_some() { Format::Table } else { Format::of(&path, source.peek()?) };
        let mut items = match format {
            Format::Table => {
                let losses = std::mem::take(&mut source.losses);
                table::read(&Table::from_source(source, sought(progress))?, &losses, progress)?
            }
            Format::Gift => gift::read(&listing::text(source)?).finish(&path)?,
            Format::Aiken => aiken::read(&listing::text(source)?).finish(&path)?,
        };
        let folder = path.parent().map(PathBuf::from).unwrap_or_default();
        for image in items.iter_mut().filter_map(|item| item.image.as_mut()) {
            image.path = folder.join(&image.path);
        }
        Ok(Self { items })
    }
}

enum Format {
    Table,
    Gift,
    Aiken,
}

impl Format {
    /// Moodle calls both of its formats `.txt`, so the start of the text decides unless the name does.
    fn of(path: &Path, start: &str) -> Self {
        let lines = || start.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "gift" => Self::Gift,
            Some(extension) if extension == "aiken" => Self::Aiken,
            _ if lines().take(50).any(is_header) => Self::Table,
            _ if lines().any(gift::is_label) => Self::Gift,
            _ if lines().any(|line| aiken::answer(line).is_some()) => Self::Aiken,
            Some(extension) if extension == "csv" || extension == "tsv" => Self::Table,
            _ if start.contains('{') => Self::Gift,
            _ if lines().any(|line| aiken::option(line, 1).is_some()) => Self::Aiken,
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
