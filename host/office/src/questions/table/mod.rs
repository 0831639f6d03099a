//! Questions in a table, a row each.

mod cells;
mod columns;
mod feedback;
mod keys;
mod kind;
mod parts;
mod rows;
mod unread;
mod usual;

pub(super) use columns::{KEY, MOST_ANSWERS, NAME, OF_THE_WHOLE, QUESTION};
pub(super) use rows::read;
pub(super) use usual::usual_rows;
