//! The host side of thetabox: from tables of responses to calibrated models, packed exams and scores.
//!
//! Each module is a step of that flow. Scoring and item selection themselves are [`thetabox_core`]'s, so the
//! host and every device agree to the bit.
//!
//! | to | use |
//! | --- | --- |
//! | read responses and questions | [`tables`] |
//! | get a [model] | [`train`], or [`exchange`] for parameters from elsewhere |
//! | check it | [`compare`], [`diagnose`], [`report`] |
//! | score a table | [`score`] |
//! | make an exam | [`pack`], [`simulate`], [`seal`] |
//! | give it | [`take`], [`kiosk`] |
//! | get its results | [`collect`], [`inspect`] |
//!
//! ```
//! use thetabox::tables::{ReadOptions, Responses};
//! use thetabox::{Progress, score::score, train};
//! use thetabox_core::Method;
//! # let folder = tempfile::tempdir().unwrap();
//! # let file = folder.path().join("responses.csv");
//! # thetabox::synthetic::sample().1.write(Some(&file))?;
//!
//! let responses = Responses::read(&[file], &ReadOptions::default())?;
//! let model = train::train(&responses, &train::Options::default(), Progress::Hidden)?;
//! let scores = score(&model, &responses, Method::Eap, Progress::Hidden)?;
//! assert_eq!(scores.len(), responses.examinees());
//! # Ok::<(), thetabox::Error>(())
//! ```

#![deny(missing_docs)]

pub mod collect;
pub mod compare;
pub mod diagnose;
pub mod exchange;
pub mod inspect;
pub mod kiosk;
pub mod model;
pub mod pack;
pub mod report;
pub mod score;
pub mod seal;
pub mod simulate;
pub mod tables;
pub mod take;
pub mod train;

// What is hidden serves this project's own programs, tests and studies, and may change in any release.
#[doc(hidden)]
pub mod example;
#[doc(hidden)]
pub mod shared;
#[doc(hidden)]
pub mod synthetic;

mod capacity;
mod error;
mod files;
mod overwrite;
mod page;
mod progress;
mod random;

pub use error::{Error, Result};
pub use files::{create_file, read_file, write_file};
#[doc(hidden)]
pub use overwrite::{Earlier, Output};
pub use progress::Progress;
