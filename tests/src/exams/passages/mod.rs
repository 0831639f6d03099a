//! Passages: chosen as units, and with answers that lean on each other.

mod caps;
mod commands;
mod dependence;
pub mod fixtures;
mod limits;
mod pretest;
mod selection;
