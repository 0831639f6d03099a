//! Who answered what, and how each item's cells became scores.

pub mod rows;

mod account;
mod attribute;
mod builder;
mod design;
mod item;
mod mark;
mod options;
mod reader;
mod reading;
mod summary;
mod table;

pub use account::Account;
pub use attribute::Attribute;
pub use builder::ResponsesBuilder;
pub use item::{Coding, Item};
pub use mark::Mark;
pub use options::{option_among, option_letter, option_position};
pub use reader::{Known, Reader};
pub use reading::{Blank, Form, Reading};
pub use rows::Row;
pub use table::{Ids, Parts, Responses};
