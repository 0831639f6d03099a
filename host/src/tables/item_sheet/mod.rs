//! Question files: a table, or Moodle's GIFT or Aiken.

mod aiken;
mod columns;
mod decimal;
mod formatted;
mod gift;
mod gift_answers;
mod image;
mod keys;
mod listing;
mod markup;
mod range;
mod typed;
mod unread;
mod write;
mod written;

use std::path::{Path, PathBuf};

pub use image::{ImageFile, SheetImage};
use thetabox_core::format::Marking;
pub use typed::TypedKey;
pub use written::Written;

use super::source::{Sought, Source};
use super::text::heading_key;
use super::{Mark, Table};
use crate::Result;

/// The headings that mark an items table's header and sheet.
const SOUGHT: Sought<'static> =
    Sought { sheet: None, headings: &["item", "key"], is_wording: true, responses: None };

/// The questions of an exam, as their authors wrote them.
///
/// ```
/// use thetabox::tables::ItemSheet;
///
/// let sheet = ItemSheet::parse("quiz.txt", b"::q1:: Which is prime? {~4 =5 ~6}")?;
/// assert_eq!((&*sheet.items[0].name, sheet.items[0].key), ("q1", Some(1)));
/// # Ok::<(), thetabox::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ItemSheet {
    /// One entry for each question, in order.
    pub items: Vec<SheetItem>,
}

/// One question of an [`ItemSheet`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SheetItem {
    /// The item's name in response files.
    pub name: String,
    /// The question; empty in a sheet of keys alone.
    pub question: String,
    /// The options, in order.
    pub options: Vec<String>,
    /// The position of the right option, from 0.
    pub key: Option<u8>,
    /// What is right, if the answer is typed and not chosen.
    pub typed: Option<TypedKey>,
    /// Its terms, if a person marks it.
    pub written: Option<Written>,
    /// What a table says that it is worth, if a kiosk marks it and that is not one mark.
    pub weight: Option<Mark>,
    /// A picture shown with the question.
    pub image: Option<SheetImage>,
    /// The topic that the blueprint counts it under.
    pub topic: Option<String>,
    /// Items that must not appear in the same exam.
    pub enemies: Vec<String>,
    /// Whether it is asked only to collect answers, and never scored.
    pub pretest: bool,
}

impl SheetItem {
    /// Its key as a bank holds it, if it has one.
    pub(crate) fn marking(&self) -> Option<Marking<'_>> {
        self.typed.as_ref().map(TypedKey::marking).or(self.key.map(Marking::Key))
    }
}

impl ItemSheet {
    /// Reads a question file of any format. Images are only located; packing reads them. The columns of a
    /// table that are not used are a warning to the [`log`] crate.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_source(Source::open(path, SOUGHT)?)
    }

    /// Reads the contents of a question file, as if it were at `path`.
    pub fn parse(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        Self::from_source(Source::new(path.as_ref(), Box::new(bytes), None, SOUGHT)?)
    }

    fn from_source(mut source: Source<'_>) -> Result<Self> {
        let path = source.path.clone();
        let format = if source.sheet.is_some() { Format::Table } else { Format::of(&path, source.peek()?) };
        let mut items = match format {
            Format::Table => {
                let losses = std::mem::take(&mut source.losses);
                columns::read(&Table::from_source(source, SOUGHT)?, &losses)?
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
    !line.contains('{') && has(columns::NAME) && (has(columns::KEY) || has(columns::QUESTION))
}
