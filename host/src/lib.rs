//! The host side of thetabox: from tables of responses to calibrated models, packed exams and scores.
//!
//! Each module is a step of that flow. Scoring and item selection themselves are [`thetabox_core`]'s, so the
//! host and every device agree to the bit.

#![deny(missing_docs)]

pub mod collect;
pub mod compare;
pub mod diagnose;
pub mod example;
pub mod exchange;
pub mod inspect;
pub mod kiosk;
pub mod model;
pub mod pack;
pub mod report;
pub mod score;
pub mod seal;
#[doc(hidden)]
pub mod shared;
pub mod simulate;
pub mod synthetic;
pub mod tables;
pub mod take;
pub mod train;

mod error;
mod files;
mod overwrite;
mod progress;
mod simd;

pub use error::{Error, Result};
pub use files::{read_file, write_file};
pub use overwrite::Output;
pub use progress::Progress;
