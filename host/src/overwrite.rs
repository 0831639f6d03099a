//! The one rule for writing where a file already is: only an earlier output of the same kind may be lost.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use thetabox_core::format::FileKind;

use crate::compare::Comparison;
use crate::diagnose::Diagnosis;
use crate::exchange::ParameterTable;
use crate::tables::Table;
use crate::tables::text::{counted, listed};
use crate::take::result::{RECOVERY_KEY_START, codes_in};
use crate::{Error, Result, collect, score};

/// Enough to reach the result code below a whole exam's questions.
const TOP_BYTES: u64 = 1 << 20;
const PAGE_MARK: &str = r#"<meta name="generator" content="thetabox "#;

/// Something that a command writes.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Output<'a> {
    /// A model.
    Model,
    /// A bank.
    Bank,
    /// A report, slips or a kiosk.
    Page,
    /// The table of `score`.
    Scores,
    /// The table of `collect`.
    Sittings,
    /// The table of `compare`.
    Comparison,
    /// The table of `items`, in any dialect.
    Parameters,
    /// The table of `items --abilities`.
    Abilities,
    /// The item table of `report`.
    ItemFit,
    /// The person table of `report`.
    PersonFit,
    /// The DIF table of `report`.
    Dif,
    /// The responses of this collection. No header tells them from a user's own, so they replace only a table
    /// whose items and examinees are all the collection's.
    Responses(&'a collect::Collection<'a>),
    /// Written answers for a marker, which replace only such a table with no mark in it.
    Written,
    /// Questions. Such a table is there to be edited, so they replace none.
    Questions,
    /// An essay model.
    EssayModel,
    /// A typo model.
    TypoModel,
    /// A table with exactly these headings.
    Table(&'a [&'a str]),
}

impl Output<'_> {
    /// The header of [`Abilities`](Self::Abilities).
    pub const ABILITY_COLUMNS: [&'static str; 2] = ["id", "theta"];

    /// Refuses a file at `path`, and says what it holds, unless it is empty or an earlier output of this kind.
    /// Devices and pipes hold nothing to lose.
    pub fn check_replaces(self, path: &Path) -> Result<()> {
        let is_table =
            !matches!(self, Self::Model | Self::Bank | Self::EssayModel | Self::TypoModel | Self::Page);
        if !path.is_file() || (is_table && path == "-") {
            return Ok(());
        }
        let mut top = Vec::new();
        File::open(path)
            .and_then(|file| file.take(TOP_BYTES).read_to_end(&mut top))
            .map_err(|cause| Error::io(path, cause))?;
        let is_own = match self {
            _ if top.is_empty() => true,
            Self::Model => FileKind::of(&top) == Some(FileKind::Model),
            Self::Bank => FileKind::of(&top) == Some(FileKind::Bank),
            Self::EssayModel => FileKind::of(&top) == Some(FileKind::EssayModel),
            Self::TypoModel => FileKind::of(&top) == Some(FileKind::TypoModel),
            Self::Page => is_page(&top),
            Self::Responses(new) => Table::read(path).is_ok_and(|old| new.covers(&old)),
            Self::Written => marks_in(path) == Some(0),
            _ => Table::read_header(path).is_ok_and(|header| self.has_header(&header)),
        };
        if is_own {
            return Ok(());
        }
        let remedy = match (self, marks_in(path)) {
            (Self::Written, Some(_)) => {
                "give it as --marks, and another name to --written for any answers that are still to mark"
            }
            _ => "choose another name for the output, or delete the file first",
        };
        let message = format!("this file holds {}, which would be lost; {remedy}", contents(path, &top));
        Err(Error::file(path, message))
    }

    fn has_header(self, header: &[String]) -> bool {
        match self {
            Self::Scores => score::is_header(header),
            Self::Sittings => header == collect::COLUMNS,
            Self::Comparison => header == Comparison::columns(),
            Self::Parameters => ParameterTable::is_header(header),
            Self::Abilities => header == Self::ABILITY_COLUMNS,
            Self::ItemFit => header == Diagnosis::ITEM_COLUMNS,
            Self::PersonFit => header == Diagnosis::EXAMINEE_COLUMNS,
            Self::Dif => header == Diagnosis::DIF_COLUMNS,
            Self::Table(columns) => header == columns,
            _ => false,
        }
    }
}

/// The number of marks that someone has entered, if the file is a table of written answers.
fn marks_in(path: &Path) -> Option<usize> {
    Table::read_header(path).ok().filter(|header| header == &collect::WRITTEN_COLUMNS)?;
    let table = Table::read(path).ok()?;
    let mark = table.column("mark")?;
    Some(table.rows().filter(|row| !row.text(mark).is_empty()).count())
}

fn is_page(top: &[u8]) -> bool {
    top.starts_with(b"<!doctype html>") && memchr::memmem::find(top, PAGE_MARK.as_bytes()).is_some()
}

/// What a file holds, as a message names it.
fn contents(path: &Path, top: &[u8]) -> String {
    let text = String::from_utf8_lossy(top);
    let known = match FileKind::of(top) {
        Some(FileKind::Model) => "a model",
        Some(FileKind::Bank) => "a bank",
        Some(FileKind::EssayModel) => "an essay model",
        Some(FileKind::TypoModel) => "a typo model",
        Some(FileKind::Journal) => "a journal of sittings",
        _ if is_page(top) => "a page that thetabox wrote",
        _ if text.trim_start().starts_with('<') => "a page that thetabox did not write",
        _ if text.contains(RECOVERY_KEY_START) => "a recovery key",
        _ if let Some(marks @ 1..) = marks_in(path) => {
            return format!("written answers with {}", counted(marks, "mark"));
        }
        _ if codes_in(&text).next().is_some() => "results",
        _ => match Table::read_header(path) {
            Ok(header) if header.len() > 1 => return format!("a table with the columns {}", listed(&header)),
            _ => "something else",
        },
    };
    known.to_owned()
}
