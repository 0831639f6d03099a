//! Tables in and out: responses, questions and scores.
//!
//! The encoding of text that is not Unicode has to be guessed. Each guess is a warning to the [`log`] crate.

#[doc(hidden)]
pub mod limits;

mod cell_digest;
mod item_sheet;
mod layout;
mod mark;
mod output;
mod read;
mod records;
mod responses;
mod rows;
mod source;
mod stream;
mod table;
pub(crate) mod text;
mod unused;
mod workbook;
mod write;

pub(crate) use cell_digest::CellDigest;
pub use item_sheet::{ImageFile, ItemSheet, SheetImage, SheetItem, TypedKey, Written};
pub use mark::Mark;
#[doc(hidden)]
pub use output::{Cell, TableWriter};
pub use read::ReadOptions;
pub(crate) use read::headings::ID as ID_HEADINGS;
pub(crate) use read::{Given, Marks};
pub use responses::{Attribute, Blank, Coding, Ids, Item, Reading, Responses, ResponsesBuilder, Row};
#[doc(hidden)]
pub use source::TextReader;
pub use table::{Table, TableRow};
#[doc(hidden)]
pub use text::printable;
pub(crate) use unused::UnusedColumns;
