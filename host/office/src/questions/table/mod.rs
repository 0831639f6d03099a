//! Questions in a table, a row each.

mod cells;
mod columns;
mod keys;
mod kind;
mod parts;
mod rows;
mod unread;

pub(super) use columns::{KEY, NAME, QUESTION};
pub(super) use rows::read;
