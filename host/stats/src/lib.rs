//! The statistics of an exam: from [responses] to a calibrated [model], its scores, and checks of both.
//!
//! Scoring itself is [`thetabox_core`]'s, so the host and every device agree to the bit.

#![deny(missing_docs)]

pub mod compare;
pub mod cuts;
pub mod diagnose;
pub mod groups;
pub mod link;
pub mod model;
pub mod responses;
pub mod score;
pub mod synthetic;
pub mod topics;
pub mod train;

mod cholesky;
mod error;
mod note;
mod square;

pub use error::{Error, Result};
pub use note::Note;
pub use thetabox_files::Progress;
