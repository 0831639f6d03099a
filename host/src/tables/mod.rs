//! Tables in and out: responses, questions and scores.
//!
//! The encoding of text that is not Unicode has to be guessed. Each guess is a warning to the [`log`] crate.

#[doc(hidden)]
pub mod limits;

mod builder;
mod cell_digest;
mod design;
mod item_sheet;
mod layout;
mod mark;
mod output;
mod read;
mod reading;
mod records;
mod responses;
mod rows;
mod source;
mod spss;
mod stream;
mod table;
pub(crate) mod text;
mod unused;
mod workbook;
mod write;

pub use builder::ResponsesBuilder;
pub(crate) use cell_digest::CellDigest;
pub use item_sheet::{ImageFile, ItemSheet, SheetImage, SheetItem, TypedKey, Written};
pub use mark::Mark;
#[doc(hidden)]
pub use output::{Cell, TableWriter};
pub(crate) use read::headings::ID as ID_HEADINGS;
pub use read::{Attempt, Cells, ReadOptions};
pub(crate) use read::{Given, Marks};
pub use reading::{Blank, Form, Reading};
pub use responses::{Attribute, Coding, Ids, Item, Responses, Row};
#[doc(hidden)]
pub use source::TextReader;
pub use table::{Table, TableRow};
#[doc(hidden)]
pub use text::printable;
pub(crate) use unused::UnusedColumns;
