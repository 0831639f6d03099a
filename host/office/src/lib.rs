//! The work of an exam office. Each of the [jobs] is one function, which the command line calls; the other modules
//! are their steps.

#![deny(missing_docs)]

pub mod capacity;
pub mod collect;
pub mod content;
pub mod cuts;
pub mod error;
pub mod exam;
pub mod example;
pub mod exchange;
pub mod growth;
pub mod hub;
pub mod inspect;
pub mod jobs;
pub mod kiosk;
pub mod languages;
pub mod limits;
pub mod pack;
pub mod paper;
pub mod questions;
pub mod report;
pub mod responses;
pub mod results;
pub mod roster;
pub mod scores;
pub mod seal;
pub mod simulate;
pub mod summary;

mod family;
mod note;

pub use error::{Error, Result};
pub use note::Note;
