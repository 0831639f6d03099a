//! Questions, and the files that they come in: a table, or Moodle's GIFT or Aiken.

mod aiken;
mod decimal;
mod gift;
mod image;
mod listing;
mod markup;
mod range;
mod read;
mod sheet;
mod table;
mod typed;
mod write;
mod written;

pub use image::{ImageFile, SheetImage};
pub use sheet::{ItemSheet, SheetItem};
pub use typed::TypedKey;
pub use written::Written;
