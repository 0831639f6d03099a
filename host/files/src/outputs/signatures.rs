//! Tells what a file holds by how it starts, as `file` does. Neither program then writes over the other's work unawares.

use std::path::Path;

use crate::headings::WRITTEN_COLUMNS;
use crate::tables::Table;
use crate::text::{counted, listed};

const PAGE_MARK: &str = r#"<meta name="generator" content="thetabox "#;
const MAGIC_NUMBERS: [(&[u8; 4], &str); 5] = [
    (b"TBXM", "a model"),
    (b"TBXB", "a bank"),
    (b"TBXE", "an essay model"),
    (b"TBXT", "a typo model"),
    (b"TBXJ", "a journal of sittings"),
];
/// Files of text hold their magic number in base 32.
const RECOVERY_KEY_START: &str = "KRBFQSYB";
const RESULT_START: &str = "KRBFQUQB";

/// The pages that thetabox writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PageKind {
    /// A report or a kiosk, which is about nobody in particular.
    Report,
    /// A slip for each examinee.
    Slips,
    /// A class's results, for its teacher.
    Class,
    /// A part for each writer.
    Feedback,
    /// A sheet for each pupil's family.
    Family,
    /// Forms to print.
    Forms,
    /// The key to those, which also holds the codes that score them.
    Key,
    /// An ordered-item booklet, without which a panel's bookmarks mean nothing.
    Booklet,
}

impl PageKind {
    pub(super) fn of(top: &[u8]) -> Option<Self> {
        let has = |mark: &str| memchr::memmem::find(top, mark.as_bytes()).is_some();
        (top.starts_with(b"<!doctype html>") && has(PAGE_MARK)).then(|| match () {
            () if has(r#"<section class="slip""#) => Self::Slips,
            () if has(r#"<section data-id=""#) => Self::Feedback,
            () if has(r#"<div class="class-results""#) => Self::Class,
            () if has(r#"<section class="family""#) => Self::Family,
            () if has(r#"<table class="booklet""#) => Self::Forms,
            () if has(r#"<section class="key""#) => Self::Key,
            () if has(r#"<section data-booklet=""#) => Self::Booklet,
            () => Self::Report,
        })
    }
}

/// What a binary file of thetabox's is, such as `a bank`.
pub fn stored_kind(top: &[u8]) -> Option<&'static str> {
    MAGIC_NUMBERS.into_iter().find_map(|(magic, name)| top.starts_with(magic).then_some(name))
}

/// The number of marks that someone has entered, if the file is a table of written answers.
pub(super) fn marks_in(path: &Path) -> Option<usize> {
    Table::read_header(path).ok().filter(|header| header == &WRITTEN_COLUMNS)?;
    let table = Table::read(path).ok()?;
    let mark = table.column("mark")?;
    Some(table.rows().filter(|row| !row.text(mark).is_empty()).count())
}

/// What a file holds, as a message names it.
pub(super) fn contents(path: &Path, top: &[u8]) -> String {
    let text = String::from_utf8_lossy(top);
    let known = match PageKind::of(top) {
        _ if let Some(kind) = stored_kind(top) => kind,
        Some(PageKind::Slips) => "slips",
        Some(PageKind::Feedback) => "feedback on written answers",
        Some(PageKind::Class) => "a class's results",
        Some(PageKind::Family) => "sheets for families",
        Some(PageKind::Forms) => "forms to print",
        Some(PageKind::Key) => "the key to printed forms",
        Some(PageKind::Booklet) => "an ordered-item booklet",
        Some(PageKind::Report) => "a page that thetabox wrote",
        _ if text.starts_with("<?xml") => "an XML document",
        _ if text.trim_start().starts_with('<') => "a page that thetabox did not write",
        _ if text.contains(RECOVERY_KEY_START) => "a recovery key",
        _ if let Some(marks @ 1..) = marks_in(path) => {
            return format!("written answers with {}", counted(marks, "mark"));
        }
        _ if text.to_ascii_uppercase().contains(RESULT_START) => "results",
        _ => match Table::read_header(path) {
            Ok(header) if header.len() > 1 => return format!("a table with the columns {}", listed(&header)),
            _ => "something else",
        },
    };
    known.to_owned()
}
