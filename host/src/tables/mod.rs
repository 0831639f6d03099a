//! Tables in and out: responses, questions and scores.

mod item_sheet;
mod output;
mod responses;

pub use item_sheet::{ItemSheet, SheetItem};
pub use output::{Cell, TableWriter};
pub use responses::{Attribute, Blank, Coding, Ids, Item, Reading, Responses, ResponsesBuilder, Row};
