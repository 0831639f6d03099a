//! Tables in and out: responses, questions and scores.

mod item_sheet;
mod output;
mod read;
mod responses;
mod table;
mod text;
mod write;

pub use item_sheet::{ItemSheet, SheetItem};
pub use output::{Cell, TableWriter};
pub use read::ReadOptions;
pub use responses::{Attribute, Blank, Coding, Ids, Item, Reading, Responses, ResponsesBuilder, Row};
pub use table::{Table, TableRow};
pub use text::printable;
