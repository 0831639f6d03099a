//! Tables in and out, in any format, encoding and layout that people save.
//!
//! A [`Source`] turns a file into text, a [`Stream`] cuts that into rows, and a [`Table`] holds a small one whole.

mod cell_digest;
mod header;
mod layout;
mod records;
mod rows;
mod sought;
mod source;
mod spss;
mod stream;
mod strings;
mod table;
mod unused;
mod workbook;
mod writer;

pub(crate) use cell_digest::CellDigest;
pub use header::Header;
pub use records::Record;
pub use rows::{Row, Rows, cell_of};
pub use sought::Sought;
pub use source::Source;
pub use stream::{Block, Stream};
pub use strings::{Strings, span};
pub use table::{Table, TableRow};
pub use unused::UnusedColumns;
pub use workbook::{Formatting, Looks, Run, Shown};
pub use writer::{Cell, TableWriter};
