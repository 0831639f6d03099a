//! The one rule for writing where a file already is: only an earlier output of the same kind may be replaced, and only
//! if no examinee and no person's work is lost with it.

mod earlier;
mod workbook;

use std::fs::File;
use std::io::Read;
use std::mem::discriminant;
use std::path::Path;

pub use earlier::Earlier;
use thetabox_core::FileKind;

use crate::compare::Comparison;
use crate::diagnose::Diagnosis;
use crate::exchange::ParameterTable;
use crate::files::{PAGE_ENDINGS, has_ending};
use crate::tables::text::{counted, listed};
use crate::tables::{Table, TableWriter};
use crate::take::result::{RECOVERY_KEY_START, codes_in};
use crate::{Error, Result, collect, read_file, score};

/// Enough to reach the result code below a whole exam's questions.
const TOP_BYTES: u64 = 1 << 20;
const PAGE_MARK: &str = r#"<meta name="generator" content="thetabox "#;
pub(crate) const ANOTHER_NAME: &str = "choose another name for the output, or delete the file first";

/// Something that a command writes.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Output<'a> {
    /// A model.
    Model,
    /// A bank.
    Bank,
    /// A report or a kiosk.
    Page,
    /// The slips of `collect`.
    Slips,
    /// A page with a part for each writer.
    Feedback,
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
    /// The responses of `collect`. No header tells them from a user's own, so the collection checks their items.
    Responses,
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

    /// Refuses a file at `path`, and says what it holds, unless it is empty or an earlier output of this kind to which
    /// nobody has added. Devices and pipes hold nothing to lose. The caller checks the examinees in what is returned.
    pub fn check_replaces(self, path: &Path) -> Result<Earlier> {
        let mut earlier = Earlier::default();
        if !path.is_file() || (self.is_table() && path == "-") {
            return Ok(earlier);
        }
        let mut top = Vec::new();
        File::open(path)
            .and_then(|file| file.take(TOP_BYTES).read_to_end(&mut top))
            .map_err(|cause| Error::io(path, cause))?;
        let is_own = match self {
            _ if top.is_empty() => return Ok(earlier),
            Self::Model => FileKind::of(&top) == Some(FileKind::Model),
            Self::Bank => FileKind::of(&top) == Some(FileKind::Bank),
            Self::EssayModel => top.starts_with(b"TBXE"),
            Self::TypoModel => top.starts_with(b"TBXT"),
            Self::Page | Self::Slips | Self::Feedback => match kind_of_page(&top) {
                Some(Self::Page) => return Ok(earlier),
                kind => kind.is_some_and(|kind| discriminant(&kind) == discriminant(&self)),
            },
            _ if let Some(added) = workbook::additions(path) => {
                return Err(would_be_lost(path, &added, ANOTHER_NAME));
            }
            Self::Written => marks_in(path) == Some(0),
            _ => Table::read_header(path).is_ok_and(|header| self.has_header(&header)),
        };
        if !is_own {
            let remedy = match (self, marks_in(path)) {
                (Self::Written, Some(_)) => {
                    "give it as --marks, and another name to --written for any answers that are still to mark"
                }
                _ => ANOTHER_NAME,
            };
            return Err(would_be_lost(path, &contents(path, &top), remedy));
        }
        if self.is_table() {
            // The reader refuses a cell that has no heading.
            let table = Table::read(path).ok().filter(|_| !workbook::is_edited(path));
            let edited = || would_be_lost(path, "cells that were added or changed by hand", ANOTHER_NAME);
            let tables =
                if let Self::Responses = self { &mut earlier.responses } else { &mut earlier.tables };
            tables.push(table.ok_or_else(edited)?);
        } else if self.is_page() {
            earlier.pages.push((path.into(), String::from_utf8_lossy(&read_file(path)?).into()));
        }
        Ok(earlier)
    }

    /// Refuses a name whose ending promises another format.
    pub fn check_name(self, path: &Path) -> Result<()> {
        let fault = match self {
            _ if self.is_table() => return TableWriter::check_name(path),
            _ if self.is_page() && !has_ending(path, PAGE_ENDINGS) => {
                "a browser opens this as a page only if its name ends in .html"
            }
            _ if !self.is_page() && has_ending(path, &["csv", "tsv", "xlsx", "json", "html", "htm"]) => {
                "only thetabox can open this output; end its name in .model, .bank or the like"
            }
            _ => return Ok(()),
        };
        Err(Error::file(path, fault))
    }

    fn is_page(self) -> bool {
        matches!(self, Self::Page | Self::Slips | Self::Feedback)
    }

    fn is_table(self) -> bool {
        !self.is_page() && !matches!(self, Self::Model | Self::Bank | Self::EssayModel | Self::TypoModel)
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
            Self::Responses => {
                header.first().is_some_and(|id| id == "id") && header != collect::WRITTEN_COLUMNS
            }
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

fn kind_of_page(top: &[u8]) -> Option<Output<'static>> {
    let has = |mark: &str| memchr::memmem::find(top, mark.as_bytes()).is_some();
    (top.starts_with(b"<!doctype html>") && has(PAGE_MARK)).then(|| match () {
        () if has(r#"<section class="slip""#) => Output::Slips,
        () if has(r#"<section data-id=""#) => Output::Feedback,
        () => Output::Page,
    })
}

pub(crate) fn would_be_lost(path: &Path, contents: &str, remedy: &str) -> Error {
    Error::file(path, format!("this file holds {contents}, which would be lost; {remedy}"))
}

/// What a file holds, as a message names it.
fn contents(path: &Path, top: &[u8]) -> String {
    let text = String::from_utf8_lossy(top);
    let known = match FileKind::of(top) {
        Some(FileKind::Model) => "a model",
        Some(FileKind::Bank) => "a bank",
        _ if top.starts_with(b"TBXE") => "an essay model",
        _ if top.starts_with(b"TBXT") => "a typo model",
        Some(FileKind::Journal) => "a journal of sittings",
        _ if let Some(page) = kind_of_page(top) => match page {
            Output::Slips => "slips",
            Output::Feedback => "feedback on written answers",
            _ => "a page that thetabox wrote",
        },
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
